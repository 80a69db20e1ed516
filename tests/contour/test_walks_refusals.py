"""Bad input, stated limits and interruption of the contour functions."""

import _thread
import threading

import numpy as np
import pytest

from sightwalk import contour

POINTS = [(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]
FUNCTIONS = [
    contour.adjacency,
    contour.degrees,
    contour.dpsw_signature,
    contour.joint_distribution,
    contour.trajectory,
    contour.walks,
]


def circle(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(
    ("points", "error", "message"),
    [
        (np.empty((0, 2)), ValueError, "at least 2 distinct points, got 0"),
        ([(1, 2)], ValueError, "at least 2 distinct points, got 1"),
        ([(0.0, 2.5), (-0.0, 2.5)], ValueError, "at least 2 distinct points, got 1"),
        ([], ValueError, r"got shape \(0,\)"),
        (np.ones((2, 5)), ValueError, r"got shape \(2, 5\)"),
        (None, ValueError, r"got shape \(\)"),
        ([(0, 1), (2, np.inf)], ValueError, r"finite, got \[2.0, inf\] at index 1"),
        ([(np.nan, 1), (2, 3)], ValueError, r"finite, got \[nan, 1.0\] at index 0"),
        ([("a", "b"), ("c", "d")], TypeError, "got dtype <U1"),
        (np.eye(2, dtype=complex), TypeError, "got dtype complex128"),
        ([(0, 0), (1, 2**70)], TypeError, "got dtype object"),
    ],
)
def test_bad_points(function, points, error, message):
    with pytest.raises(error, match=message):
        function(points, 0.5)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("threshold", [-0.1, 1.5, np.nan, np.inf, 10**30, "0.5", True])
def test_bad_thresholds(function, threshold):
    with pytest.raises((ValueError, TypeError), match=f"threshold must be .* got .*{threshold}"):
        function(POINTS, threshold)


@pytest.mark.parametrize(
    ("function", "options", "error", "message"),
    [
        (contour.walks, {"memory": -1}, ValueError, "memory must be at least 0, got -1"),
        (contour.walks, {"memory": 1.5}, TypeError, "memory must be a whole number, got 1.5"),
        (contour.walks, {"memory": 10**30}, ValueError, "memory must be at most"),
        (contour.walks, {"criterion": "size"}, ValueError, "'degree', 'weight', got 'size'"),
        (contour.walks, {"rule": max}, ValueError, "'min', 'max', got <built-in"),
        (contour.walks, {"n_jobs": 0}, ValueError, "n_jobs .* got 0"),
        (contour.trajectory, {"start": 5}, ValueError, "below the 5 vertices, got 5"),
        (contour.dpsw_signature, {"n_bins": 0}, ValueError, "n_bins must be at least 1, got 0"),
        (contour.dpsw_signature, {"n_bins": 2**63 - 1}, ValueError, "10000000 values, got shape"),
        (contour.dpsw_signature, {"max_memory": 2**63 - 1}, ValueError, "10000000 values"),
    ],
)
def test_bad_options(function, options, error, message):
    with pytest.raises(error, match=message):
        function(POINTS, 0.5, **options)


@pytest.mark.parametrize("thresholds", [[], [[0.1, 0.2]]])
def test_thresholds_are_a_flat_list(thresholds):
    with pytest.raises(ValueError, match="flat, non-empty"):
        contour.dpsw_signature(POINTS, thresholds)


def test_a_batch_names_the_item_at_fault():
    with pytest.raises(ValueError, match=r"^item 1: .* got 1"):
        contour.dpsw_signatures([POINTS, [(1, 1)]])
    with pytest.raises(ValueError, match=r"^item 2: .* 250000 points, got 250001"):
        contour.dpsw_signatures([POINTS, POINTS, circle(250_001)])


def test_work_past_a_limit_is_refused():
    with pytest.raises(ValueError, match="125000000 links, got 199990000"):
        contour.adjacency(circle(20_000), 1)
    with pytest.raises(ValueError, match=r"memory of 10000 .* use less memory"):
        contour.walks(circle(20_000), 1, memory=10_000)


def test_the_most_points_keep_their_ties():
    # Every vertex of a regular polygon has the same degree, and its two nearest neighbours tie.
    points = circle(250_000)
    assert np.ptp(contour.degrees(points, 0.9)) == 0
    assert (contour.walks(points, 1, 1, "degree", "max")[1] == 2).all()


def test_huge_memories_and_bins_only_add_zeros():
    signature = contour.dpsw_signature(POINTS, [0.75], max_memory=1000, n_bins=1000)
    assert np.array_equal(signature[:3, ..., :4], contour.dpsw_signature(POINTS, [0.75]))
    assert not signature[5:].any()
    assert contour.walks(POINTS, 1, memory=2**63 - 1)[0].tolist() == [5] * 5


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    "endless",
    [
        lambda **jobs: contour.dpsw_signature(circle(500), max_memory=400, **jobs),
        lambda **jobs: contour.walks(circle(9000), 1, 8000, "weight", "max", **jobs),
    ],
)
def test_ctrl_c_stops_long_work(endless, n_jobs):
    timer = threading.Timer(0.1, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            endless(n_jobs=n_jobs)
    finally:
        timer.cancel()
