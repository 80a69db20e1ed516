"""Deterministic partially self-avoiding walks on a contour network."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count, one_of, whole_number
from sightwalk.contour.network import as_fraction
from sightwalk.contour.points import encode

Criterion = Literal["degree", "weight"]
Rule = Literal["min", "max"]
Integers = NDArray[np.int64]


def _options(
    threshold: float, memory: int, criterion: Criterion, rule: Rule
) -> tuple[tuple[int, int], int, bool, bool]:
    return (
        as_fraction(threshold),
        whole_number("memory", memory, 0),
        one_of("criterion", criterion, ("degree", "weight")) == "degree",
        one_of("rule", rule, ("min", "max")) == "max",
    )


def walks(
    points: ArrayLike,
    threshold: float,
    memory: int = 1,
    criterion: Criterion = "degree",
    rule: Rule = "min",
    *,
    n_jobs: int | None = -1,
) -> tuple[Integers, Integers]:
    """Walk from every vertex, and return each walk's transient and period.

    At each step the walker takes the least or greatest candidate among the current vertex and its
    neighbours, leaving out the last `memory` vertices visited. It ends in a cycle, or runs out of
    candidates.

    Parameters
    ----------
    points : (N, 2) or (N, 1, 2) array of integers or floats
        The points of the contour, in any order.
    threshold : float, from 0 to 1
        Two points are linked when their distance is at most this share of the longest distance.
    memory : int
        How many of the last vertices, the current one included, the walker avoids.
    criterion : {"degree", "weight"}
        Compare candidates by their degree and then their distance, or the other way round.
    rule : {"min", "max"}
        Take the least candidate or the greatest.
    n_jobs : int
        The number of threads; -1 is all cores.

    Returns
    -------
    transients, periods : (V,) arrays
        The steps before the cycle, and the cycle's length, for each of the V `vertices`. A walk
        that runs out of candidates has period 0, and its number of visits as transient.

    Examples
    --------
    >>> points = [(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]
    >>> walks(points, 0.75, memory=2, criterion="weight", rule="min")
    (array([2, 0, 0, 2, 3]), array([4, 4, 4, 4, 4]))
    """
    options = _options(threshold, memory, criterion, rule)
    return _core.contour_walks(encode(points), options, job_count(n_jobs))


def joint_distribution(
    points: ArrayLike,
    threshold: float,
    memory: int = 1,
    criterion: Criterion = "degree",
    rule: Rule = "min",
    *,
    n_jobs: int | None = -1,
) -> tuple[Integers, NDArray[np.float64]]:
    """Return the share of walks with each transient and period.

    The parameters are those of `walks`.

    Returns
    -------
    pairs : (P, 2) array
        The distinct pairs of transient and period, sorted.
    shares : (P,) array
        The share of the walks with each pair. They add up to 1.

    Examples
    --------
    >>> pairs, shares = joint_distribution([(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)], 0.75)
    >>> pairs.tolist(), shares.tolist()
    ([[0, 2], [1, 2], [2, 2]], [0.4, 0.2, 0.4])
    """
    transients, periods = walks(points, threshold, memory, criterion, rule, n_jobs=n_jobs)
    base = periods.max() + 1
    codes, counts = np.unique(transients * base + periods, return_counts=True)
    return np.column_stack(np.divmod(codes, base)), counts / len(periods)


def trajectory(
    points: ArrayLike,
    threshold: float,
    memory: int = 1,
    criterion: Criterion = "degree",
    rule: Rule = "min",
    *,
    start: int = 0,
    n_jobs: int | None = -1,
) -> tuple[Integers, Integers]:
    """Follow the walk from the vertex numbered `start`.

    The other parameters are those of `walks`.

    Returns
    -------
    transient, attractor : arrays of indices into `vertices`
        The vertices visited before the cycle, and those of one turn of it. The attractor is
        empty if the walk runs out of candidates.

    Examples
    --------
    >>> points = [(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]
    >>> trajectory(points, 0.75, memory=2, criterion="weight", rule="min", start=0)
    (array([0, 1]), array([2, 3, 1, 0]))
    """
    options, start = _options(threshold, memory, criterion, rule), whole_number("start", start, 0)
    path, transient = _core.contour_trajectory(encode(points), options, start, job_count(n_jobs))
    return path[:transient], path[transient:]
