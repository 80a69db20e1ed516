"""The rivals that measure areas: of the filled shape, and of the dilated outline."""

from math import comb

import numpy as np
from scipy import ndimage

from sightwalk.features.base import Features
from sightwalk.features.outline_base import Points
from sightwalk.features.rivals.base import Rival, even_path

_HIGHEST_ORDER = 7
_MOMENTS = [(n, m) for n in range(_HIGHEST_ORDER + 1) for m in range(n % 2, n + 1, 2)]
_LEAST_AREA = 1e-9

# The outline is drawn at this radius in pixels, and dilated by up to as much.
_RADIUS = 64
_RADII = np.geomspace(2, _RADIUS, 100)
_KEPT_RADII = slice(2, None, 4)
_SMOOTHING_SAMPLES = 4


def _radial_integrals() -> Features:
    """Row (n, m) holds the coefficients of the integral of r R_nm(r), divided by r²."""
    table = np.zeros((len(_MOMENTS), _HIGHEST_ORDER + 1))
    for row, (n, m) in zip(table, _MOMENTS, strict=True):
        for k in range((n - m) // 2 + 1):
            power = n - 2 * k
            row[power] = (-1) ** k * comb(n - k, k) * comb(power, (n - m) // 2 - k) / (power + 2)
    return table


_RADIAL_INTEGRALS = _radial_integrals()


class ZernikeFeatures(Rival):
    """The magnitudes of the filled shape's 20 Zernike moments up to order 7.

    The unit disc is centred on the shape's centroid and reaches its farthest point. Green's
    theorem turns each moment into a sum along the outline, so no picture is drawn.

    Examples
    --------
    >>> ZernikeFeatures().transform([[(0, 0), (0, 1), (1, 1), (1, 0)]])[0, :3].round(2)
    array([0.64, 0.  , 0.64])
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        path = even_path(points)
        following = np.roll(path, -1)
        swept = (path.conj() * following).imag
        if swept.sum() > _LEAST_AREA:
            path = path - swept @ (path + following) / (3 * swept.sum())
        path /= np.abs(path).max()
        following = np.roll(path, -1)
        middles, swept = (path + following) / 2, (path.conj() * following).imag

        radial = _RADIAL_INTEGRALS @ np.vander(np.abs(middles), _HIGHEST_ORDER + 1, True).T
        angular = np.vander(np.sign(middles).conj(), _HIGHEST_ORDER + 1, True).T
        orders, repetitions = np.transpose(_MOMENTS)
        return np.asarray((orders + 1) / np.pi * np.abs((radial * angular[repetitions]) @ swept))

    def _feature_names(self) -> list[str]:
        return [f"zernike_{n}_{m}" for n, m in _MOMENTS]


class FractalFeatures(Rival):
    """The multiscale fractal dimension, 2 - d log(dilated area) / d log(radius), at 25 radii.

    The radii are evenly spaced in their logarithm, from 1/32 of the shape's own radius to all
    of it.

    Examples
    --------
    >>> FractalFeatures().transform([[(0, 0), (0, 1), (1, 1), (1, 0)]])[0, 10].round(1)
    np.float64(1.0)
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        path = even_path(points)
        path *= _RADIUS / np.abs(path).max()
        pixels = np.rint([path.real - path.real.min(), path.imag - path.imag.min()]).astype(int)
        blank = np.ones(pixels.max(axis=1) + 2 * _RADIUS + 3, bool)
        blank[tuple(pixels + _RADIUS + 1)] = False
        distances = np.sort(ndimage.distance_transform_edt(blank), axis=None)
        # A pixel counts in part while the rim crosses it, or small areas would grow in jumps.
        sums = np.append(0, distances.cumsum())
        rims = _RADII + np.array([[-0.5], [0.5]])
        inside = np.searchsorted(distances, rims)
        areas = np.diff(inside * rims - sums[inside], axis=0)[0]
        slopes = np.gradient(np.log(areas), np.log(_RADII))
        return np.asarray(2 - ndimage.gaussian_filter1d(slopes, _SMOOTHING_SAMPLES)[_KEPT_RADII])

    def _feature_names(self) -> list[str]:
        return [f"dimension_r{radius / _RADIUS:.3f}" for radius in _RADII[_KEPT_RADII]]
