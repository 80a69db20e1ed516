"""Turns a user's image, mask and criterion into what the extension takes."""

from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk._options import one_of, whole_number

Criterion: TypeAlias = Literal["natural", "horizontal"]
Arrays: TypeAlias = tuple[NDArray[Any], NDArray[np.uint8] | None]
Scalar = TypeVar("Scalar", bound=np.generic)

_READY = frozenset(np.dtype(code) for code in "bBhHiIlLqQfd")


def is_natural(criterion: str) -> bool:
    return one_of("criterion", criterion, ("natural", "horizontal")) == "natural"


def prepare(image: ArrayLike, mask: ArrayLike | None, channel_axis: int | None) -> Arrays:
    """Return the pixels, channels last, and a mask that is not 0 inside."""
    pixels = np.asarray(image)
    if pixels.ndim != (2 if channel_axis is None else 3) or pixels.size == 0:
        raise ValueError(_wrong_shape(pixels.shape, channel_axis))
    if pixels.dtype not in _READY or not pixels.flags.aligned:
        pixels = _converted(pixels)
    # Testing the type first spares plain arrays the import of numpy.ma.
    inside = None
    if type(image) is not np.ndarray and isinstance(image, np.ma.MaskedArray):
        inside = ~np.ma.getmaskarray(image)
    if channel_axis is not None:
        axis = whole_number("channel_axis", channel_axis, -3, 2) % 3
        if axis != 2:
            pixels = np.moveaxis(pixels, axis, 2)
            inside = None if inside is None else np.moveaxis(inside, axis, 2)
    if mask is not None:
        region = _region(mask, np.shape(image), channel_axis)
        inside = region if inside is None else inside & region
    return pixels, None if inside is None else inside.view(np.uint8)


def is_ready(pixels: NDArray[Any], least_side: int) -> bool:
    """Return whether the extension can take an (H, W) or (H, W, C) array as it is."""
    shape = pixels.shape
    return (
        1 < len(shape) < 4
        and shape[0] >= least_side <= shape[1]
        and shape[-1] > 0
        and pixels.dtype in _READY
        and pixels.flags.aligned
    )


def nodes(arrays: Arrays) -> NDArray[np.bool_]:
    """Return which pixels are nodes, in the shape of the prepared pixels."""
    pixels, inside = arrays
    found = ~np.isnan(pixels) if pixels.dtype.kind == "f" else np.ones(pixels.shape, bool)
    return found if inside is None else found & (inside != 0)


def shaped(flat: NDArray[Scalar], arrays: Arrays, *shape: int) -> NDArray[Scalar]:
    """Give the extension's result its shape, after a channel axis if the image has one."""
    return flat.reshape(arrays[0].shape[2:] + shape)


def as_map(flat: NDArray[Scalar], arrays: Arrays) -> NDArray[Scalar]:
    return shaped(flat, arrays, *arrays[0].shape[:2])


def require_window(arrays: Arrays, order: int) -> None:
    height, width = arrays[0].shape[:2]
    if height < order or width < order:
        raise ValueError(
            f"patches need an image of at least {order} x {order} pixels, got {height} x {width}"
        )


def _wrong_shape(shape: tuple[int, ...], channel_axis: int | None) -> str:
    if 0 in shape:
        return f"image is empty: its shape is {shape}"
    if channel_axis is not None:
        return f"an image with channels must have 3 axes, got shape {shape}"
    hint = "; say which holds the channels with channel_axis" if len(shape) == 3 else ""
    return f"image must have 2 axes, got shape {shape}{hint}"


def _converted(pixels: NDArray[Any]) -> NDArray[Any]:
    dtype = pixels.dtype
    if dtype.kind == "b":
        return pixels.astype(np.uint8)
    if dtype.kind not in "iuf" or dtype.itemsize > 8:
        raise TypeError(f"image must hold bools, integers or floats up to 64 bits, got {dtype}")
    if dtype.kind == "f" and dtype.itemsize == 2:
        # Every float16 is a whole multiple of 2**-24, and whole numbers get no margin.
        with np.errstate(invalid="ignore"):
            return np.asarray(np.multiply(pixels, 2.0**24, dtype=np.float64))
    return pixels.astype(dtype.newbyteorder("="))


def _region(mask: ArrayLike, shape: tuple[int, ...], channel_axis: int | None) -> NDArray[np.bool_]:
    region = np.asarray(mask)
    if region.dtype.kind not in "biuf":
        raise TypeError(f"mask must hold bools or numbers, got {region.dtype}")
    # NaN and masked entries are outside, as they are in an image.
    region = np.abs(region) > 0 if region.dtype.kind == "f" else region.astype(bool, copy=False)
    if type(mask) is not np.ndarray:
        region = region & ~np.ma.getmaskarray(np.asanyarray(mask))
    if region.shape == shape:
        return region if channel_axis is None else np.moveaxis(region, channel_axis, 2)
    if channel_axis is not None and region.shape == tuple(np.delete(shape, channel_axis)):
        return region[:, :, np.newaxis]
    raise ValueError(f"mask has shape {region.shape}, but the image has {shape}")
