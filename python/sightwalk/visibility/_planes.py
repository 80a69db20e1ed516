"""Grey images with a region, for the measures that are written in NumPy or scikit-image."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from sightwalk.visibility._input import nodes, prepare

Region = NDArray[np.bool_]


def grey_plane(image: ArrayLike, mask: ArrayLike | None) -> tuple[NDArray[Any], Region]:
    """Return the (H, W) pixels, with 0 outside the region, and the region."""
    if np.ndim(image) != 2:
        raise ValueError(f"image must be grey, of shape (H, W), got shape {np.shape(image)}")
    arrays = prepare(image, mask, None)
    # Prepared half floats are scaled, which would change an image's complexity.
    pixels = np.asarray(image, np.float32) if np.asarray(image).dtype == np.float16 else arrays[0]
    inside = nodes(arrays)
    if pixels.dtype.kind == "f":
        for row, column in np.argwhere(np.isinf(pixels) & inside)[:1]:
            raise ValueError(f"image has {pixels[row, column]} at ({row}, {column})")
    return (pixels if inside.all() else np.where(inside, pixels, 0)), inside


def interior(inside: Region, reach: int) -> Region:
    """Return the pixels whose square of side 2 `reach` + 1 lies wholly in the region."""
    if not inside.all():
        return np.asarray(ndimage.minimum_filter(inside, 2 * reach + 1, mode="constant"))
    whole = np.zeros_like(inside)
    whole[reach:-reach, reach:-reach] = True
    return whole


def stretched(pixels: NDArray[Any], inside: Region) -> NDArray[np.float64]:
    """Map the region's least value to 0 and its greatest to 1; a constant region is all 0."""
    # Halves, so that the range of extreme floats cannot overflow.
    halves = np.multiply(pixels, 0.5, dtype=np.float64)
    values = halves[inside]
    if values.size == 0 or values.min() == values.max():
        return np.zeros(pixels.shape)
    return np.asarray((np.where(inside, halves, values.min()) - values.min()) / np.ptp(values))
