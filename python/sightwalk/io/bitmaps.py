"""JPEG, BMP, GIF, WebP, PGM and some PNG. Pillow reads them, unless it would alter values."""

import importlib
import re
from typing import Any, BinaryIO

import numpy as np

from sightwalk.io import pixels
from sightwalk.io.pages import Pages
from sightwalk.io.pixels import Image

_PLUGINS = {
    rb"\x89PNG": "Png",
    rb"\xff\xd8\xff": "Jpeg",
    rb"BM": "Bmp",
    rb"GIF8": "Gif",
    rb"RIFF": "WebP",
    rb"P[1-6]\s": "Ppm",
}


def bitmap_pages(file: BinaryIO, head: bytes, indices: bool) -> Pages:
    plugin = next((name for magic, name in _PLUGINS.items() if re.match(magic, head)), None)
    if plugin is None:
        raise ValueError("not a PNG, TIFF, JPEG, BMP, GIF, WebP, PGM or .npy image")
    # Image.open would apply Pillow's own limit on pixels, which is global and lower than ours.
    opened = getattr(importlib.import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")(
        file
    )
    count = getattr(opened, "n_frames", 1)

    def decode(page: int) -> Image:
        if plugin == "Ppm" and opened.mode != "1":
            return _netpbm_values(opened, file)
        opened.seek(page)
        image = pixels.upright(_pillow_values(opened, indices), pixels.exif_orientation(opened))
        # Pillow gives the later frames of a grey animation as RGB.
        return pixels.as_grey_if_equal(image) if count > 1 else image

    return Pages([(opened.height, opened.width, len(opened.getbands()))] * count, decode)


def _pillow_values(opened: Any, indices: bool) -> Image:
    values = np.array(opened)
    if opened.mode in ("LA", "RGBA"):
        return pixels.alpha_as_mask(values)
    if opened.mode == "CMYK":
        return pixels.inks_as_rgb(values)
    image = values
    if opened.mode == "P" and not indices:
        image = pixels.palette_colours(values, np.uint8(opened.getpalette()).reshape(-1, 3))
    transparency = opened.info.get("transparency")
    if transparency is None:
        return image
    if isinstance(transparency, bytes):
        transparency = np.flatnonzero(np.frombuffer(transparency, np.uint8) == 0)
    elif opened.mode == "1":
        transparency = bool(transparency)
    return pixels.masked(image, np.isin(values, transparency))


def _netpbm_values(opened: Any, file: BinaryIO) -> Image:
    """Pillow would stretch 12-bit values over 16 bits, and cut 16-bit colour to 8."""
    decoder, _, offset, arguments = opened.tile[0]
    deep = opened.mode == "I" or (decoder != "raw" and arguments[1] > 255)
    dtype = np.dtype(np.uint16 if deep else np.uint8)
    shape = (opened.height, opened.width, len(opened.getbands()))
    count = shape[0] * shape[1] * shape[2]
    file.seek(offset)
    if decoder == "ppm_plain":
        values = np.array(re.sub(rb"#.*", b"", file.read()).split()[:count]).astype(dtype)
    else:
        values = np.fromfile(file, dtype.newbyteorder(">"), count).astype(dtype)
    if values.size < count:
        raise ValueError(f"the file is truncated: it has {values.size:,} of {count:,} values")
    return pixels.without_lone_channel(values.reshape(shape))
