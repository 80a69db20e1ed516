"""The outline of a line drawing, a silhouette or a photograph."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk._options import one_of
from sightwalk.contour.segmentation import Levels, Mask, Split, border, bounds, pieces, split

Kind = Literal["auto", "drawing", "silhouette"]

# A stroke up to this many pixels wide is a line. So is a wider one that is closed or in pieces,
# up to a share of the drawing's size.
_THIN_STROKE, _THICK_STROKE_SHARE = 3.5, 0.02
# Anti-aliasing reaches this far from a line; JPEG's fringes reach across a block.
_SMOOTHING_REACH, _FRINGE_REACH = 2, 5
# Colour bleeds from a JPEG's line up to this share of its contrast, even where there is no fringe.
_FAINTEST_INK = 0.09
# As shares of its contrast: an object with this much shading may fade to this level.
_SHADING, _FADED_EDGE = 0.15, 0.3
# A smaller share of anything than this is negligible.
_LEAST_PART = 0.15


def outline(image: ArrayLike, kind: Kind = "auto") -> NDArray[np.intp]:
    """Return the outline of the shape in a picture.

    The shape may be dark on light or light on dark, at any depth, or held in transparency alone.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Masked, NaN and transparent pixels are background.
    kind : {"auto", "drawing", "silhouette"}
        A drawing's outline is every pixel that differs from the background, or that stands clear
        of its noise; it may be broken or scattered. The outline of a silhouette or photograph is
        the rim of its largest 8-connected object, with holes filled. "auto" takes thin strokes
        for a drawing.

    Returns
    -------
    (N, 2) int array
        The (row, col) of each pixel, row by row.

    Examples
    --------
    >>> square = np.zeros((9, 9), bool)
    >>> square[2:7, 2:7] = True
    >>> len(outline(square)), len(outline(~square)), len(outline(square, kind="drawing"))
    (16, 16, 25)
    """
    one_of("kind", kind, get_args(Kind))
    picture = split(image)
    window = bounds(picture.foreground)
    if kind != "drawing":
        labels, areas = pieces(picture.foreground[window])
        largest = labels == areas.argmax()
        if kind == "silhouette" or not _is_drawing(labels, areas, largest):
            whole = None if picture.binary else _with_dim_parts(picture)
            if whole is not None:
                window = bounds(whole)
                labels, areas = pieces(whole[window])
                largest = labels == areas.argmax()
            points = _points(_rim(_filled(largest)))
            points += [side.start for side in window]
            return points
    return _points(picture.foreground if picture.binary else _ink(picture))


def _points(mask: Mask) -> NDArray[np.intp]:
    """Return `np.argwhere(mask)`, several times quicker."""
    return np.column_stack(np.divmod(np.flatnonzero(mask), mask.shape[1]))


def _rim(mask: Mask) -> Mask:
    """Return the pixels that have a side neighbour outside the mask or the array."""
    rim = mask.copy()
    rim[1:-1, 1:-1] &= ~(mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:])
    return rim


def _grown(mask: Mask, reach: int) -> Mask:
    grown = mask.copy()
    for view in (grown, grown.T) * reach:
        view[1:] |= view[:-1].copy()
        view[:-1] |= view[1:].copy()
    return grown


def _filled(mask: Mask) -> Mask:
    """Fill the holes. One labelling is several times quicker than `binary_fill_holes`."""
    from scipy import ndimage  # Slow to import.

    outside = np.ones((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    outside[1:-1, 1:-1] = ~mask
    labels, count = ndimage.label(outside)
    return mask if count == 1 else labels[1:-1, 1:-1] != labels[0, 0]


def _is_drawing(labels: NDArray[np.int32], areas: NDArray[np.intp], largest: Mask) -> bool:
    area = areas.max()
    width = 2 * area / np.count_nonzero(_rim(largest))
    if width > max(_THIN_STROKE, _THICK_STROKE_SHARE * max(labels.shape)):
        return False
    # Dust must not make a small blob look like part of something large.
    strokes = areas >= area / 8
    several = np.count_nonzero(strokes) > 1
    size = max(side.stop - side.start for side in bounds(strokes[labels] if several else largest))
    if width <= _THIN_STROKE:
        return bool(size > 3 * width)
    if width > _THICK_STROKE_SHARE * size:
        return False
    # A needle or a spotted hide is as slender as a thick line, but is one piece, mostly solid.
    return bool(several or np.count_nonzero(_filled(largest)) > 4 * area)


def _ink(picture: Split) -> Mask:
    """Return a drawing's pixels: all that differ from a clean background, else the clear ones."""
    grey, strong = picture.grey, picture.foreground
    window = bounds(strong, _FRINGE_REACH)
    near = _grown(strong[window], _SMOOTHING_REACH)
    around = grey[window][_grown(near, _FRINGE_REACH - _SMOOTHING_REACH) & ~near]
    if around.size == 0:
        return strong
    backdrop, fringe = np.quantile(around, [0.5, 0.99], method="lower")
    if np.count_nonzero(around != backdrop) < 0.05 * around.size:
        differing: Mask = grey != backdrop
        # Paper that is even beside the lines may still be shaded elsewhere.
        if not _is_shaded(differing & ~strong):
            return differing
    noise = max(float(fringe) - float(backdrop), float(backdrop) - float(around.min()))
    contrast = float(grey[window].max()) - float(backdrop)
    ink = strong.copy()
    ink[window] |= near & (grey[window] > backdrop + max(2 * noise, _FAINTEST_INK * contrast))
    return ink


def _is_shaded(faint: Mask) -> bool:
    """Whether faint pixels make up areas, not lines."""
    return bool(np.count_nonzero(faint) > 2 * np.count_nonzero(_rim(faint)))


def _with_dim_parts(picture: Split) -> Mask | None:
    """Return the foreground at a lower threshold, if a midway one cuts off part of the object."""
    step = int(np.sqrt(np.count_nonzero(picture.foreground))) // 64 + 1
    sample, inside = picture.grey[::step, ::step], picture.foreground[::step, ::step]
    # The rim of a flat silhouette is blurred, which is no shading.
    core = inside & ~_rim(inside)
    if not core.any() or inside.all():
        return None
    threshold = _second_tone(sample, inside, core) or _faded_edge(sample, inside, core)
    return picture.grey > int(threshold) if threshold else None


def _second_tone(grey: Levels, inside: Mask, core: Mask) -> float | None:
    """Return the threshold of a large dim part with a sharp edge, as a cell round its nucleus."""
    backdrop = np.median(border(grey))
    dim = ~inside & (grey > backdrop + _SHADING * (np.median(grey[core]) - backdrop))
    plateau = grey[dim & ~_rim(dim)]
    if plateau.size < _LEAST_PART * np.count_nonzero(core) or border(dim).mean() > _LEAST_PART:
        return None
    # A glow or a soft shadow has as many pixels at half its level as at all of it.
    rise = np.median(plateau) - backdrop
    halfway = np.count_nonzero(np.abs(grey - (backdrop + rise / 2)) < rise / 6)
    return float(backdrop + rise / 2) if halfway < _LEAST_PART * plateau.size else None


def _faded_edge(grey: Levels, inside: Mask, core: Mask) -> float | None:
    """Return the threshold of an object that fades toward its edge, on an even background."""
    backdrop, glow = np.quantile(grey[~inside], [0.5, 0.9])
    dim, level = np.quantile(grey[core], [0.05, 0.5])
    contrast = level - backdrop
    threshold = backdrop + max(_FADED_EDGE * contrast, 2 * (glow - backdrop))
    shaded = level - dim >= _SHADING * contrast
    return float(threshold) if shaded and threshold < grey[inside].min() else None
