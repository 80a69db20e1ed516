"""Grey and colour PNG by libpng. Pillow would cut 16-bit colour to 8 bits, and is slower."""

import io
import struct
from typing import BinaryIO

import imagecodecs

from sightwalk.io import pixels
from sightwalk.io.pages import Pages
from sightwalk.io.pixels import Image

# Signature, IHDR's length and name; width, height, bit depth, colour type.
_HEADER = struct.Struct(">16xIIBB")
_CHANNELS_OF_COLOUR_TYPE = {0: 1, 2: 3, 4: 2, 6: 4}


def png_pages(file: BinaryIO, head: bytes) -> Pages | None:
    """Return None for a palette, under 8 bits or an animation, which Pillow reads better."""
    width, height, depth, colour_type = _HEADER.unpack_from(head)
    animated = b"acTL" in head.partition(b"IDAT")[0]
    if animated and depth > 8:
        raise ValueError("a 16-bit animated PNG is not supported; save it as a TIFF stack")
    if animated or depth < 8 or colour_type not in _CHANNELS_OF_COLOUR_TYPE:
        return None
    shape = height, width, _CHANNELS_OF_COLOUR_TYPE[colour_type]
    return Pages([shape], lambda _: _decode(file.read()))


def _decode(data: bytes) -> Image:
    if data.rfind(b"IEND") < 0:
        raise ValueError("the file is truncated: the end of the PNG is missing")
    image: Image = imagecodecs.png_decode(data)
    if image.shape[2:] in ((2,), (4,)):
        image = pixels.alpha_as_mask(image)
    if b"eXIf" not in data:
        return image
    from PIL.PngImagePlugin import PngImageFile

    return pixels.upright(image, pixels.exif_orientation(PngImageFile(io.BytesIO(data))))
