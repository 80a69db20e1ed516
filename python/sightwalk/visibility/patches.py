"""Visibility patches: the subgraphs on small square windows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count, whole_number
from sightwalk.visibility._input import Criterion, is_natural, prepare, require_window, shaped


def patch_codes(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.uint8]:
    """Return the code, 0 to 255, of each 3x3 window.

    A window has eight triples: its rows from the top, its columns from the left, the diagonal and
    the anti-diagonal. Each gives a bit, the most significant first, that is 1 when the triple's
    ends see each other. The paper's label is the code plus 1.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`. The image must be at least 3 x 3.

    Returns
    -------
    (H - 2, W - 2) uint8 array
        With a mask or NaN, a masked array that hides the windows which are not wholly inside.

    Examples
    --------
    >>> patch_codes([[5, 0, 5], [1, 1, 1], [1, 1, 1]], "horizontal")
    array([[128]], dtype=uint8)
    """
    arrays = prepare(image, mask, channel_axis)
    require_window(arrays, 3)
    codes, whole = _core.patch_codes(arrays, is_natural(criterion), job_count(n_jobs))
    if whole is not None:
        codes = np.ma.MaskedArray(codes, whole == 0)
    height, width = arrays[0].shape[:2]
    return shaped(codes, arrays, height - 2, width - 2)


def patch_profile(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    stride: int = 1,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Return the share of 3x3 windows with each of `patch_codes`' codes.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`. The image must be at least 3 x 3.
    stride : int
        Take the windows at every `stride`-th row and column, from the top left.

    Returns
    -------
    (256,) array
        Shares of the windows that are wholly inside the mask; zeros if there is none.

    Examples
    --------
    >>> float(patch_profile(np.ones((5, 5)))[0])
    1.0
    """
    arrays = prepare(image, mask, channel_axis)
    require_window(arrays, 3)
    block = ("p", is_natural(criterion), whole_number("stride", stride, 1))
    return shaped(_core.image_histogram(arrays, block, job_count(n_jobs)), arrays, 256)


def motif_profile(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Return the share of each motif of four consecutive pixels, by direction.

    A motif's three bits, the most significant first, are the links 0-2, 0-3 and 1-3. Rows run to
    the right and the other lines downwards.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.

    Returns
    -------
    (4, 8) array
        Rows, columns, diagonals and anti-diagonals; zeros for a direction in which no motif fits.

    Examples
    --------
    >>> motif_profile([[3, 1, 2, 4]], "horizontal")[0]
    array([0., 0., 0., 0., 0., 0., 1., 0.])
    """
    arrays = prepare(image, mask, channel_axis)
    block = ("m", is_natural(criterion), 0)
    return shaped(_core.image_histogram(arrays, block, job_count(n_jobs)), arrays, 4, 8)
