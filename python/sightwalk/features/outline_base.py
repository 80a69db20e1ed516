"""The base of the extractors that describe outlines: point arrays, pictures or files."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightwalk.contour import outline
from sightwalk.contour.points import as_points
from sightwalk.features.base import Extractor, Features, as_items, is_path, map_items

Points = NDArray[Any]


class OutlineFeatures(Extractor):
    """An extractor whose items are (N, 2) or (N, 1, 2) points, images or paths of images.

    Images are traced by `sightwalk.contour.outline`.
    """

    takes = "outline"

    @abstractmethod
    def _describe(self, outlines: list[Points]) -> Features:
        """Return one row for each (N, 2) array of points."""

    def extract(self, X: Any) -> tuple[Features, list[str]]:
        """Return the (n, F) features of a batch and their F names, changing nothing."""
        items = as_items(X)
        # Checking points is too quick to be worth threads.
        n_jobs = (
            1 if all(isinstance(x, np.ndarray) and _is_points(x) for x in items) else self.n_jobs
        )
        return self._describe(map_items(_as_outline, items, n_jobs)), self._feature_names()


def _is_points(item: Any) -> bool:
    """Whether the item is meant as points. (N, 3) is too: it must be refused, not traced."""
    if is_path(item):
        return False
    shape = np.shape(item)
    return len(shape) < 2 or shape[1] <= 3


def _as_outline(item: Any) -> Points:
    if is_path(item):
        from sightwalk.io import read_image  # The codecs are slow to import.

        return outline(read_image(item))
    return as_points(item) if _is_points(item) else outline(item)
