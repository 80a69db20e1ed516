"""Hypothesis strategies for contours, rich in the ties that break careless code."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

Points = NDArray[Any]

_GENERATORS = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def _has_two_points(points: Points) -> bool:
    return bool((points != points[0]).any())


@st.composite
def scattered_points(draw: st.DrawFn, max_points: int = 40) -> Points:
    """Generate (N, 2) integer points, from crowded with repeats to sparse, or on one line."""
    count = draw(st.integers(2, max_points))
    sides = [draw(st.sampled_from([2, 4, 7, 30, 1000])), draw(st.sampled_from([1, 3, 7, 30, 1000]))]
    points: Points = draw(_GENERATORS).integers(0, sides, (count, 2))
    points[1, 0] = points[0, 0] + 1
    return points


@st.composite
def symmetric_points(draw: st.DrawFn, max_points: int = 40) -> Points:
    """Generate (N, 2) integer points with mirror or turning symmetry, where most choices tie."""
    mirror, half_turn, swap = [[1, 0], [0, -1]], [[-1, 0], [0, -1]], [[0, 1], [1, 0]]
    maps = draw(st.sampled_from([[mirror], [half_turn], [swap], [mirror, half_turn, swap]]))
    points = draw(scattered_points(max(2, max_points >> len(maps))))
    for matrix in maps:
        points = np.concatenate([points, points @ matrix])
    return points[:max_points]


@st.composite
def outline_points(draw: st.DrawFn, max_points: int = 40) -> Points:
    """Generate the (N, 2) pixels of a circle or a wavy closed curve, perhaps with a piece gone."""
    count = draw(st.integers(2, max_points))
    angles = np.linspace(0, 2 * np.pi * draw(st.sampled_from([1, 0.7])), count, endpoint=False)
    waves = draw(st.sampled_from([0, 0.1, 0.5])) * np.cos(draw(st.integers(1, 7)) * angles)
    radii = (1 + count / 6) * (1 + waves)
    pixels = np.rint(radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))
    return np.asarray(pixels, np.int64)


@st.composite
def point_sets(draw: st.DrawFn, max_points: int = 40) -> Points:
    """Generate any contour of 2 to `max_points` points, in many dtypes, units and origins.

    Coordinates run from small integers to the ends of int64 and uint64, and from denormal floats
    to the largest. Some sets have one point so far off that all other distances round to zero.
    """
    kinds = (scattered_points, symmetric_points, outline_points)
    points = draw(st.one_of([kind(max_points) for kind in kinds]))
    random = draw(_GENERATORS)
    points = random.permutation(points - points.min(axis=0))
    span = int(points.max())
    if draw(st.booleans()):
        factor = draw(st.sampled_from([1, 1, 1, 1, 50, 10**4, 10**7, (2**64 - 2) // span]))
        whole = points.astype(np.uint64) * np.uint64(factor)
        if factor > 1 and draw(st.booleans()):
            whole += random.integers(0, 2, points.shape, np.uint64)
        return whole if draw(st.booleans()) else (whole ^ np.uint64(2**63)).view(np.int64)
    floats = [
        points.astype(np.float32),
        points * 0.1 + 3.7,
        points + random.uniform(-0.3, 0.3, points.shape),
        points * 5e-324,
        (points / span * 2 - 1) * 1.7e308,
        np.concatenate([points[1:] * 0.37, [[1e6, -3e5]]]),
    ]
    return draw(st.sampled_from([array for array in floats if _has_two_points(array)]))


def thresholds() -> st.SearchStrategy[float]:
    """Generate thresholds: the paper's, simple fractions that pairs fall exactly on, and any."""
    paper = st.integers(0, 40).map(lambda step: step / 40)
    return paper | st.fractions(0, 1, max_denominator=7).map(float) | st.floats(0, 1)
