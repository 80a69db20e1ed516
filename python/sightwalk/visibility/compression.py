"""How much of an image's detail a visibility filter keeps as its cut-off falls."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk.visibility._input import Criterion
from sightwalk.visibility._planes import Region, grey_plane, interior
from sightwalk.visibility.filters import Measure, filter_image

# Away from borders every pixel has eight neighbours, so lower degrees need no grey level.
_LEAST_DEGREE = 8
_AROUND = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]


class Compression(NamedTuple):
    """A filter at one cut-off; the fields are those of `CompressionCurve`."""

    cutoff: int
    power: float
    saturated: float
    complexity: float


@dataclass(frozen=True)
class CompressionCurve:
    """A filter's compression at every cut-off, from the lowest that keeps two grey levels to 256.

    Attributes
    ----------
    cutoffs : (K,) int array
    power : (K,) array
        The filter compressing power FCP, 8 / log2(grey levels kept). For the degree filter it is
        the reduction factor RF, 8 / log2(cutoff - 8).
    saturated : (K,) array
        SP, the percentage of pixels at or above the cut-off.
    complexity : (K,) array
        The `image_complexity` IC of the cut filter.
    original_complexity : float
        That of the image itself, in its own grey levels.
    """

    cutoffs: NDArray[np.int64]
    power: NDArray[np.float64]
    saturated: NDArray[np.float64]
    complexity: NDArray[np.float64]
    original_complexity: float

    def at(self, cutoff: int) -> Compression:
        """Return the curve's values at one cut-off."""
        if cutoff not in self.cutoffs:
            raise ValueError(f"cutoff must be from {self.cutoffs[0]} to 256, got {cutoff!r}")
        index = int(cutoff - self.cutoffs[0])
        values = (self.power, self.saturated, self.complexity)
        return Compression(int(cutoff), *(float(value[index]) for value in values))

    def optimal(self, alpha: float = 0.05) -> Compression:
        """Return the lowest cut-off that loses at most `alpha` of the uncut filter's complexity.

        Its `power` is FCP^alpha.
        """
        if not 0 <= alpha <= 1:
            raise ValueError(f"alpha must be from 0 to 1, got {alpha!r}")
        return self.at(
            self.cutoffs[np.argmax(self.complexity >= (1 - alpha) * self.complexity[-1])]
        )


def image_complexity(image: ArrayLike, *, mask: ArrayLike | None = None) -> float:
    """Return IC, the mean Sobel gradient magnitude of the 3x3 windows wholly inside the mask.

    Parameters
    ----------
    image : (H, W) array
    mask : (H, W) bool array, optional
        True inside. A region with no whole window gives 0.

    Examples
    --------
    >>> image_complexity([[0, 1, 2]] * 3)
    8.0
    """
    pixels, inside = grey_plane(image, mask)
    around = _neighbours(pixels.astype(np.float64), inside)
    return float(np.hypot(*_sobel(around)).sum() / max(around.shape[1], 1))


def compression_curve(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    measure: Measure = "degree",
    mask: ArrayLike | None = None,
    n_jobs: int | None = -1,
) -> CompressionCurve:
    """Return how a filter compresses an image at every cut-off.

    Parameters
    ----------
    image : (H, W) array
    criterion, measure, mask, n_jobs
        As in `filter_image`.

    Examples
    --------
    >>> noise = np.random.default_rng(0).random((200, 200))
    >>> point = compression_curve(noise, "horizontal").at(24)
    >>> point.power, round(point.saturated)  # white noise: 100 (8/9)^16 = 15, less at borders
    (2.0, 14)
    """
    _, inside = grey_plane(image, mask)
    filtered = filter_image(image, criterion, measure=measure, mask=mask, n_jobs=n_jobs)
    unused = _LEAST_DEGREE if measure == "degree" else 0
    cutoffs = np.arange(unused + 2, 257)
    at_least = np.bincount(filtered[inside], minlength=257)[::-1].cumsum()[::-1]
    return CompressionCurve(
        cutoffs=cutoffs,
        power=8 / np.log2(cutoffs - unused),
        saturated=100 * at_least[cutoffs] / max(at_least[0], 1),
        complexity=_cut_complexities(_neighbours(filtered, inside), cutoffs),
        original_complexity=image_complexity(image, mask=mask),
    )


def _neighbours(pixels: NDArray[Any], inside: Region) -> NDArray[Any]:
    """Return the (8, N) neighbours of the N pixels whose window is wholly inside."""
    centres, width = np.flatnonzero(interior(inside, 1)), pixels.shape[1]
    flat = pixels.ravel()
    return np.array([flat[centres + row * width + column] for row, column in _AROUND])


def _sobel(around: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    a, b, c, d, e, f, g, h = around
    return (c - a) + 2 * (e - d) + (h - f), (f - a) + 2 * (g - b) + (h - c)


def _cut_complexities(around: NDArray[Any], cutoffs: NDArray[np.int64]) -> NDArray[np.float64]:
    """Measure again, at each cut-off, only the windows that it changes."""

    def magnitudes(windows: NDArray[np.int16]) -> NDArray[np.float32]:
        across, down = (part.astype(np.float32) for part in _sobel(windows))
        return np.sqrt(across * across + down * down)

    highest = around.max(axis=0)
    order = np.argsort(highest, kind="stable")
    around = around.take(order, axis=1).astype(np.int16)
    uncut = np.concatenate([[0], magnitudes(around).cumsum(dtype=np.float64)])
    totals = [
        uncut[first] + magnitudes(np.minimum(around[:, first:], cutoff - 1)).sum(dtype=np.float64)
        for cutoff, first in zip(
            cutoffs.tolist(), np.searchsorted(highest[order], cutoffs), strict=True
        )
    ]
    return np.asarray(np.array(totals) / max(len(order), 1))
