"""The classic texture features that the visibility ones are compared with, on scikit-image."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sightwalk._options import one_of, whole_number
from sightwalk.features.base import Features, map_items
from sightwalk.features.image_base import Image, ImageFeatures, by_channel
from sightwalk.visibility._classic import ANGLES, binary_patterns, haralick
from sightwalk.visibility._planes import Region, grey_plane, stretched

_PROPERTIES = ("contrast", "dissimilarity", "homogeneity", "energy", "correlation", "entropy")
_FARTHEST = 1000


class _ChannelFeatures(ImageFeatures):
    """An extractor that describes each channel on its own, in Python."""

    @abstractmethod
    def _channel_names(self) -> list[str]:
        """Check the options and name one channel's features."""

    @abstractmethod
    def _describe_channel(self, pixels: NDArray[Any], inside: Region, size: int) -> Features:
        """Return one channel's `size` features."""

    def _names_for(self, n_channels: int) -> list[str]:
        return by_channel(self._channel_names(), n_channels)

    def _describe(self, images: Sequence[Image]) -> Features:
        size = len(self._channel_names())

        def row(image: Image) -> Features:
            channels = [image] if image.ndim == 2 else np.moveaxis(image, 2, 0)
            return np.hstack([self._describe_channel(*grey_plane(c, None), size) for c in channels])

        return np.array(map_items(row, images, self.n_jobs))


class LBPFeatures(_ChannelFeatures):
    """Square roots of the shares of each channel's local binary patterns.

    A pattern counts only where its whole circle lies in the image and its mask.

    Parameters
    ----------
    points : int
        Neighbours on the circle: at most 12 for the "default" method, else 32.
    radius : int
        The circle's radius in pixels.
    method : {"default", "uniform", "nri_uniform"}
        As in `skimage.feature.local_binary_pattern`; "uniform" is free of orientation.
    n_jobs : int
        Threads; -1 is all cores.

    Examples
    --------
    >>> LBPFeatures(method="uniform").transform([np.eye(8, dtype=int)]).shape
    (1, 10)
    """

    def __init__(
        self,
        points: int = 8,
        radius: int = 1,
        *,
        method: Literal["default", "uniform", "nri_uniform"] = "default",
        n_jobs: int | None = -1,
    ) -> None:
        self.points = points
        self.radius = radius
        self.method = method
        self.n_jobs = n_jobs

    def _channel_names(self) -> list[str]:
        whole_number("radius", self.radius, 1, _FARTHEST)
        points = whole_number("points", self.points, 2, 12 if self.method == "default" else 32)
        sizes = {
            "default": 2**points,
            "uniform": points + 2,
            "nri_uniform": points * (points - 1) + 3,
        }
        return [f"lbp_{code}" for code in range(sizes[one_of("method", self.method, sizes)])]

    def _describe_channel(self, pixels: NDArray[Any], inside: Region, size: int) -> Features:
        codes, whole = binary_patterns(pixels, inside, self.points, self.radius, self.method)
        counts = np.bincount(codes[whole], minlength=size)
        return np.asarray(np.sqrt(counts / max(counts.sum(), 1)))


class GLCMFeatures(_ChannelFeatures):
    """Haralick's statistics of each channel's grey-level co-occurrences, in four directions.

    The statistics are contrast, dissimilarity, homogeneity, energy, correlation and entropy.
    A pair of pixels counts only if both are inside the mask.

    Parameters
    ----------
    distances : sequence of int
        How far apart the pixels of a pair lie.
    levels : int
        Grey levels, up to 256, that divide the range from a channel's least value to its greatest.
    n_jobs : int
        Threads; -1 is all cores.

    Examples
    --------
    >>> GLCMFeatures(distances=[1]).transform([np.eye(8)]).shape
    (1, 24)
    """

    def __init__(
        self, distances: Sequence[int] = (1, 2), *, levels: int = 32, n_jobs: int | None = -1
    ) -> None:
        self.distances = distances
        self.levels = levels
        self.n_jobs = n_jobs

    def _channel_names(self) -> list[str]:
        whole_number("levels", self.levels, 2, 256)
        listed = list(self.distances) if isinstance(self.distances, Iterable) else []
        distances = [whole_number("a distance", distance, 1, _FARTHEST) for distance in listed]
        if not distances or len(set(distances)) < len(distances):
            raise ValueError(
                f"distances must be a sequence of distinct numbers, got {self.distances}"
            )
        return [
            f"{name}_d{d}_a{angle}" for name in _PROPERTIES for d in distances for angle in ANGLES
        ]

    def _describe_channel(self, pixels: NDArray[Any], inside: Region, size: int) -> Features:
        # The nudge keeps rounding from moving a value that lies on the edge between two levels.
        grey = np.minimum(stretched(pixels, inside) * self.levels + 1e-4, self.levels - 1)
        return haralick(
            grey.astype(np.uint8), inside, self.levels, self.distances, _PROPERTIES
        ).ravel()
