"""Under a memory cap, a call gives its result or MemoryError, and the interpreter lives on."""

import pickle
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")

# The cap rises until the call fits, so that each of its buffers in turn is the one refused.
CAPPED = """
import pickle, resource, sys
from pathlib import Path
import scipy.sparse

calls, n_jobs = pickle.load(sys.stdin.buffer)
free = resource.getrlimit(resource.RLIMIT_AS)
outcomes = []
for call in calls:
    calls[0](n_jobs=n_jobs)  # Starts the threads.
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for refusals in range(100):
        resource.setrlimit(resource.RLIMIT_AS, (used + int(1.6**refusals * 2**16), free[1]))
        try:
            result = call(n_jobs=n_jobs)
            break
        except MemoryError:
            pass
        finally:
            resource.setrlimit(resource.RLIMIT_AS, free)
    outcomes.append((refusals, result))
pickle.dump(outcomes, sys.stdout.buffer)
"""


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_rising_cap(calls, fingerprint, n_jobs, monkeypatch):
    # Otherwise glibc serves most requests from room that it has reserved before.
    monkeypatch.setenv("MALLOC_ARENA_MAX", "1")
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "16384")
    child = subprocess.run(
        [sys.executable, "-c", CAPPED],
        input=pickle.dumps((calls, n_jobs)),
        capture_output=True,
        timeout=300,
    )
    assert child.returncode == 0, child.stderr.decode()
    refusals, results = zip(*pickle.loads(child.stdout), strict=True)
    assert sum(count > 0 for count in refusals) >= len(calls) // 3
    assert list(map(fingerprint, results)) == [fingerprint(call(n_jobs=1)) for call in calls]


# Two threads' stacks take 4 MiB and a few pages.
COLD_START = """
import os, resource
from pathlib import Path
import numpy as np
from sightwalk.visibility import degree_map

image = np.zeros((200, 200), np.uint8)
degree_map(image, n_jobs=1)
for spare_pages in range(1024, 1056):
    if not os.fork():
        pages = int(Path("/proc/self/statm").read_text().split()[0]) + spare_pages
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize(),) * 2)
        try:
            degree_map(image, n_jobs=2)
        except MemoryError:
            pass
        os._exit(0)
    assert os.wait()[1] == 0, spare_pages
"""


def test_a_cap_that_leaves_room_only_for_the_threads_stacks():
    subprocess.run([sys.executable, "-c", COLD_START], check=True, timeout=300)
