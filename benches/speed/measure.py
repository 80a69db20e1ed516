"""Measures one call: its time, its peak memory, and how much of it runs on one thread."""

import ctypes
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numba

from sightwalk import _core

Call = Callable[[], object]

# Runs in another process, so that it needs no GIL. It prints the share of its looks at which the
# watched process had at most one thread ready to run.
_WATCHER = """
import glob, select, sys
files = [open(name, "rb", 0) for name in glob.glob(f"/proc/{sys.argv[1]}/task/*/stat")]
print(flush=True)
looks = []
while not select.select([sys.stdin], [], [], 0.0005)[0]:
    states = [(file.seek(0), file.read(80))[1].rpartition(b") ")[2][:1] for file in files]
    looks.append(states.count(b"R") <= 1)
print(sum(looks) / len(looks))
"""


def seconds(call: Call, budget: float = 0.1) -> float:
    """Return the best of the runs that fit in `budget` seconds: two at least, unless slow."""
    times: list[float] = []
    while sum(times) < (budget if len(times) > 1 else max(budget, 0.5)):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(call: Call) -> float:
    """Return how far the call raises the resident memory, its result included. Needs Linux."""

    def megabytes(field: str) -> float:
        return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1e3

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    call()
    return megabytes("VmHWM") - before


def serial_seconds(call: Call) -> float:
    """Return the time for which a call on several threads keeps only one busy. Needs Linux."""
    call()
    command = [sys.executable, "-c", _WATCHER, str(os.getpid())]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as watcher:
        watcher.stdout.readline()
        start, runs = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < 1:
            call()
            runs += 1
        return float(watcher.communicate(b"\n")[0]) * elapsed / runs


@contextmanager
def backend(name: str) -> Iterator[None]:
    previous = _core.choose_backend(name)
    try:
        yield
    finally:
        _core.choose_backend(previous)


def gigahertz() -> float:
    """Estimate the clock from a chain of multiplications, which take three cycles each."""

    @numba.njit
    def chain(number: int, steps: int) -> int:
        for _ in range(steps):
            number *= number
        return number

    chain(3, 1)
    return 3 * 10**7 / seconds(lambda: chain(3, 10**7)) / 1e9


def machine() -> str:
    fields = dict(re.findall(r"(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    name = f"{fields['model name']} (family {fields['cpu family']})"
    return (
        f"{name}, {os.cpu_count()} cores at {gigahertz():.1f} GHz, {_core.available_backends()[0]}"
    )
