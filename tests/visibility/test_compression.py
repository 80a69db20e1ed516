import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from sightwalk import visibility

PHOTO = data.camera()[100:164, 200:280]
DISC = np.hypot(*(np.indices(PHOTO.shape) - 30)) < 25


def sobel_mean(image, inside=None):
    magnitudes = np.hypot(*(ndimage.sobel(image.astype(float), axis) for axis in (0, 1)))
    inside = np.ones(image.shape, bool) if inside is None else inside
    return magnitudes[ndimage.binary_erosion(inside, np.ones((3, 3)))].mean()


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float16, np.float32])
@pytest.mark.parametrize("mask", [None, DISC])
def test_complexity_is_the_mean_sobel_magnitude(mask, dtype):
    found = visibility.image_complexity(PHOTO.astype(dtype), mask=mask)
    assert found == pytest.approx(sobel_mean(PHOTO, mask))


@pytest.mark.parametrize("mask", [None, DISC])
@pytest.mark.parametrize("measure", ["degree", "clustering", "neighbor_degree"])
@pytest.mark.parametrize("criterion", ["natural", "horizontal"])
def test_the_curve_describes_the_cut_filters(criterion, measure, mask):
    options = {"measure": measure, "mask": mask}
    curve = visibility.compression_curve(PHOTO, criterion, **options)
    uncut = visibility.filter_image(PHOTO, criterion, **options)
    values = uncut if mask is None else uncut[mask]
    for cutoff in (10, 24, 100, 255, 256):
        point = curve.at(cutoff)
        cut = visibility.filter_image(PHOTO, criterion, cutoff=cutoff, **options)
        assert point.complexity == pytest.approx(sobel_mean(cut, mask))
        assert point.saturated == pytest.approx(100 * np.mean(values.astype(int) >= cutoff))
    assert curve.at(24 if measure == "degree" else 16).power == 2
    assert curve.power[0] == 8
    assert curve.original_complexity == pytest.approx(sobel_mean(PHOTO, mask))


def test_white_noise_saturates_by_the_law():
    curve = visibility.compression_curve(np.random.default_rng(0).random((400, 400)), "horizontal")
    for cutoff in (10, 15, 20):
        assert curve.at(cutoff).saturated == pytest.approx(100 * (8 / 9) ** (cutoff - 8), rel=0.05)


def test_the_optimal_cutoff_is_the_lowest_within_the_tolerance():
    curve = visibility.compression_curve(PHOTO, "horizontal")
    best, uncut = curve.optimal(), curve.complexity[-1]
    assert best.complexity >= 0.95 * uncut > curve.at(best.cutoff - 1).complexity
    assert curve.optimal(0.5).power > best.power > curve.optimal(0).power


def test_a_region_without_windows_has_no_complexity():
    assert visibility.image_complexity([[1, 5], [2, 9]]) == 0
    curve = visibility.compression_curve(np.full((4, 4), np.nan))
    assert not curve.complexity.any()
    assert not curve.saturated.any()


def test_bad_input_is_named():
    curve = visibility.compression_curve(PHOTO)
    with pytest.raises(ValueError, match="from 10 to 256, got 9"):
        curve.at(9)
    with pytest.raises(ValueError, match=r"alpha .* got 5"):
        curve.optimal(5)
    with pytest.raises(ValueError, match=r"grey.*\(4, 4, 3\)"):
        visibility.image_complexity(np.zeros((4, 4, 3)))
    with pytest.raises(ValueError, match=r"inf at \(0, 1\)"):
        visibility.image_complexity([[0, np.inf]])
