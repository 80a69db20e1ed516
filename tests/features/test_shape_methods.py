import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.special import eval_jacobi
from skimage.draw import polygon2mask
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from sightwalk import features
from sightwalk.contour import outline
from sightwalk.evaluation import METHODS, RelevanceScaler, cross_validate
from sightwalk.reference.shape import angle_counts
from sightwalk.testing.points import point_sets, scattered_points, symmetric_points

NAMES = ["shape", "cn-degree", "adcn", "segments", "fourier", "curvature", "zernike", "fractal"]
ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)
SQUARE = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])


def polar(radii):
    return np.column_stack([radii * np.cos(ANGLES), radii * np.sin(ANGLES)])


CIRCLE = polar(1)
LEAF = polar(1 + 0.2 * np.sin(3 * ANGLES) + 0.15 * np.cos(2 * ANGLES + 1) + 0.1 * np.cos(ANGLES))


def named(extractor, points):
    table, names = extractor.extract([points])
    return dict(zip(names, table[0], strict=True))


@pytest.fixture(params=NAMES)
def extractor(request):
    return METHODS[request.param].extractor()


def test_points_images_and_paths_give_one_row(extractor, tmp_path):
    image = polygon2mask((60, 60), LEAF * 18 + 30)
    Image.fromarray(image).save(tmp_path / "leaf.png")
    points = outline(image)
    table = extractor.transform([points, points[::-1, None], ~image, tmp_path / "leaf.png"])
    np.testing.assert_array_equal(table, table[[0] * 4])


def test_the_scikit_learn_contract(extractor):
    copy = pickle.loads(pickle.dumps(clone(extractor).set_params(n_jobs=1)))
    frame = copy.set_output(transform="pandas").fit_transform([LEAF, SQUARE])
    assert frame.columns.is_unique
    np.testing.assert_array_equal(frame, extractor.transform([LEAF, SQUARE]))


def test_place_size_and_heading_do_not_matter(extractor):
    table = extractor.transform([LEAF, (LEAF @ [[0.6, 0.8], [-0.8, 0.6]] + 5) * 1e5])
    np.testing.assert_allclose(table[1], table[0], rtol=1e-4, atol=1e-4)


def test_errors_name_the_item(extractor):
    for bad, message in (
        (np.zeros((9, 9)), "blank"),
        (np.ones((9, 3)), r"\(9, 3\)"),
        ([(1, 2)], "2"),
    ):
        with pytest.raises(ValueError, match=f"item 1: .*{message}"):
            extractor.transform([LEAF, bad])


@given(st.sampled_from(NAMES[1:]), point_sets(8))
def test_rivals_are_finite_on_any_points(name, points):
    assert np.isfinite(METHODS[name].extractor().transform([points])).all()


@pytest.mark.parametrize("name", NAMES)
def test_each_method_tells_lobed_shapes_apart(name):
    random = np.random.default_rng(0)
    lobes = np.repeat([2, 3, 5], 6)
    shapes = [
        polar(1 + random.uniform(0.25, 0.3) * np.cos(count * ANGLES + random.uniform(0, 6)))[::3]
        for count in lobes
    ]
    table = METHODS[name].extractor().transform(shapes)
    assert cross_validate(table, lobes, METHODS[name].classifier(), repeats=1).accuracy > 0.9


def test_degrees_of_a_circle():
    found = named(features.CNDegreeFeatures(), CIRCLE)
    assert found["mean_degree_t0.55"] == pytest.approx(2 * np.arcsin(0.55) / np.pi, abs=0.005)


def test_chords_of_a_circle():
    means, deviations = features.SegmentFeatures().transform([CIRCLE]).reshape(-1, 2).T
    np.testing.assert_allclose(means, np.sin(np.pi * np.arange(5, 90, 5) / 100) / np.pi, atol=1e-4)
    np.testing.assert_allclose(deviations, 0, atol=1e-4)


def test_harmonics_of_a_square():
    for name, value in named(features.FourierFeatures(), SQUARE).items():
        order = int(name.removeprefix("harmonic"))
        assert value == pytest.approx((order % 4 == 1) / order**2, abs=1e-4)


def test_curvature_of_a_circle_and_a_square():
    circle, square = features.CurvatureFeatures().transform([CIRCLE, SQUARE])
    np.testing.assert_allclose(circle, 0, atol=1e-3)
    np.testing.assert_array_equal(np.flatnonzero(square > 0.01) + 1, np.arange(4, 25, 4))


def test_zernike_moments_equal_sums_over_the_filled_shape():
    inside = np.argwhere(polygon2mask((320, 320), LEAF * 100 + 160)) @ [1, 1j]
    radius = np.abs((LEAF * 100 + 160) @ [1, 1j] - inside.mean()).max()
    inside = (inside - inside.mean()) / radius
    for name, value in named(features.ZernikeFeatures(), LEAF).items():
        n, m = map(int, name.split("_")[1:])
        basis = inside**m * eval_jacobi((n - m) // 2, m, 0, 1 - 2 * np.abs(inside) ** 2)
        assert value == pytest.approx(abs(basis.sum()) * (n + 1) / np.pi / radius**2, abs=0.004)


def test_fractal_dimension_of_a_circle_and_a_line():
    circle, line = features.FractalFeatures().transform([CIRCLE, [(0, 0), (1, 1)]])
    np.testing.assert_allclose(circle[8:], 1, atol=0.04)
    # A segment of length 2 dilated by r covers 4 r + pi r².
    radii = np.geomspace(1 / 32, 1, 100)[2::4]
    expected = 2 - (4 + 2 * np.pi * radii) / (4 + np.pi * radii)
    np.testing.assert_allclose(line[8:-2], expected[8:-2], atol=0.03)


@given(scattered_points(25) | symmetric_points(25), st.integers(1, 200))
def test_adcn_equals_the_reference(points, level):
    counts = angle_counts(list(map(tuple, points.tolist())), Fraction(level, 200))
    angles, shares = np.array([*counts]), np.array([*counts.values()]) / max(counts.total(), 1)
    mean = shares @ angles
    expected = {
        "entropy": -shares @ np.log2(shares),
        "sd": np.sqrt(shares @ (angles - mean) ** 2),
        "contrast": shares @ angles**2,
        "homogeneity": shares @ (1 / (1 + angles)),
        "energy": shares @ shares,
        "mean": mean,
    }
    found = named(features.ADCNFeatures(), points)
    assert {name: found[f"angle_{name}_t{level / 200}"] for name in expected} == pytest.approx(
        expected
    )


def test_adcn_thresholds_come_from_the_training_weights():
    table, names = features.ADCNFeatures().extract([SQUARE, LEAF])
    chosen = features.ADCNThresholds().fit(table[:1])
    weights = np.array([0.5**0.5] * 2 + [1])
    expected = weights.mean() + weights.std() * np.linspace(-1.4, 1.4, 10)
    np.testing.assert_allclose(chosen.thresholds_, expected, atol=0.0025)
    lowest = names.index(f"angle_entropy_t{chosen.thresholds_[0]}")
    np.testing.assert_array_equal(chosen.transform(table)[:, :6], table[:, lowest : lowest + 6])


def test_relevance_scaler_is_a_scikit_learn_transformer():
    check_estimator(RelevanceScaler(), on_skip=None)


def test_relevance_becomes_the_variance_within_classes():
    random = np.random.default_rng(1)
    labels = np.repeat([0, 1], 5000)
    table = random.normal(size=(10_000, 3)) * [1, 50, 0] + labels[:, None] * [2, 0, 0]
    weighted = RelevanceScaler().fit_transform(table, labels)
    np.testing.assert_allclose(weighted[labels == 0].var(axis=0), [0.5, 0, 0], atol=0.02)
