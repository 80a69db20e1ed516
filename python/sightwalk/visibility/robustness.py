"""How far noise and blur move an image's visibility graph and filters."""

from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage
from skimage.metrics import normalized_mutual_information

from sightwalk.visibility._classic import binary_patterns, haralick
from sightwalk.visibility._input import Criterion
from sightwalk.visibility._planes import Region, grey_plane, stretched
from sightwalk.visibility.filters import Measure, filter_image
from sightwalk.visibility.graph import link_overlap

_PROPERTIES = ("contrast", "correlation", "energy", "homogeneity")


class NoiseRobustness(NamedTuple):
    """What survives of an image at each level of noise; both measures are 1 without noise.

    Attributes
    ----------
    ratios : (K,) array
    overlap : (K,) array
        S, the Jaccard overlap of the clean and the noisy graph's non-adjacent links.
    mutual_information : (K,) array
        NMI, the two images' mutual information over their joint entropy, in 256 grey levels.
    """

    ratios: NDArray[np.float64]
    overlap: NDArray[np.float64]
    mutual_information: NDArray[np.float64]


def noise_robustness(
    image: ArrayLike,
    criterion: Criterion = "natural",
    ratios: ArrayLike = (0.01, 0.03, 0.1, 0.3, 1.0),
    *,
    seed: int = 0,
    mask: ArrayLike | None = None,
    n_jobs: int | None = -1,
) -> NoiseRobustness:
    """Add white Gaussian noise to an image, and compare the graphs and the images.

    Parameters
    ----------
    image : (H, W) array
    criterion : {"natural", "horizontal"}
    ratios : sequence of float
        Noise-to-signal ratios: the noise's standard deviation over the image's.
    seed : int
    mask : (H, W) bool array, optional
        True inside.
    n_jobs : int
        Threads; -1 is all cores.

    Examples
    --------
    >>> image = np.random.default_rng(1).random((50, 50))
    >>> noise_robustness(image, ratios=[0, 0.1]).overlap.round(1)
    array([1. , 0.9])
    """
    ratios = _strengths("ratios", ratios)
    pixels, inside = _varied_plane(image, mask)
    signal = stretched(pixels, inside)
    noise = np.random.default_rng(seed).normal(0, signal[inside].std(), signal.shape)
    overlap, information = [], []
    for ratio in ratios:
        noisy = signal + ratio * noise if ratio else pixels
        overlap.append(link_overlap(pixels, noisy, criterion, mask=inside, n_jobs=n_jobs))
        pair = signal[inside], stretched(noisy, inside)[inside]
        information.append(normalized_mutual_information(*pair, bins=256) - 1)
    return NoiseRobustness(ratios, np.array(overlap), np.array(information))


def blur_robustness(
    image: ArrayLike,
    sigmas: ArrayLike = (0.5, 1.0, 2.0, 4.0),
    *,
    mask: ArrayLike | None = None,
    n_jobs: int | None = -1,
) -> dict[str, NDArray[np.float64]]:
    """Blur an image, filter it, and measure how far its Haralick features move.

    The features are the GLCM's contrast, correlation, energy and homogeneity between adjacent
    pixels, averaged over four directions, each relative to the unblurred image's. D is their L1
    distance from the unblurred image's; it is NaN for a filter whose unblurred feature is 0.

    Parameters
    ----------
    image : (H, W) array
        Whole numbers are rounded again after the blur, as a camera would.
    sigmas : sequence of float
        Standard deviations of the 5x5 Gaussian.
    mask : (H, W) bool array, optional
        True inside.
    n_jobs : int
        Threads; -1 is all cores.

    Returns
    -------
    dict of (K,) arrays
        D at each sigma for "none", "lbp" and the six filters, such as "natural_degree".

    Examples
    --------
    >>> image = np.random.default_rng(0).integers(0, 256, (40, 40))
    >>> blur_robustness(image, [0])["horizontal_clustering"]
    array([0.])
    """
    sigmas = _strengths("sigmas", sigmas)
    pixels, inside = _varied_plane(image, mask)
    least, most = float(pixels[inside].min()), float(pixels[inside].max())

    def features(version: NDArray[Any]) -> dict[str, NDArray[np.float64]]:
        # Unfiltered images keep the unblurred one's scale, so that lost contrast counts.
        grey = version if pixels.dtype == np.uint8 else np.interp(version, (least, most), (0, 255))
        filtered = {"none": (np.rint(grey), inside)}
        filtered["lbp"] = binary_patterns(version, inside, 8, 1, "default")
        for criterion in get_args(Criterion):
            for measure in get_args(Measure):
                result = filter_image(
                    version, criterion, measure=measure, mask=inside, n_jobs=n_jobs
                )
                filtered[f"{criterion}_{measure}"] = result, inside
        return {
            name: haralick(levels.astype(np.uint8), where, 256, [1], _PROPERTIES).mean(axis=(1, 2))
            for name, (levels, where) in filtered.items()
        }

    sharp = features(pixels)
    blurred = [features(_blurred(pixels, inside, sigma)) for sigma in sigmas]
    return {
        name: np.abs([found[name] - base for found in blurred] / np.where(base, base, np.nan)).sum(
            1
        )
        for name, base in sharp.items()
    }


def _strengths(name: str, values: ArrayLike) -> NDArray[np.float64]:
    strengths = np.array(values, dtype=np.float64, ndmin=1)
    if (
        strengths.ndim > 1
        or not strengths.size
        or not ((strengths >= 0) & (strengths <= 1e6)).all()
    ):
        raise ValueError(f"{name} must be one or more numbers from 0 to 1e6, got {values!r}")
    return strengths


def _varied_plane(image: ArrayLike, mask: ArrayLike | None) -> tuple[NDArray[Any], Region]:
    pixels, inside = grey_plane(image, mask)
    values = pixels[inside]
    # Huge integers can be distinct, and yet equal as the floats that are measured.
    if not (values != values[:1].astype(np.float64)).any():
        raise ValueError(f"image must have at least two grey levels, got {values[:1].tolist()}")
    return pixels, inside


def _blurred(pixels: NDArray[Any], inside: Region, sigma: float) -> NDArray[Any]:
    """Average each pixel's 5x5 window, as far as it lies in the region."""
    if sigma == 0:
        return pixels
    total, weight = (
        ndimage.gaussian_filter(part, sigma, output=np.float64, mode="constant", radius=2)
        for part in (pixels, inside)
    )
    mean = np.divide(total, weight, out=np.zeros_like(total), where=inside)
    return np.asarray(np.rint(mean) if (pixels == np.rint(pixels)).all() else mean)
