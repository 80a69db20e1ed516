"""Points along the sides of a polygon that is given by its corners."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk.contour.points import as_points

_POINTS = 400
# A polygon with at most this many real corners is refilled from them alone.
_FEW_CORNERS = 64
# No outline is this many times longer than it is wide, in steps as long as this share of it.
_TANGLED_LENGTH, _TANGLED_STEP = 20, 0.1
# Keeps rounding errors, which depend on the units, from deciding anything.
_TOLERANCE = 1e-6


def fill_polygon(corners: ArrayLike, closed: bool = True) -> NDArray[np.float64]:
    """Return evenly spaced points along the sides of a polygon.

    A contour network knows only points, so four corners are not yet a square. Each side is cut
    into equal steps, about 400 in all or as fine as the given ones. The units, the start point,
    the direction and a repeated closing point do not matter.

    A traced chain of pixels needs no filling, and a list that jumps to and fro across the shape
    has no sides: the points of both are kept as they are.

    Parameters
    ----------
    corners : (N, 2) or (N, 1, 2) array
        The corners, in order along the outline.
    closed : bool
        Whether a side joins the last corner to the first.

    Returns
    -------
    (M, 2) float64 array
        Distinct points, sorted.

    Examples
    --------
    >>> fill_polygon([(0, 0), (0, 1), (1, 1), (1, 0)]).shape
    (400, 2)
    """
    given = as_points(corners).astype(np.float64)
    path = np.vstack([given, given[:1]]) if closed else given
    path = path[np.r_[True, (path[1:] != path[:-1]).any(axis=1)]]
    # Powers of two rescale exactly, and keep products from overflowing.
    exponent = np.frexp(np.abs(path).max())[1]
    path = np.ldexp(path, -exponent)

    turning = _without_straight_corners(path, closed)
    if len(turning) <= _FEW_CORNERS:
        path = _subdivided(turning)
    elif not _is_complete(path):
        path = _subdivided(path)
    return np.unique(np.ldexp(path, exponent), axis=0)


def _side_lengths(path: NDArray[np.float64]) -> NDArray[np.float64]:
    lengths: NDArray[np.float64] = np.hypot(*np.diff(path, axis=0).T)
    return lengths


def _without_straight_corners(path: NDArray[np.float64], closed: bool) -> NDArray[np.float64]:
    leaving = np.diff(path, axis=0) / _side_lengths(path)[:, None]
    turns = np.hypot(*(leaving - np.roll(leaving, 1, axis=0)).T) > _TOLERANCE
    turns[0] |= not closed
    kept = path[:-1][turns]
    return np.vstack([kept, kept[:1] if closed else path[-1:]])


def _is_complete(path: NDArray[np.float64]) -> bool:
    """Whether the path is a chain of pixels, or points in no order."""
    lengths = _side_lengths(path)
    width = np.hypot(*np.ptp(path, axis=0))
    tangled = lengths.sum() > _TANGLED_LENGTH * width and lengths.mean() > _TANGLED_STEP * width
    pixel = lengths.min()
    chained = np.isclose(lengths / pixel, 1) | np.isclose(lengths / pixel, np.sqrt(2))
    on_grid = np.abs(np.diff(path, axis=0)).max(axis=1) > pixel * (1 - _TOLERANCE)
    return bool(tangled or (chained & on_grid).all())


def _subdivided(path: NDArray[np.float64]) -> NDArray[np.float64]:
    lengths = _side_lengths(path)
    spacing = lengths.sum() / max(_POINTS, len(lengths))
    steps = np.maximum(np.floor(lengths / spacing + 0.5 + _TOLERANCE), 1).astype(np.intp)
    side = np.repeat(np.arange(len(steps)), steps - 1)
    taken = np.arange(len(side)) - np.searchsorted(side, side) + 1
    total = steps[side]
    # Symmetric in the two ends, so that the direction changes no bit.
    between = (total - taken)[:, None] * path[side] + taken[:, None] * path[side + 1]
    return np.vstack([path, between / total[:, None]])
