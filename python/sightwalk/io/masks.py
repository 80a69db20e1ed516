"""Masks and label images."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightwalk.io.errors import StrPath, reading
from sightwalk.io.images import read_pictures
from sightwalk.io.pages import PageRole
from sightwalk.io.pixels import Image, as_grey_if_equal

Labels = NDArray[np.integer[Any]]

_WHITES = (255, 65535, 0xFFFFFF)
# A soft edge has more grey levels than this, each much rarer than white.
_FEW_LEVELS, _MUCH_RARER = 8, 10


def read_masks(path: StrPath, pages: PageRole | None = None) -> Iterator[Labels]:
    """Yield each picture of a mask or label file as (H, W) integers, 0 for the background.

    A label image keeps its numbers: a palette file's indices, or 0xRRGGBB for a colour. The white
    of a black and white mask becomes 1, even if JPEG or anti-aliasing has blurred its edge.
    """
    with Path(path).open("rb") as file:
        lossy = file.read(2) == b"\xff\xd8"
    for _, image in read_pictures(path, pages, indices=True):
        with reading(path):
            yield _labels(image, lossy)


def _labels(image: Image, lossy: bool) -> Labels:
    values = as_grey_if_equal(np.ma.filled(image, 0))
    if np.ma.is_masked(image) and not values.any():
        values = ~np.atleast_3d(np.ma.getmaskarray(image))[..., 0]
    if lossy:
        values = np.atleast_3d(values).max(axis=2) > values.max() // 2
    if values.ndim == 3:
        if values.shape[2] != 3 or values.dtype != np.uint8:
            raise ValueError(f"a mask has one channel or is 8-bit RGB, got shape {values.shape}")
        values = values @ np.array([1 << 16, 1 << 8, 1])
    if values.dtype.kind == "f":
        values = np.nan_to_num(values, nan=0, posinf=0.5, neginf=0.5)
        if (fractions := values[values % 1 != 0]).size:
            raise ValueError(f"a mask holds whole numbers, got {fractions[0]}; threshold it first")
        values = values.astype(np.int64)
    if values.dtype != bool and values.max() in _WHITES and _is_black_and_white(values):
        values = values > values.max() // 2
    return values.astype(np.uint8) if values.dtype == bool else np.maximum(values, 0)


def _is_black_and_white(values: Labels) -> bool:
    _, counts = np.unique(values[values > 0], return_counts=True)
    is_soft = len(counts) > _FEW_LEVELS and counts[-1] > _MUCH_RARER * np.median(counts)
    return len(counts) == 1 or bool(is_soft and counts[-1] == counts.max())
