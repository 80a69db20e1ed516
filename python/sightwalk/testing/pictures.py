"""Hypothesis strategies for images, rich in the ties and sizes that break careless code."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.typing import DTypeLike, NDArray

Image = NDArray[Any]

DTYPES = ("u1", "f4", "f8", "u2", "i2", "i1", "u4", "i4", "u8", "i8", "f2", "?")
_VECTOR_SIDES = [lanes + offset for lanes in (8, 16, 32, 64) for offset in (-1, 0, 1, 2)]

# Whole-number reliefs, from a random generator and the row and column of each pixel.
_RELIEFS: dict[str, Callable[[np.random.Generator, Image, Image], Image]] = {
    "ties": lambda rng, y, x: rng.integers(0, rng.integers(1, 6), y.shape),
    "noise": lambda rng, y, x: rng.integers(0, 256, y.shape),
    "plateaus": lambda rng, y, x: rng.integers(0, 5, (y.max() + 1, x.max() + 1))[y // 3, x // 5],
    "ramp": lambda rng, y, x: (
        (rng.integers(-3, 4) * y + rng.integers(-3, 4) * x) // rng.integers(1, 4)
    ),
    "bowl": lambda rng, y, x: (
        (y - rng.integers(y.max() + 1)) ** 2 + (x - rng.integers(x.max() + 1)) ** 2
    ),
    "hills": lambda rng, y, x: rng.integers(-2, 3, y.shape).cumsum(0).cumsum(1),
    "spots": lambda rng, y, x: (rng.random(y.shape) < 0.04) * rng.integers(1, 200, y.shape),
}


def image_shapes(min_side: int = 1) -> st.SearchStrategy[tuple[int, int]]:
    """Generate small shapes, and thin ones whose long side is near a multiple of a SIMD width."""
    small = st.integers(min_side, min_side + 10)
    thin, wide = st.integers(min_side, min_side + 2), st.sampled_from(_VECTOR_SIDES)
    wide = wide.map(lambda side: max(side, min_side))
    return st.tuples(small, small) | st.tuples(thin, wide) | st.tuples(wide, thin)


@st.composite
def images(
    draw: st.DrawFn,
    dtypes: Sequence[DTypeLike] = DTYPES,
    shapes: st.SearchStrategy[tuple[int, int]] | None = None,
) -> Image:
    """Generate finite grey images: ties, plateaus, ramps, bowls, noise and extreme values.

    Parameters
    ----------
    dtypes : sequence of dtypes
        By default, all that sightwalk takes.
    shapes : strategy of (height, width), optional
        By default, `image_shapes()`.
    """
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    shape = draw(image_shapes() if shapes is None else shapes)
    if shape[0] * shape[1] <= 16 and draw(st.booleans()):
        return draw(arrays(dtype, shape, elements=_finite(dtype)))
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    relief = _RELIEFS[draw(st.sampled_from(list(_RELIEFS)))](rng, *np.indices(shape))
    if draw(st.booleans()):
        relief = -relief
    relief = relief + (rng.random(shape) < draw(st.sampled_from([0, 0.02]))) * rng.integers(-40, 40)
    relief -= relief.min()
    if draw(st.integers(0, 5)) == 5:
        palette = np.sort(draw(arrays(dtype, 5, elements=_finite(dtype), fill=st.nothing())))
        return np.asarray(palette[relief % 5])
    return draw(
        _as_floats(relief, dtype, rng) if dtype.kind == "f" else _as_integers(relief, dtype)
    )


@st.composite
def masks(draw: st.DrawFn, shape: tuple[int, int]) -> NDArray[np.bool_]:
    """Generate masks of this shape, from a few holes to hardly a pixel, speckled or in blocks."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    rows, cols = np.indices(shape) // draw(st.sampled_from([1, 4]))
    return np.asarray(rng.random(shape)[rows, cols] > draw(st.sampled_from([0.03, 0.2, 0.9])))


@st.composite
def masked_images(draw: st.DrawFn, pictures: st.SearchStrategy[Image] | None = None) -> Image:
    """Generate `pictures` (by default, `images()`) with holes: NaN, or masked entries."""
    image = draw(images() if pictures is None else pictures)
    outside = ~draw(masks(image.shape))
    if image.dtype.kind == "f" and draw(st.booleans()):
        return np.where(outside, np.nan, image)
    return np.ma.MaskedArray(image, outside)


def _finite(dtype: np.dtype[Any]) -> dict[str, bool] | None:
    return {"allow_nan": False, "allow_infinity": False} if dtype.kind == "f" else None


@st.composite
def _as_integers(draw: st.DrawFn, relief: Image, dtype: np.dtype[Any]) -> Image:
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    levels = (relief % min(most - least + 1, 2**62)).astype(object)
    room = (most - least) // max(levels.max(), 1)
    gain = draw(st.sampled_from([1, room, max(room >> draw(st.integers(0, 40)), 1)]))
    levels *= gain
    return np.asarray(levels + draw(st.sampled_from([least, most - levels.max()])), dtype)


@st.composite
def _as_floats(
    draw: st.DrawFn, relief: Image, dtype: np.dtype[Any], rng: np.random.Generator
) -> Image:
    limits = np.finfo(dtype)
    levels = relief - draw(st.sampled_from([0, int(relief.max()) // 2]))
    largest = float(limits.max) / 2 / max(int(relief.max()), 1)
    gain = draw(
        st.sampled_from([1 / 255, 1, 0.1, 1e-15, float(limits.smallest_subnormal), largest])
    )
    values = levels * min(gain, largest)
    # Nudges about the size of the margins put comparisons on the edge.
    nudge = draw(st.sampled_from([0, 0, float(limits.eps), 64 * float(limits.eps)]))
    return np.asarray(values * (1 + nudge * rng.integers(-2, 3, relief.shape)), dtype)
