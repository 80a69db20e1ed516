import numpy as np
import pytest
from scipy import ndimage
from skimage import data
from skimage.feature import graycomatrix, graycoprops

from sightwalk import visibility

PHOTO = data.camera()[100:164, 200:280]
DISC = np.hypot(*(np.indices(PHOTO.shape) - 30)) < 25


@pytest.mark.parametrize("criterion", ["natural", "horizontal"])
def test_noise_erodes_the_image_and_its_graph(criterion):
    found = visibility.noise_robustness(PHOTO, criterion, [0, 0.01, 0.1, 1])
    assert found.overlap[0] == 1
    assert found.mutual_information[0] == pytest.approx(1)
    assert (np.diff(found.overlap) < 0).all()
    assert (np.diff(found.mutual_information) < 0).all()


def test_the_ratio_is_one_of_standard_deviations():
    noisy = PHOTO + 0.2 * np.random.default_rng(7).normal(0, PHOTO.std(), PHOTO.shape)
    found = visibility.noise_robustness(PHOTO, ratios=[0.2], seed=7)
    assert found.overlap[0] == pytest.approx(visibility.link_overlap(PHOTO, noisy))


def test_blur_distance_follows_its_definition():
    def haralick(image):
        counts = graycomatrix(image, [1], np.arange(4) * np.pi / 4, symmetric=True)
        names = ("contrast", "correlation", "energy", "homogeneity")
        return np.array([graycoprops(counts, name).mean() for name in names])

    def blur(image):
        return ndimage.gaussian_filter(image, 1.5, output=float, mode="constant", radius=2)

    blurred = np.rint(blur(PHOTO) / blur(np.ones(PHOTO.shape))).astype(np.uint8)
    found = visibility.blur_robustness(PHOTO, [0, 1.5])
    assert len(found) == 8
    assert all(distances[0] == 0 < distances[1] for distances in found.values())
    for name, view in {"none": np.asarray, "natural_degree": visibility.filter_image}.items():
        expected = np.abs(haralick(view(blurred)) / haralick(view(PHOTO)) - 1).sum()
        assert found[name][1] == pytest.approx(expected)


def test_pixels_outside_the_mask_change_nothing():
    holed = np.where(DISC, PHOTO, np.nan)
    np.testing.assert_allclose(
        visibility.noise_robustness(holed, ratios=[0.1]),
        visibility.noise_robustness(PHOTO, ratios=[0.1], mask=DISC),
    )
    np.testing.assert_equal(
        visibility.blur_robustness(holed, [1]),
        visibility.blur_robustness(PHOTO.astype(float), [1], mask=DISC),
    )


def test_bad_input_is_named():
    with pytest.raises(ValueError, match=r"ratios .* got \[-1\]"):
        visibility.noise_robustness(PHOTO, ratios=[-1])
    with pytest.raises(ValueError, match=r"sigmas .* got \[\]"):
        visibility.blur_robustness(PHOTO, [])
    with pytest.raises(ValueError, match=r"two grey levels, got \[7\]"):
        visibility.blur_robustness(np.full((9, 9), 7))
