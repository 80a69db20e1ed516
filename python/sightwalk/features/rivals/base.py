"""What the rivals share: they describe one outline at a time, most of them as an ordered path."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from sightwalk.contour import boundary
from sightwalk.features.base import Features, map_items
from sightwalk.features.outline_base import OutlineFeatures, Points

SAMPLES = 1000


class Rival(OutlineFeatures):
    """A shape descriptor with fixed settings, whose items are points, images or paths.

    Parameters
    ----------
    n_jobs : int
        The number of threads; -1 is all cores.
    """

    def __init__(self, n_jobs: int | None = -1) -> None:
        self.n_jobs = n_jobs

    @abstractmethod
    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        """Return the (F,) features of one outline."""

    def _describe(self, outlines: list[Points]) -> Features:
        within = self.n_jobs if len(outlines) == 1 else 1
        return np.array(map_items(lambda x: self._describe_one(x, within), outlines, self.n_jobs))


def even_path(points: Points) -> NDArray[np.complex128]:
    """Return the boundary, scaled to length 1, as evenly spaced complex numbers about zero."""
    corners = boundary(points) / 2
    corners -= corners[0]
    corners /= np.abs(corners).max() or 1
    path = np.append(corners @ [1, 1j], 0)
    along = np.append(0, np.abs(np.diff(path)).cumsum())
    if along[-1] == 0:
        raise ValueError(f"points must differ by more than rounding, got all near {points[0]}")
    samples = np.interp(np.arange(SAMPLES) / SAMPLES, along / along[-1], path / along[-1])
    return np.asarray(samples - samples.mean())
