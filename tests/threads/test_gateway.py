"""Thread counts change no result, and other Python threads run meanwhile."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sightwalk import _core


def test_results_do_not_depend_on_the_threads(call, fingerprint):
    serial = fingerprint(call(n_jobs=1))
    for n_jobs in (2, 3, 2**63 - 1):
        assert fingerprint(call(n_jobs=n_jobs)) == serial


def test_eight_python_threads_give_the_serial_results(call, fingerprint):
    with ThreadPoolExecutor(8) as threads:
        results = threads.map(lambda n_jobs: call(n_jobs=n_jobs), [1, 2, 2, 2, 3, 3, -1, -1])
        assert set(map(fingerprint, results)) == {fingerprint(call(n_jobs=1))}


@pytest.fixture
def ticks():
    """A list that another thread lengthens, but only while the GIL is given up freely."""
    ticks, done, interval = [], threading.Event(), sys.getswitchinterval()

    def tick():
        while not done.is_set():
            ticks.append(None)
            time.sleep(1e-4)

    sys.setswitchinterval(1000)
    ticker = threading.Thread(target=tick)
    ticker.start()
    yield ticks
    done.set()
    ticker.join()
    sys.setswitchinterval(interval)


def test_the_gil_is_released(call, ticks):
    # NumPy releases it too, so only ticks inside the extension count.
    inside = []

    def watch(frame, event, function):
        if event in ("c_call", "c_return"):
            home = function.__module__ or type(function.__self__).__module__
            if home == _core.__name__:
                inside.append(len(ticks))

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        # On a busy machine the other thread may miss many chances.
        for _ in range(500):
            call(n_jobs=1)
            if inside[::2] != inside[1::2]:
                return
    finally:
        sys.setprofile(profiler)
    pytest.fail("no other thread ran")


def test_the_default_thread_count_honours_omp_num_threads(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    cores = _core.thread_count(-1)
    assert _core.thread_count(-2) == max(cores - 1, 1)
    assert _core.thread_count(-(2**63)) == 1
    for value, expected in {"1": 1, " 1,4": 1, "99999": cores, "0": cores, "": cores}.items():
        monkeypatch.setenv("OMP_NUM_THREADS", value)
        assert _core.thread_count(-1) == expected
        assert _core.thread_count(3) == 3
