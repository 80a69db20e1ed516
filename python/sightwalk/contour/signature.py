"""The DPSW signature: a histogram of short walks, over memories, thresholds and rules."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count, whole_number
from sightwalk.contour.network import as_fractions
from sightwalk.contour.points import encode, encode_each

RULES = (("degree", "min"), ("degree", "max"), ("weight", "min"), ("weight", "max"))
_PAPER_THRESHOLDS = [(step, 40) for step in range(1, 39)]


def settings(
    thresholds: ArrayLike | None, max_memory: int, n_bins: int
) -> tuple[list[tuple[int, int]], int, int]:
    """Check a signature's parameters, and return them with the thresholds as fractions."""
    return (
        _PAPER_THRESHOLDS if thresholds is None else as_fractions(thresholds),
        whole_number("max_memory", max_memory, 0),
        whole_number("n_bins", n_bins, 1),
    )


def dpsw_signature(
    points: ArrayLike,
    thresholds: ArrayLike | None = None,
    max_memory: int = 2,
    n_bins: int = 4,
    *,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Compute the signature of Ribas and Bruno's deterministic partially self-avoiding walks.

    It does not depend on the order of the points, on repeated points, or on the origin and unit of
    the coordinates.

    Parameters
    ----------
    points : (N, 2) or (N, 1, 2) array of integers or floats
        The points of the contour, which may be broken or scattered. At most 250,000.
    thresholds : sequence of T floats from 0 to 1, optional
        By default the paper's 38: 0.025, 0.05, ..., 0.95.
    max_memory : int
        Walk with each memory from 0 to this.
    n_bins : int
        The lengths kept for each memory, from the shortest possible on.
    n_jobs : int
        The number of threads; -1 is all cores.

    Returns
    -------
    (max_memory + 1, T, 4, n_bins) array
        Entry ``[memory, threshold, rule, bin]`` is the share of the `walks` that end in a cycle
        and whose transient and period add up to ``memory + 1 + bin``. The rules are degree-min,
        degree-max, weight-min and weight-max.

    References
    ----------
    L. C. Ribas and O. M. Bruno, "Deterministic partially self-avoiding walks on networks for
    natural shapes classification", 2018.

    Examples
    --------
    >>> points = [(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]
    >>> dpsw_signature(points).shape
    (3, 38, 4, 4)
    >>> dpsw_signature(points, [0.75])[1, 0, 0].tolist()
    [0.4, 0.2, 0.4, 0.0]
    """
    fractions, max_memory, n_bins = settings(thresholds, max_memory, n_bins)
    shares = _core.dpsw_signature(encode(points), fractions, max_memory, n_bins, job_count(n_jobs))
    return shares.reshape(max_memory + 1, len(fractions), len(RULES), n_bins)


def dpsw_signatures(
    contours: Iterable[ArrayLike],
    thresholds: ArrayLike | None = None,
    max_memory: int = 2,
    n_bins: int = 4,
    *,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Compute the `dpsw_signature` of each of n contours, in one parallel call.

    Returns
    -------
    (n, max_memory + 1, T, 4, n_bins) array

    Examples
    --------
    >>> dpsw_signatures([[(0, 0), (0, 1), (2, 3)], [(0.5, 1.0), (2.5, 0.0)]]).shape
    (2, 3, 38, 4, 4)
    """
    fractions, max_memory, n_bins = settings(thresholds, max_memory, n_bins)
    batch = encode_each(contours)
    shares = _core.dpsw_signatures(batch, fractions, max_memory, n_bins, job_count(n_jobs))
    return shares.reshape(len(batch), max_memory + 1, len(fractions), len(RULES), n_bins)
