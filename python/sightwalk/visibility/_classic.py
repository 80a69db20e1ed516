"""The two classic texture methods that visibility graphs are compared with, on a region."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern

from sightwalk.visibility._planes import Region, interior, stretched

ANGLES = (0, 45, 90, 135)


def binary_patterns(
    pixels: NDArray[Any], inside: Region, points: int, radius: float, method: str
) -> tuple[NDArray[np.intp], Region]:
    """Return each pixel's LBP code, and where the code's circle lies wholly in the region."""
    if pixels.dtype.kind == "f":
        # scikit-image warns against floats.
        pixels = np.rint(stretched(pixels, inside) * (255 << 24)).astype(np.int64)
    codes = local_binary_pattern(pixels, points, radius, method)
    return codes.astype(np.intp), interior(inside, math.ceil(radius))


def haralick(
    grey: NDArray[np.uint8],
    inside: Region,
    levels: int,
    distances: Sequence[int],
    properties: Sequence[str],
) -> NDArray[np.float64]:
    """Return the (properties, distances, angles) statistics of the grey-level co-occurrences."""
    # Pixels outside get a level of their own, whose pairs are then dropped.
    marked = np.where(inside, grey, np.uint16(levels))
    counts = graycomatrix(marked, distances, np.radians(ANGLES), levels + 1, symmetric=True)
    return np.array([graycoprops(counts[:-1, :-1], name) for name in properties])
