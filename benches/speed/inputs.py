"""The images and outlines that are timed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import data

import sightwalk as sw

Array = NDArray[Any]


def photograph(side: int = 512) -> Array:
    """A square of the grey astronaut; beyond its 512 pixels, of a mirrored tiling."""
    grey = data.astronaut()[..., 1]
    return np.pad(grey, (0, max(side - 512, 0)), mode="symmetric")[:side, :side].copy()


def relief(name: str, side: int = 512) -> Array:
    """A photograph, or one of the cases that are hard for a visibility algorithm."""
    rng = np.random.default_rng(0)
    y, x = np.indices((side, side)) / side
    reliefs: dict[str, Callable[[], Array]] = {
        "photograph": lambda: photograph(side),
        "noise": lambda: rng.integers(0, 256, x.shape, np.uint8),
        "constant": lambda: np.full(x.shape, 7, np.uint8),
        "ramp": lambda: np.indices(x.shape).sum(axis=0).astype(np.uint16),
        "gradient": lambda: (65535 * np.sin(0.9 * x + 0.6 * y)).astype(np.uint16),
        "bowl": lambda: (131000 * ((x - 0.5) ** 2 + (y - 0.5) ** 2)).astype(np.uint16),
        "spots": lambda: ndimage.grey_dilation((rng.random(x.shape) < 1e-4) * np.uint8(255), 5),
    }
    return reliefs[name]()


def crops(count: int = 10_000, side: int = 32) -> list[Array]:
    picture = photograph()
    corners = np.random.default_rng(0).integers(0, 512 - side, (count, 2))
    return [picture[y : y + side, x : x + side].copy() for y, x in corners]


def masked_photograph() -> Array:
    blobs = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(512, 512)), 12)
    return np.ma.MaskedArray(photograph(), blobs < np.quantile(blobs, 0.3))


# Each is a list of images, and differs from the first in one way.
IMAGES: dict[str, Callable[[], list[Array]]] = {
    "uint8": lambda: [photograph()],
    "uint16": lambda: [photograph() * np.uint16(257)],
    "float32": lambda: [photograph() / np.float32(255)],
    "float64": lambda: [photograph() / 255],
    "colour": lambda: [data.astronaut()],
    "masked": lambda: [masked_photograph()],
    "32 px": crops,
    "128 px": lambda: [photograph()[64:192, 160:288].copy()],
    "4096 px": lambda: [photograph(4096)],
    **{
        name: lambda name=name: [relief(name)]
        for name in ("noise", "constant", "ramp", "gradient", "bowl", "spots")
    },
}


def traced(count: int) -> Array:
    """About `count` pixels of a lobed outline."""
    angle = np.linspace(0, 2 * np.pi, 8 * count)
    radius = 1 + 0.3 * np.cos(3 * angle) + 0.12 * np.sin(7 * angle + 1)
    curve = radius[:, None] * np.column_stack([np.cos(angle), 0.7 * np.sin(angle)])
    length = np.abs(np.diff(curve, axis=0)).sum()
    return np.unique(np.rint(curve * count / length).astype(np.int64), axis=0)


def scattered(count: int) -> Array:
    return np.random.default_rng(0).integers(0, 40 * int(count**0.5), (count, 2))


OUTLINES: dict[str, Callable[[], list[Array]]] = {
    "100": lambda: [traced(100)],
    "1,000": lambda: [traced(1000)],
    "5,000": lambda: [traced(5000)],
    "20,000": lambda: [traced(20_000)],
    "1,000 float": lambda: [traced(1000) * 0.1 + 3.7],
    "20,000 float": lambda: [traced(20_000) * 0.1 + 3.7],
    "1,000 scattered": lambda: [scattered(1000)],
    "20,000 scattered": lambda: [scattered(20_000)],
    "200 outlines": lambda: [traced(count) for count in range(300, 700, 2)],
}


def first_files(folder: Path, *patterns: str) -> list[Array]:
    """The first file that matches each pattern, in grey."""
    images = [sw.read_image(min(folder.glob(pattern))) for pattern in patterns]
    weights = [0.299, 0.587, 0.114]
    return [
        np.rint(image @ weights).astype(np.uint8) if image.ndim == 3 else image for image in images
    ]
