import numpy as np
import pytest
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern

from sightwalk.features import GLCMFeatures, LBPFeatures

IMAGE = np.random.default_rng(0).integers(0, 256, (20, 24, 2), dtype=np.uint8)
IMAGE[0, :2] = [[0], [255]]


@pytest.mark.parametrize(
    ("points", "radius", "method"), [(8, 1, "default"), (16, 2, "uniform"), (8, 3, "nri_uniform")]
)
def test_lbp_is_scikit_images_away_from_the_border(points, radius, method):
    found = LBPFeatures(points, radius, method=method).transform([IMAGE]).reshape(2, -1)[1]
    codes = local_binary_pattern(IMAGE[..., 1], points, radius, method).astype(int)
    codes = codes[radius:-radius, radius:-radius].ravel()
    np.testing.assert_allclose(found**2, np.bincount(codes, minlength=len(found)) / len(codes))


def test_glcm_is_scikit_images():
    table, names = GLCMFeatures([1, 3], levels=16).extract([IMAGE])
    found = dict(zip(names, table[0], strict=True))
    counts = graycomatrix(IMAGE[..., 1] // 16, [3], [np.pi / 4], 16, symmetric=True)
    for name in ("contrast", "dissimilarity", "homogeneity", "energy", "correlation", "entropy"):
        assert found[f"c1_{name}_d3_a45"] == pytest.approx(graycoprops(counts, name).item())


@pytest.mark.parametrize("extractor", [LBPFeatures(4), GLCMFeatures()])
def test_floats_give_what_integers_give(extractor):
    np.testing.assert_allclose(*extractor.transform([IMAGE, IMAGE / 255]), atol=1e-12)


@pytest.mark.parametrize(
    ("extractor", "message"),
    [
        (LBPFeatures(24), "points must be at most 12, got 24"),
        (LBPFeatures(method="var"), "got 'var'"),
        (LBPFeatures(radius=0), "radius must be at least 1"),
        (GLCMFeatures(levels=300), "levels must be at most 256"),
        (GLCMFeatures([1, 1]), "distinct"),
        (GLCMFeatures(2), "sequence"),
    ],
)
def test_bad_options_are_named(extractor, message):
    with pytest.raises(ValueError, match=message):
        extractor.transform([IMAGE])
