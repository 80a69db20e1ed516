"""Tells an object from its background, whatever the picture's depth, colours and polarity."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Mask = NDArray[np.bool_]
Levels = NDArray[np.unsignedinteger[Any]]

_LEVELS = 65535
_BLOCK = 1 << 20
# Statistics of colour and noise need no more pixels than this.
_SAMPLE = 16384
# This many of the brightest pixels, and of the darkest, may be faults of the sensor.
_HOT_PIXELS = 8
# JPEG keeps brightness sharp and smears colour, so brightness is used if it has enough contrast.
_LUMA, _LEAST_LUMA = np.array([0.299, 0.587, 0.114]), 0.3
# With less of the border than this, a side of the threshold is surely not the background.
_LEAST_BACKGROUND = 0.15


@dataclass(frozen=True)
class Split:
    """A picture, turned so that its object is brighter than its background."""

    grey: Levels
    # The pixels on the object's side of the threshold.
    foreground: Mask
    # Whether there are two levels only, so that `foreground` is exact.
    binary: bool


def split(image: ArrayLike) -> Split:
    """Threshold an (H, W) or (H, W, C) image, masked or not, and find which side is the object."""
    grey = _as_levels(_one_channel(image))
    low, high = grey.min(), grey.max()
    if low == high:
        raise ValueError("the image is blank, so it has no outline")
    bright = grey == high
    binary = np.count_nonzero(bright) + np.count_nonzero(grey == low) == grey.size
    if binary:
        dark = ~bright
    else:
        threshold = _threshold(grey)
        bright, dark = grey > int(np.floor(threshold)), grey < int(np.ceil(threshold))
    if _is_background(dark, bright):
        return Split(grey, bright, bool(binary))
    return Split(high - grey, dark, bool(binary))


def border(image: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([image[0], image[-1], image[1:-1, 0], image[1:-1, -1]])


def bounds(mask: Mask, margin: int = 0) -> tuple[slice, slice]:
    """Return the smallest window that holds the mask's pixels, with a margin where it fits."""
    rows = np.flatnonzero(mask.any(axis=1))
    cols = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    return (
        slice(max(rows[0] - margin, 0), rows[-1] + 1 + margin),
        slice(max(cols[0] - margin, 0), cols[-1] + 1 + margin),
    )


def pieces(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Return the labels of the 8-connected pieces, and each label's area (0 for label 0)."""
    from scipy import ndimage  # Slow to import.

    labels, count = ndimage.label(mask, np.ones((3, 3), bool))
    if count == 1:
        return labels, np.array([0, np.count_nonzero(mask)])
    return labels, np.bincount(labels[mask])


def _one_channel(image: ArrayLike) -> NDArray[Any]:
    array = np.asanyarray(image)
    if array.dtype.kind not in "buif":
        raise TypeError(f"an image must hold numbers, got dtype {array.dtype}")
    if array.ndim not in (2, 3) or array.size == 0:
        raise ValueError(f"an image must have shape (H, W) or (H, W, C), got {array.shape}")
    values = np.atleast_3d(np.ma.getdata(array))
    hidden = np.ma.getmask(array)
    if array.dtype.kind == "f":
        if (np.isinf(array) & ~hidden).any():
            raise ValueError("an image must not hold infinity, got inf")
        hidden = hidden | np.isnan(np.ma.getdata(array))
    if hidden.any():
        return _visible_part(values, np.asarray(np.atleast_3d(hidden).any(axis=2)))
    if values.shape[2] in (2, 4) and _is_alpha(values[..., -1]):
        return _visible_part(values[..., :-1], values[..., -1] <= values[..., -1].max() / 2)
    return _principal_channel(values)


def _is_alpha(channel: NDArray[Any]) -> bool:
    """Whether nearly every pixel is either clear or opaque, and some are of each kind."""
    clear, opaque = np.count_nonzero(channel == 0), np.count_nonzero(channel == channel.max())
    return bool(0 < clear < channel.size and clear + opaque > 0.9 * channel.size)


def _visible_part(values: NDArray[Any], hidden: Mask) -> NDArray[Any]:
    """Return the visible region if it is a cut-out, else the picture with its gaps filled."""
    visible = ~hidden
    if not visible.any():
        return visible
    shown = values[visible]
    framed = visible[bounds(visible)].all()
    if (shown == shown[0]).all() or (border(hidden).mean() > 0.5 and not framed):
        return visible
    rim = border(values[bounds(visible)])[border(visible[bounds(visible)])]
    backdrop = np.sort(rim, axis=0)[len(rim) // 2]
    return _principal_channel(np.where(hidden[..., None], backdrop, values))


def _principal_channel(values: NDArray[Any]) -> NDArray[Any]:
    """Project colours on the axis along which they vary most: red on green has no grey contrast."""
    first = values[..., 0]
    if all(np.array_equal(first, values[..., other]) for other in range(1, values.shape[2])):
        return first
    colours = values.reshape(-1, values.shape[2])
    unit = max(abs(float(colours.min())), abs(float(colours.max())))
    # An odd stride meets every column; a thin line may still escape it, and then all pixels count.
    sample = colours[:: len(colours) // _SAMPLE | 1] / np.float64(unit)
    if (sample == sample[0]).all():
        sample = colours / np.float64(unit)
    sample -= sample.mean(axis=0)
    axis = np.linalg.eigh(sample.T @ sample)[1][:, -1]
    if len(axis) == len(_LUMA) and abs(axis @ _LUMA) > _LEAST_LUMA:
        axis = _LUMA
    weights = axis.astype(np.result_type(values.dtype, np.float32)) / len(axis)
    terms = (values[..., channel] * weight for channel, weight in enumerate(weights))
    return np.asarray(reduce(np.add, terms))


def _as_levels(grey: NDArray[Any]) -> Levels:
    """Return whole levels that a histogram can count."""
    if grey.dtype.kind in "bu" and grey.dtype.itemsize <= 2:
        return np.ascontiguousarray(grey, f"u{grey.dtype.itemsize}")
    # Halved, so that the range cannot overflow.
    shares = np.multiply(grey, 0.5, dtype=np.result_type(grey.dtype, np.float32))
    shares -= shares.min()
    shares /= shares.max() or 1
    shares *= _LEVELS
    levels: NDArray[np.uint16] = np.rint(shares, out=shares).astype(np.uint16)
    return levels


def _threshold(grey: Levels) -> float:
    """Return Otsu's threshold, unless it cuts through the background's noise.

    The candidates lie midway between the means of their two sides, as Otsu's does.
    """
    # A block at a time, since `bincount` copies its input to 64 bits.
    blocks = np.array_split(grey.ravel(), grey.size // _BLOCK + 1)
    size = np.iinfo(grey.dtype).max + 1
    counts = reduce(np.add, (np.bincount(block, minlength=size) for block in blocks))
    levels = np.flatnonzero(counts)
    below = np.cumsum(counts[levels])
    spared = min(_HOT_PIXELS, grey.size // 100)
    least, most = levels[np.searchsorted(below, [spared + 1, grey.size - spared])]
    mass = np.cumsum(counts[levels] * (levels.clip(least, most) if least < most else levels))
    above = below[-1] - below[:-1]
    low_mean, high_mean = mass[:-1] / below[:-1], (mass[-1] - mass[:-1]) / above
    midway = (low_mean + high_mean) / 2
    separation = (high_mean - low_mean) ** 2 * below[:-1] * above

    rim = border(grey)
    backdrop = np.median(rim)
    noise = 1.5 * np.median(np.abs(rim - backdrop))
    settled = (levels[:-1] <= midway) & (midway <= levels[1:])
    clear = np.abs(midway - backdrop) > 3 * noise + 1
    return float(midway[np.lexsort([separation, settled & clear])[-1]])


def _is_background(first: Mask, second: Mask) -> bool:
    """Whether `first`, not `second`, is the background: as a rule, the one along the border."""
    share = border(first).mean()
    if _LEAST_BACKGROUND < share < 1 - _LEAST_BACKGROUND:
        # A tight crop can give the object most of the border, and leaves the background in scraps.
        first_scraps, second_scraps = _is_scraps(first), _is_scraps(second)
        if first_scraps != second_scraps:
            return first_scraps
    return bool(share >= 0.5)


def _is_scraps(mask: Mask) -> bool:
    """Whether the mask is in several pieces, nearly all of them against the border."""
    labels, areas = pieces(mask)
    outer = areas[np.unique(border(labels))]
    return bool(outer.sum() > 0.8 * areas.sum() and outer.max() < 0.9 * outer.sum())
