"""What the rivals share: they describe one outline at a time, most of them as an ordered path."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from sightwalk import _core
from sightwalk.contour.points import encode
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
    corners = _core.contour_boundary(encode(points), restored=False).view(np.complex128)
    path = np.append(corners, corners[0])
    along = np.append(0, np.abs(np.diff(path)).cumsum())
    samples = np.interp(np.arange(SAMPLES) / SAMPLES, along / along[-1], path / along[-1])
    return np.asarray(samples - samples.mean())
