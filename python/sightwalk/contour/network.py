"""The contour network: its vertices, links and degrees."""

from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count
from sightwalk.contour.points import as_points, encode

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Large enough to keep any decimal of seven places, small enough to drop a float's rounding error.
_LARGEST_DENOMINATOR = 10**9


def as_fraction(threshold: object) -> tuple[int, int]:
    """Return the fraction that a threshold stands for: 3/40 for 0.075, and for 3 * 0.025 too."""
    if isinstance(threshold, bool) or not isinstance(threshold, Real):
        raise TypeError(f"a threshold must be a number, got {threshold!r}")
    if threshold < 0 or not threshold <= 1:
        raise ValueError(f"a threshold must be between 0 and 1, got {threshold}")
    return _nearest_fraction(str(threshold))


@lru_cache(maxsize=1024)
def _nearest_fraction(text: str) -> tuple[int, int]:
    return Fraction(text).limit_denominator(_LARGEST_DENOMINATOR).as_integer_ratio()


def as_fractions(thresholds: ArrayLike) -> list[tuple[int, int]]:
    """Return the fractions for one threshold or a sequence of them."""
    array = np.atleast_1d(thresholds)
    if array.ndim != 1 or not array.size:
        raise ValueError(f"thresholds must be a flat, non-empty sequence, got shape {array.shape}")
    return [as_fraction(threshold) for threshold in array]


def vertices(points: ArrayLike) -> NDArray[Any]:
    """Return the network's vertices: the distinct points, in the order they first appear.

    Degrees, links and walks are numbered in this order, which is that of `points` unless a
    point is repeated.

    Parameters
    ----------
    points : (N, 2) or (N, 1, 2) array of integers or floats
        The points of the contour.

    Returns
    -------
    (V, 2) array

    Examples
    --------
    >>> vertices([(2, 3), (0, 0), (0, 1), (2, 3)]).tolist()
    [[2, 3], [0, 0], [0, 1]]
    """
    array = as_points(points)
    order = np.lexsort(array.T)  # Stable, and much faster than np.unique along an axis.
    repeats = order[1:][(array[order[1:]] == array[order[:-1]]).all(axis=1)]
    return np.delete(array, repeats, axis=0)


def degrees(
    points: ArrayLike, thresholds: ArrayLike, *, n_jobs: int | None = -1
) -> NDArray[np.int64]:
    """Count each vertex's neighbours, at one threshold or several.

    Parameters
    ----------
    points : (N, 2) or (N, 1, 2) array of integers or floats
        The points of the contour, in any order.
    thresholds : float or sequence of T floats, from 0 to 1
        Two points are linked when their distance is at most this share of the longest distance.
    n_jobs : int
        The number of threads; -1 is all cores.

    Returns
    -------
    (T, V) array, or (V,) for a single number
        The degrees of the V `vertices`.

    Examples
    --------
    >>> degrees([(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)], [0.5, 0.75])
    array([[1, 2, 2, 1, 0],
           [3, 4, 3, 3, 3]])
    """
    flat, count = _core.contour_degrees(encode(points), as_fractions(thresholds), job_count(n_jobs))
    return flat.reshape(*np.shape(thresholds), count)


def adjacency(points: ArrayLike, threshold: float, *, n_jobs: int | None = -1) -> "csr_array":
    """Build the adjacency matrix of the contour network at one threshold.

    The links are counted first, and more than 125 million are refused.

    Parameters
    ----------
    points : (N, 2) or (N, 1, 2) array of integers or floats
        The points of the contour, in any order.
    threshold : float, from 0 to 1
        Two points are linked when their distance is at most this share of the longest distance.
    n_jobs : int
        The number of threads; -1 is all cores.

    Returns
    -------
    (V, V) scipy.sparse.csr_array
        Symmetric, with a 1 for each link between two of the V `vertices`.

    Examples
    --------
    >>> adjacency([(0, 0), (0, 1), (0, 3)], 2 / 3).toarray().tolist()
    [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    """
    from scipy.sparse import csr_array  # Slow to import.

    fraction = as_fraction(threshold)
    offsets, columns = _core.contour_adjacency(encode(points), fraction, job_count(n_jobs))
    count = len(offsets) - 1
    # Narrower ones would overflow, or saturate, in matrix products.
    ones = np.empty(len(columns), np.int32)
    for piece in np.array_split(ones, 1 + len(ones) // 4_000_000):
        piece.fill(1)  # In pieces, to answer Ctrl-C between them.
    return csr_array((ones, columns, offsets), shape=(count, count))
