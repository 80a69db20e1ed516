"""Worker processes give the serial results, however they were started."""

import multiprocessing
import os
import threading
from functools import partial
from operator import call as run

import joblib
import pytest

from sightwalk import _core

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
METHODS = [name for name in ("fork", "spawn") if name in multiprocessing.get_all_start_methods()]
# A hang must fail the test, but a slow machine must not.
PATIENCE = 300


@pytest.fixture(scope="module")
def threaded(calls):
    return [partial(call, n_jobs=2) for call in calls]


@pytest.fixture(scope="module")
def serial(calls, fingerprint):
    return [fingerprint(call(n_jobs=1)) for call in calls]


@pytest.mark.parametrize("method", METHODS)
def test_pools(method, threaded, serial, fingerprint):
    threaded[0]()  # A forked child inherits the pool, but not its threads.
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map_async(run, threaded).get(PATIENCE)
    assert list(map(fingerprint, results)) == serial


def test_joblib_workers(threaded, serial, fingerprint, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    with joblib.Parallel(2, timeout=PATIENCE) as workers:
        results = workers(joblib.delayed(call)() for call in threaded)
        [threads] = workers([joblib.delayed(_core.thread_count)(-1)])
    assert list(map(fingerprint, results)) == serial
    assert threads <= max(_core.thread_count(-1) // 2, 1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forking_while_the_pool_is_busy(threaded, serial, fingerprint):
    done = threading.Event()

    def keep_busy():
        while not done.is_set():
            threaded[0]()

    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        for _ in range(4):
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert fingerprint(pool.apply_async(threaded[0]).get(PATIENCE)) == serial[0]
    finally:
        done.set()
        busy.join()
