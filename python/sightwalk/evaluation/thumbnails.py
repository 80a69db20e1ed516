"""Small PNGs of samples, whatever their depth, channels or kind."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

SIDE = 128


def thumbnail(picture: NDArray[Any]) -> bytes:
    """Return a PNG, at most `SIDE` pixels a side, of an image or of (N, 2) points."""
    is_points = picture.shape[1:] in ((2,), (1, 2))
    image = _of_points(picture.reshape(-1, 2)) if is_points else _of_image(picture)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _of_points(points: NDArray[Any]) -> Image.Image:
    places = points[:, ::-1] - (points.min(axis=0) / 2 + points.max(axis=0) / 2)[::-1]
    places *= 0.45 * SIDE / places.max()
    image = Image.new("L", (SIDE, SIDE), "white")
    ImageDraw.Draw(image).point((places + SIDE / 2).ravel().tolist(), "black")
    return image


def _of_image(picture: NDArray[Any]) -> Image.Image:
    step = max(picture.shape[:2]) // (16 * SIDE) + 1
    values = np.ma.masked_invalid(np.ma.atleast_3d(picture[::step, ::step]).astype(np.float64))
    values = values[:, :, :3] if values.shape[2] >= 3 else values[:, :, [0, 0, 0]]
    if picture.dtype != np.uint8 or values.max() < 64:
        values = (values - values.min()) * 255 / (np.ma.ptp(values) or 1)
    opacity = 255 * ~np.ma.getmaskarray(values).any(axis=2)
    image = Image.fromarray(np.dstack([values.filled(0), opacity]).astype(np.uint8))
    image.thumbnail((SIDE, SIDE))
    return image
