"""Degrees of the visibility graph, found without listing its links."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count, whole_number
from sightwalk.visibility._input import Criterion, as_map, is_natural, prepare, shaped

MOST_DEGREE = 10**8


def degree_map(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.int32]:
    """Count the pixels that each pixel sees along its row, column and two diagonals.

    Adding a constant to the image, or multiplying it by a positive one, changes nothing. The
    horizontal criterion is also unchanged by any increasing function, such as a gamma curve.

    Parameters
    ----------
    image : (H, W) array, or three axes with `channel_axis`
        Bools, integers or floats. NaN and masked entries are outside; infinity is an error.
    criterion : {"natural", "horizontal"}
        Two pixels are linked if all between lie below their chord (natural) or below both
        (horizontal). Ties block.
    mask : (H, W) array, or one of the image's shape, optional
        True inside; 0, NaN and masked entries are outside. A pixel outside is no node, and sight
        does not pass through it.
    channel_axis : int, optional
        The axis of channels. Each gets its own graph, and the result gains a leading axis.
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.

    Returns
    -------
    (H, W) int32 array
        Degrees; 0 outside the mask.

    References
    ----------
    Iacovacci and Lacasa, "Visibility graphs for image processing", IEEE TPAMI, 2020.

    Examples
    --------
    >>> degree_map([[4, 1, 2, 9]])
    array([[3, 3, 3, 3]], dtype=int32)
    >>> degree_map([[4, 1, 2, 9]], "horizontal")
    array([[3, 2, 3, 2]], dtype=int32)
    """
    arrays = prepare(image, mask, channel_axis)
    return as_map(_core.degree_map(arrays, is_natural(criterion), job_count(n_jobs)), arrays)


def degree_distribution(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    max_degree: int | None = None,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Return the share of nodes with each degree, P(k).

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.
    max_degree : int, optional
        Higher degrees are left out, so the shares may sum to less than 1. The default is the
        paper's: 80 (natural) or 40 (horizontal).

    Returns
    -------
    (max_degree + 1,) array
        Zeros if the mask holds no pixel.

    Examples
    --------
    >>> degree_distribution([[4, 1, 2, 9]], "horizontal", max_degree=3)
    array([0. , 0. , 0.5, 0.5])
    """
    arrays = prepare(image, mask, channel_axis)
    natural = is_natural(criterion)
    bins = degree_bins(natural, max_degree)
    return shaped(
        _core.image_histogram(arrays, ("d", natural, bins), job_count(n_jobs)), arrays, bins
    )


def degree_bins(natural: bool, max_degree: int | None) -> int:
    if max_degree is None:
        return 81 if natural else 41
    return whole_number("max_degree", max_degree, 0, MOST_DEGREE) + 1
