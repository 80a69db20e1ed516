"""Visibility patches: the subgraphs on small square windows."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count, whole_number
from sightwalk.visibility._input import Criterion, is_natural, prepare, require_window, shaped

PatchCounts: TypeAlias = tuple[NDArray[Any], NDArray[np.int64]]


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


def patch_counts(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    order: int = 4,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> PatchCounts | list[PatchCounts]:
    """Count the distinct patches of any order, in time linear in the pixels.

    A patch is the vector of its lines' motifs: the rows, the columns, the diagonal and the
    anti-diagonal; then, moving out from the centre, the diagonals above and below it and the
    anti-diagonals above and below it. A motif is a number with one bit for each pair of the line's
    non-adjacent pixels, from the most significant: 0-2, 0-3, ..., 1-3, ...

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.
    order : int
        The window's side, p, from 3 to 64. Windows whose motifs would together pass 4 GB are
        refused: over 222 million at order 4, 23 million at order 8, and 41,000 at order 64.

    Returns
    -------
    patches : (distinct, 6 p - 6) array
        In a fixed but arbitrary order. Unsigned integers; Python's own beyond order 12.
    counts : (distinct,) int64 array
        The windows wholly inside the mask. With `channel_axis`, a list of such pairs is returned.

    Examples
    --------
    >>> patches, counts = patch_counts(np.tile([3, 1, 2, 4], (5, 1)), "horizontal")
    >>> patches[:, :10].tolist(), counts.tolist()
    ([[6, 6, 6, 6, 0, 0, 0, 0, 6, 3]], [2])
    """
    arrays = prepare(image, mask, channel_axis)
    order = whole_number("order", order, 3, 64)
    require_window(arrays, order)
    found = []
    for raw, size, counts in _core.patch_counts(
        arrays, is_natural(criterion), order, job_count(n_jobs)
    ):
        motifs: NDArray[Any]
        if size <= 8:
            motifs = raw.view(f"<u{size}")
        else:
            numbers = (int.from_bytes(motif, "little") for motif in raw.reshape(-1, size))
            motifs = np.fromiter(numbers, object)
        found.append((motifs.reshape(-1, 6 * order - 6), counts))
    return found[0] if channel_axis is None else found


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
