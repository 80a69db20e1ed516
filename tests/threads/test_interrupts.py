"""Ctrl-C cuts short work that would take ten seconds or more.

Work is counted in CPU time, which a busy machine does not stretch.
"""

import signal
import sys
import threading
import time
from functools import partial

import numpy as np
import pytest

from sightwalk import _core, contour, visibility
from sightwalk.features import TextureFeatures

NOISE = np.random.default_rng(0).random((1000, 1000))
POINTS = NOISE.reshape(-1, 2)[:2000]


def bowl(rows, length):
    """Every pixel sees its whole row."""
    return np.broadcast_to(np.arange(length, dtype=float) ** 2, (rows, length))


def texture(images, n_jobs):
    return TextureFeatures(n_jobs=n_jobs).transform(images)


def channels(count):
    return np.broadcast_to(NOISE[..., None], (*NOISE.shape, count))


ENDLESS = {
    "strips": partial(visibility.degree_map, bowl(64, 100_000)),
    "single lines": partial(visibility.degree_distribution, bowl(2, 500_000)),
    "channels": partial(visibility.patch_profile, channels(50_000), channel_axis=2),
    "batch": partial(
        visibility.histograms, [NOISE] * 5000, [visibility.Block("motifs", "natural")]
    ),
    "patch_counts": partial(visibility.patch_counts, bowl(64, 4000) * 1e-315, order=40),
    "multiplex": partial(visibility.multiplex_measures, np.dstack([bowl(1, 3000)] * 2)),
    "texture": partial(texture, [NOISE] * 2000),
    "shapes": partial(contour.shape_descriptors, [POINTS] * 8000),
}


def cpu_seconds_after_ctrl_c(work):
    start, pressed, over = time.process_time(), [], threading.Event()

    def press():
        while not over.wait(0.01):
            if time.process_time() > start + 0.2:
                pressed.append(time.process_time())
                return signal.raise_signal(signal.SIGINT)
        return None

    presser = threading.Thread(target=press)
    presser.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        over.set()
        presser.join()
    return time.process_time() - pressed[0]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_cuts_work_short(name, n_jobs):
    assert cpu_seconds_after_ctrl_c(partial(ENDLESS[name], n_jobs=n_jobs)) < 3
    assert visibility.degree_map(NOISE[:200, :200], n_jobs=n_jobs).min() >= 3


def test_no_python_runs_while_contours_are_handed_over():
    """An error from Ctrl-C there could be swallowed."""
    batch, events = [POINTS[:9], (POINTS[:9] * 100).astype(np.int64)], []
    _core.shape_features(batch, 1)
    profiler = sys.getprofile()
    sys.setprofile(lambda frame, event, argument: events.append(event))
    _core.shape_features(batch, 1)
    sys.setprofile(profiler)
    assert "c_return" in events
    assert "call" not in events


def test_a_call_does_not_queue_behind_another_threads():
    """In a queue it would be deaf to Ctrl-C. Here the long call is stopped after the short one."""

    def short_call():
        start = time.process_time()
        while time.process_time() < start + 0.2:
            time.sleep(0.01)
        visibility.degree_map(NOISE[:200, :200], n_jobs=2)
        signal.raise_signal(signal.SIGINT)

    start, other = time.process_time(), threading.Thread(target=short_call)
    other.start()
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        visibility.degree_map(bowl(2, 50_000), n_jobs=2)
        other.join()
    other.join()
    assert time.process_time() - start < 3
