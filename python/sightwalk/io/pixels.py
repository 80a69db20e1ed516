"""From a file's samples to a picture: palettes, inks, transparency and orientation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]

_ORIENTATION_TAG = 274
# EXIF orientation -> whether to swap the axes, then the steps along rows and columns.
_ORIENTATIONS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def exif_orientation(opened: Any) -> Any:
    """Return the orientation of a file that Pillow has opened."""
    try:
        return opened.getexif().get(_ORIENTATION_TAG)
    except (SyntaxError, ValueError):
        # Broken EXIF does not harm the pixels, and viewers show them unturned.
        return None


def upright(image: Image, orientation: Any) -> Image:
    """Turn `image` as viewers do. Like them, ignore an invalid orientation."""
    swap, down, across = _ORIENTATIONS.get(orientation, (False, 1, 1))
    return (image.swapaxes(0, 1) if swap else image)[::down, ::across]


def without_lone_channel(image: Image) -> Image:
    return image[..., 0] if image.shape[2:] == (1,) else image


def masked(image: Image, outside: NDArray[np.bool_]) -> Image:
    """Mask the pixels where the (H, W) or (H, W, C) `outside` is true, if there are any."""
    if not outside.any():
        return image
    outside = outside if outside.ndim == image.ndim else outside[..., None]
    return np.ma.MaskedArray(image, outside | np.ma.getmaskarray(image))


def alpha_as_mask(image: Image, channel: int = -1) -> Image:
    colours = without_lone_channel(np.delete(image, channel, axis=2))
    return masked(colours, image[..., channel] == 0)


def palette_colours(indices: Image, palette: Image) -> Image:
    """Look `indices` up in an (N, 3) palette; the picture is grey if all its colours are."""
    return as_grey_if_equal(palette.take(indices, axis=0, mode="clip"))


def inks_as_rgb(cmyk: Image) -> Image:
    full = np.iinfo(cmyk.dtype).max
    light = (full - cmyk).astype(f"u{2 * cmyk.itemsize}")
    rgb: Image = (light[..., :3] * light[..., 3:4] + full // 2) // full
    return rgb.astype(cmyk.dtype)


def as_grey_if_equal(image: Image) -> Image:
    """Return a grey picture that was saved as RGB as (H, W), and any other as it is."""
    if image.shape[2:] != (3,):
        return image
    values = np.ma.getdata(image)
    # The middle row settles it for nearly every colour picture.
    for part in (values[len(values) // 2], values):
        if not ((part[..., 0] == part[..., 1]).all() and (part[..., 0] == part[..., 2]).all()):
            return image
    return image[..., 0]


def as_colour(image: Image) -> Image:
    """Return an (H, W) grey picture as (H, W, 3), and any other as it is."""
    return image[..., None].repeat(3, axis=2) if image.ndim == 2 else image
