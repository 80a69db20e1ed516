"""Image files, read at their own depth and with their own values."""

from collections.abc import Iterator
from io import BufferedReader
from typing import cast

from sightwalk._options import one_of
from sightwalk.io.errors import FileContentError, StrPath, reading
from sightwalk.io.pages import PAGE_ROLES, PageRole, Pages, stacked
from sightwalk.io.pixels import Image
from sightwalk.io.png import png_pages

IMAGE_SUFFIXES = frozenset(
    ".bmp .btf .gif .jfif .jpe .jpeg .jpg .npy .pbm .pgm .png .pnm .ppm .tif .tiff .webp".split()  # noqa: SIM905
)
# Enough to hold the chunks that come before the pixels of a PNG.
_HEAD_BYTES = 1 << 16


def read_image(path: StrPath, pages: PageRole | None = None) -> Image:
    """Read a PNG, TIFF, JPEG, BMP, GIF, WebP, PGM or .npy file without changing its values.

    The picture is the one a viewer shows: palettes and CMYK become colours, min-is-white is
    inverted, and EXIF orientation is applied. Alpha is never a channel.

    Parameters
    ----------
    path : str or path
        The file. Its format is told from its content.
    pages : {"channels", "samples"}, optional
        What the pages of a multi-page file are. "channels" is not needed where the file's
        metadata says so.

    Returns
    -------
    (H, W) or (H, W, C) array
        In the file's own type: bool for 1 bit. It is a `numpy.ma` array if some pixels are
        transparent or hold a GeoTIFF's no-data value. With ``pages="samples"`` it has a leading
        axis over the samples.

    Raises
    ------
    ValueError
        If the file is damaged, over `MAX_PIXELS`, or has pages whose role must be chosen.
    """
    images = []
    for number, image in read_pictures(path, pages):
        if number is not None and pages is None:
            cause = "the file holds several pictures; pass pages='samples' or pages='channels'"
            raise FileContentError(str(path), cause)
        images.append(image)
    if pages != "samples":
        return images[0]
    if len(shapes := {image.shape for image in images}) > 1:
        cause = f"the pictures differ in shape, {sorted(shapes)}; use read_pictures"
        raise FileContentError(str(path), cause)
    return stacked([image[None] for image in images], axis=0)


def read_pictures(
    path: StrPath, pages: PageRole | None = None, *, indices: bool = False
) -> Iterator[tuple[int | None, Image]]:
    """Yield the pictures of a file one at a time, so that a long stack need not fit in memory.

    Parameters
    ----------
    path, pages
        As for `read_image`.
    indices : bool
        Give a palette file's indices, as a label image needs, and not its colours.

    Yields
    ------
    number : int or None
        Counts from 1, and is None for a file's only picture.
    image : (H, W) or (H, W, C) array
    """
    if pages is not None:
        one_of("pages", pages, PAGE_ROLES)
    with open(path, "rb", _HEAD_BYTES) as file, reading(path):  # noqa: PTH123 (quicker)
        opened = _open(cast(BufferedReader, file), pages, indices)
        pictures = opened.pictures(pages)
        for number, picture in enumerate(pictures, 1):
            yield (number if len(pictures) > 1 else None), opened.picture(picture)


def _open(file: BufferedReader, role: PageRole | None, indices: bool) -> Pages:
    """Read the headers. Each format's libraries load on first use."""
    head = file.peek()
    if not head:
        raise ValueError("the file is empty")
    if head.startswith(b"\x89PNG") and (opened := png_pages(file, head)):
        return opened
    if head.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")):
        from sightwalk.io.tiff import tiff_pages

        return tiff_pages(file, indices)
    if head.startswith(b"\x93NUMPY"):
        from sightwalk.io.npy import npy_pages

        return npy_pages(file, role)
    from sightwalk.io.bitmaps import bitmap_pages

    return bitmap_pages(file, head, indices)
