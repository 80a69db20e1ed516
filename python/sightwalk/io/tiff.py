"""TIFF files, with what ImageJ, OME and GeoTIFF add to them."""

import math
from typing import Any, BinaryIO

import numpy as np
import PIL.Image
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from sightwalk.io import pixels
from sightwalk.io.npy import MOST_PLAIN_CHANNELS
from sightwalk.io.pages import Pages
from sightwalk.io.pixels import Image

# tifffile's letters for axes that do not say what a page is.
_UNKNOWN_AXES = set("QIYX")
_DISPLAY_ONLY_PALETTE = ("imagej", "ome")


def tiff_pages(file: BinaryIO, indices: bool) -> Pages:
    tiff = tifffile.TiffFile(file)
    _check_chain(tiff)
    # Thumbnails and transparency masks are pages too, but not pictures.
    full = [s for s in tiff.series if not (s.keyframe.is_reduced or s.keyframe.is_mask)]
    all_series = full or tiff.series[:1]
    if len(all_series) == 1 and _is_saved_array(only := all_series[0]):
        height, width, channels = only.shape
        return Pages([(height, width, channels)], lambda _: only.asarray())

    places: list[tuple[Any, int]] = []
    pictures: list[list[int]] = []
    declared = len(all_series) == 1 or tiff.is_ome
    for series in all_series:
        axes = _page_axes(series)
        numbers = np.arange(math.prod(length for _, length in axes))
        letters = [letter for letter, _ in axes]
        grouped = numbers[:, None]
        if "C" in letters:
            grid = numbers.reshape([length for _, length in axes])
            grouped = np.moveaxis(grid, letters.index("C"), -1).reshape(-1, dict(axes)["C"])
        pictures += (len(places) + grouped).tolist()
        places += [(series, index) for index in range(len(numbers))]
        declared &= _UNKNOWN_AXES.isdisjoint(letters)

    def decode(page: int) -> Image:
        series, index = places[page]
        return _picture(_samples(series, index), series, indices)

    shapes = [_shape(series.keyframe) for series, _ in places]
    return Pages(shapes, decode, pictures if declared else None)


def _page_axes(series: Any) -> list[tuple[str, int]]:
    """Return the letter and length of the axes that run over pages, and not within one."""
    count = series.size // max(series.keyframe.size, 1)
    if not 0 < count <= series.parent.filehandle.size:
        raise ValueError(f"the file is damaged: its header promises {count} pages")
    axes = [axis for axis in zip(series.axes, series.shape, strict=True) if axis[1] > 1]
    while math.prod(length for _, length in axes) > count:
        axes.pop()
    return axes


def _check_chain(tiff: Any) -> None:
    """tifffile only logs a chain of pages that breaks off, and goes on with those before."""
    count = len(tiff.pages)
    if count:
        tiff.filehandle.seek(tiff.pages.next_page_offset)
    if not count or any(tiff.filehandle.read(tiff.tiff.offsetsize)):
        raise ValueError(f"the file is truncated or damaged after {count} page(s)")
    promised = (tiff.imagej_metadata or {}).get("images", 1)
    if tiff.is_imagej and tiff.series[0].kind == "generic" and promised > count:
        raise ValueError(f"the file is truncated or damaged: it should have {promised} pages")


def _is_saved_array(series: Any) -> bool:
    """Whether this is an (H, W, C) array, which tifffile writes by default as H narrow pages."""
    if series.kind != "shaped" or series.keyframe.axes != "YX" or len(series.shape) != 3:
        return False
    *sides, last = series.shape
    looks_it = series.axes == "QYX" and last <= MOST_PLAIN_CHANNELS and last < min(sides)
    return bool(last > 1 and (looks_it or series.axes in ("YXC", "YXS")))


def _shape(page: Any) -> tuple[int, int, int]:
    if page.imagedepth > 1:
        raise ValueError("volumetric tiles are not supported; save the slices as pages")
    return page.imagelength, page.imagewidth, page.samplesperpixel


def _samples(series: Any, index: int) -> Image:
    """Return one page's values as (H, W, S)."""
    key = series.keyframe
    if series.is_truncated:
        # Past 4 GB, ImageJ writes one header and then all the pixels.
        tiff = series.parent
        offset = series.dataoffset + index * key.nbytes
        values = tiff.filehandle.read_array(tiff.byteorder + key.dtype.char, key.size, offset)
    else:
        page = series[index]
        if page is None:
            raise ValueError(f"page {index + 1} is missing")
        end = max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=False)))
        if end > (size := page.parent.filehandle.size):
            raise ValueError(f"the file is truncated: it has {size:,} of {end:,} bytes")
        values = page.asarray(maxworkers=1)
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{values.dtype} values are not an image")
    planes, _, height, width, _ = key.shaped
    planar: Image = values.reshape(planes, height, width, -1)
    return np.moveaxis(planar, 0, 2).reshape(height, width, -1)


def _picture(image: Image, series: Any, indices: bool) -> Image:
    page = series.keyframe
    alpha = _alpha_channel(image, page)
    if alpha is not None:
        transparent, image = image[..., alpha] == 0, np.delete(image, alpha, axis=2)
    image = pixels.without_lone_channel(image)

    if page.photometric == PHOTOMETRIC.MINISWHITE and (image.dtype == bool or not indices):
        image = _inverted(image, page.bitspersample)
    elif page.photometric == PHOTOMETRIC.SEPARATED and image.shape[2:] == (4,):
        image = pixels.inks_as_rgb(image)
    elif page.photometric == PHOTOMETRIC.YCBCR and "JPEG" not in page.compression.name:
        image = np.array(
            PIL.Image.frombytes("YCbCr", image.shape[1::-1], image.tobytes()).convert("RGB")
        )
    elif page.photometric == PHOTOMETRIC.PALETTE and not (
        indices or series.kind in _DISPLAY_ONLY_PALETTE
    ):
        image = pixels.palette_colours(image, _palette(page.colormap.T))

    if "GDAL_NODATA" in page.tags:
        no_data = image == _no_data_value(page.tags["GDAL_NODATA"].value, image.dtype)
        # In a colour picture, pure red is data although its green is 0.
        is_rgb = page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
        image = pixels.masked(image, no_data.all(axis=2) if is_rgb else no_data)
    if alpha is not None:
        image = pixels.masked(image, transparent)
    return pixels.upright(image, page.tags.valueof("Orientation"))


def _alpha_channel(image: Image, page: Any) -> int | None:
    first_extra = image.shape[2] - len(page.extrasamples)
    for channel, meaning in enumerate(page.extrasamples, first_extra):
        if channel > 0 and meaning != EXTRASAMPLE.UNSPECIFIED:
            return channel
    # Editors leave an opaque alpha channel unlabelled; a real band is not saturated throughout.
    lone_extra = len(page.extrasamples) == 1 and first_extra > 0 and image.dtype.kind == "u"
    return first_extra if lone_extra and image[..., -1].min() == 2**page.bitspersample - 1 else None


def _no_data_value(text: str, dtype: np.dtype[Any]) -> float:
    value = float(text.replace(",", "."))
    # GIS programs name the lowest float64 where they mean the lowest value of the file's type.
    return max(value, float(np.finfo(dtype).min)) if dtype.kind == "f" else value


def _inverted(image: Image, bits: int) -> Image:
    if image.dtype.kind == "u":
        return np.array(2**bits - 1 - image, image.dtype)
    return -image if image.dtype.kind == "f" else ~image


def _palette(colours: Image) -> Image:
    """TIFF stores every palette in 16 bits; return one that came from 8 bits as it was."""
    high, low = np.divmod(colours, 256)
    if not high.any():
        return low.astype(np.uint8)
    return high.astype(np.uint8) if (low == high).all() or not low.any() else colours
