"""The rivals that follow the outline as a curve: its chords, harmonics and curvature."""

import numpy as np

from sightwalk.features.base import Features
from sightwalk.features.outline_base import Points
from sightwalk.features.rivals.base import SAMPLES, Rival, even_path

_ARC_PERCENTS = np.arange(5, 90, 5)
# The first harmonic is the unit, and so is left out.
_HARMONICS = [harmonic for order in range(1, 11) for harmonic in (-order, order + 1)]
_CURVATURE_HARMONICS = 25
# The width of the Gaussian, as a share of the outline's length.
_SMOOTHING = 0.01


class SegmentFeatures(Rival):
    """The mean and sd of the chord over the outline's length, for arcs of 5%, 10%, ..., 85%.

    Examples
    --------
    >>> SegmentFeatures().transform([[(0, 0), (0, 1), (1, 1), (1, 0)]])[0, 18].round(3)
    np.float64(0.287)
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        path = even_path(points)
        ends = np.arange(SAMPLES) + _ARC_PERCENTS[:, None] * SAMPLES // 100
        chords = np.abs(path.take(ends, mode="wrap") - path)
        return np.column_stack([chords.mean(axis=1), chords.std(axis=1)]).ravel()

    def _feature_names(self) -> list[str]:
        return [f"chord_{name}_arc{arc}" for arc in _ARC_PERCENTS for name in ("mean", "sd")]


class FourierFeatures(Rival):
    """The magnitudes of the outline's 20 lowest harmonics (-1, 2, -2, ...), over the first's.

    Examples
    --------
    >>> FourierFeatures().transform([[(0, 0), (0, 1), (1, 1), (1, 0)]])[0, :6].round(3)
    array([0.   , 0.   , 0.   , 0.   , 0.111, 0.   ])
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        magnitudes: Features = np.abs(np.fft.fft(even_path(points)))
        return magnitudes[_HARMONICS] / float(magnitudes[1])

    def _feature_names(self) -> list[str]:
        return [f"harmonic{harmonic}" for harmonic in _HARMONICS]


class CurvatureFeatures(Rival):
    """The 25 lowest harmonics of the smoothed outline's curvature, over its total of 2π.

    Examples
    --------
    >>> CurvatureFeatures().transform([[(0, 0), (0, 1), (1, 1), (1, 0)]])[0, :4].round(1)
    array([0., 0., 0., 1.])
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        harmonics = np.fft.fftfreq(SAMPLES, 1 / SAMPLES)
        gaussian = np.exp(-2 * (np.pi * harmonics * _SMOOTHING) ** 2)
        smooth = np.fft.ifft(np.fft.fft(even_path(points)) * gaussian)
        steps = np.roll(smooth, -1) - smooth
        # The turn at each sample is its curvature times its step, and stays finite at a cusp.
        turns = np.angle(steps * np.roll(steps, 1).conj())
        return np.abs(np.fft.rfft(turns)[1 : _CURVATURE_HARMONICS + 1]) / (2 * np.pi)

    def _feature_names(self) -> list[str]:
        return [f"curvature_harmonic{order + 1}" for order in range(_CURVATURE_HARMONICS)]
