"""The walk round a contour network, and the shape descriptor that is built on it."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count
from sightwalk.contour.points import as_points, encode_each

_MEASURES = ("flow", "bend", "lean", "pull", "stretch")
_THRESHOLDS = (0.08, 0.13, 0.22, 0.36, 0.6, 1.0, 1.6, 2.7)
_BANDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 31, 41, 65)


def boundary(points: ArrayLike) -> NDArray[np.float64]:
    """Put unordered points in order, as one closed path round their outside.

    The path follows thick lines, dashes and scattered points, bridges a missing part, and
    leaves out dust and whatever is drawn inside. Points within about 1/128 of the shape's radius
    of each other are merged.

    Parameters
    ----------
    points : (N, 2) or (N, 1, 2) array of integers or floats

    Returns
    -------
    (M, 2) float64 array
        The path turns from the first axis toward the second, and does not repeat its start.

    Examples
    --------
    >>> boundary([(1, 1), (3, 3), (1, 3), (3, 1)]).round().tolist()
    [[3.0, 3.0], [1.0, 3.0], [1.0, 1.0], [3.0, 1.0]]
    """
    array = as_points(points)
    signed = array.astype(np.float64) if array.dtype.kind == "u" else array
    return _core.contour_boundary(signed, restored=True).reshape(-1, 2)


def shape_descriptors(
    contours: Iterable[ArrayLike], *, n_jobs: int | None = -1
) -> NDArray[np.float64]:
    """Describe each of n contours by its neighbourhoods in a network with soft links.

    The result does not depend on the order of the points, nor on the shape's place, size or
    heading. It does tell a shape from its mirror image.

    Parameters
    ----------
    contours : n arrays of shape (N, 2) or (N, 1, 2)
        Each may be unordered, broken or scattered.
    n_jobs : int
        The number of threads; -1 is all cores.

    Returns
    -------
    (n, 2780) array
        The columns that `shape_descriptor_names` names.

    Examples
    --------
    >>> shape_descriptors([[(0, 0), (0, 1), (2, 3)]]).shape
    (1, 2780)
    """
    table = _core.shape_features(encode_each(contours), job_count(n_jobs))
    return table.reshape(-1, len(shape_descriptor_names()))


@cache
def shape_descriptor_names() -> tuple[str, ...]:
    """Name the columns of `shape_descriptors`, as statistic, measure and threshold.

    Examples
    --------
    >>> shape_descriptor_names()[0], shape_descriptor_names()[-1]
    ('mean_flow_t0.08', 'correlation_stretch_t1.6_stretch_t2.7')
    """
    series = [f"{measure}_t{threshold}" for measure in _MEASURES for threshold in _THRESHOLDS]
    statistics = [
        "mean",
        "spread",
        *(f"octile{index}" for index in range(9)),
        *(f"power{low}" + (f"to{end - 1}" * (end > low + 1)) for low, end in pairwise(_BANDS)),
        *(f"{part}{harmonic}" for harmonic in range(1, 13) for part in ("cos", "sin")),
    ]
    return (
        *(f"{statistic}_{name}" for statistic in statistics for name in series),
        *(f"correlation_{first}_{second}" for first, second in combinations(series, 2)),
    )
