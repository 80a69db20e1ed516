import numpy as np
import pytest
from hypothesis import example, given, settings
from scipy.spatial import KDTree

from sightwalk import _core
from sightwalk.contour import boundary, outline, shape_descriptor_names, shape_descriptors
from sightwalk.contour.points import encode
from sightwalk.reference import boundary as reference_boundary
from sightwalk.reference.shape import shape_descriptor
from sightwalk.testing.points import point_sets


def leaf(count, radius=1.0):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = radius * (1 + 0.15 * np.sin(3 * angles) + 0.1 * np.cos(2 * angles + 1))
    return np.column_stack([1.4 * radii * np.cos(angles), radii * np.sin(angles)])


def pixels(points):
    return np.unique(np.rint(points).astype(int), axis=0)


RANDOM = np.random.default_rng(0)
CURVE = leaf(3000, 60)
DAMAGED = {
    "chain": pixels(CURVE),
    "thick": pixels(CURVE + RANDOM.uniform(-1, 1, CURVE.shape)),
    "scattered": CURVE[::6] + RANDOM.uniform(-3, 3, (500, 2)),
    "dashed": pixels(CURVE[np.arange(3000) % 100 < 70]),
    "open": pixels(CURVE[200:]),
    "open and thick": pixels((CURVE + RANDOM.uniform(-1.5, 1.5, CURVE.shape))[200:]),
    "open and scattered": CURVE[200::6] + RANDOM.uniform(-2, 2, (467, 2)),
    "dusty": np.vstack([pixels(CURVE), [(150, 150), (-120, 90), (-9999, -9999)]]),
    "veined": np.vstack([pixels(CURVE), [(row, 0) for row in range(-70, 70)]]),
    "filled": pixels(np.vstack([CURVE * share for share in np.linspace(0, 1, 200)])),
}
SMALL = {
    "open": pixels(leaf(400, 10)[80:]),
    "scattered": leaf(70) + RANDOM.normal(0, 0.06, (70, 2)),
    "square": np.array([(0, 0), (0, 1), (1, 1), (1, 0)]),
}


def describe(points):
    return shape_descriptors([points])[0]


def area(path):
    return (path[:, 0] @ np.roll(path[:, 1], -1) - path[:, 1] @ np.roll(path[:, 0], -1)) / 2


@pytest.mark.parametrize("name", DAMAGED)
def test_the_boundary_follows_a_damaged_outline_once_round(name):
    path = boundary(DAMAGED[name])
    assert KDTree(CURVE).query(path)[0].max() < 5
    assert area(path) == pytest.approx(area(CURVE), rel=0.04)


def test_the_boundary_goes_into_a_bay_and_along_a_stalk():
    rows, cols = np.mgrid[-40:41, -40:71]
    radii = np.hypot(rows, cols)
    shape = (radii < 36) & (radii > 28) & ((cols > 0) | (abs(rows) > 3))
    points = outline(shape | ((rows == 0) & (cols > 30) & (cols < 65)))
    assert KDTree(boundary(points)).query(points)[0].max() < 0.01


def test_a_curled_worm_is_not_taken_for_an_open_line():
    rows, cols = np.mgrid[-90:91, -90:91]
    points = outline((abs(np.hypot(rows, cols) - 80) < 2.5) & (cols < 50))
    assert KDTree(boundary(points)).query(points)[0].max() < 1


@given(point_sets())
@example(np.array([[0, 0], [2**62, 2**60], [2**61, 2**62], [2**61, 2**62 + 1]]))
def test_the_boundary_equals_the_reference(points):
    found = _core.contour_boundary(encode(points), restored=False).view(complex)
    np.testing.assert_allclose(found, reference_boundary.boundary(points)[0], atol=1e-6)


@pytest.mark.parametrize("name", SMALL)
def test_the_descriptor_equals_the_reference(name):
    expected = shape_descriptor(SMALL[name])
    assert sorted(expected) == sorted(shape_descriptor_names())
    in_order = [expected[feature] for feature in shape_descriptor_names()]
    np.testing.assert_allclose(describe(SMALL[name]), in_order, atol=1e-6)


@settings(max_examples=max(2, settings().max_examples // 1000))
@given(point_sets())
def test_the_descriptor_equals_the_reference_on_any_points(points):
    expected = shape_descriptor(points)
    in_order = [expected[feature] for feature in shape_descriptor_names()]
    np.testing.assert_allclose(describe(points), in_order, atol=1e-6)


@given(point_sets())
def test_features_are_finite_whatever_the_order_and_repeats(points):
    features = describe(points)
    assert np.isfinite(features).all()
    np.testing.assert_array_equal(describe(np.vstack([points[::-1], points[:1]])), features)


@pytest.mark.parametrize("name", DAMAGED)
@pytest.mark.parametrize("turn", [1, 1j, np.exp(0.61j) * 1e-7, -3.3e12])
def test_place_size_and_heading_do_not_matter(name, turn):
    moved = (DAMAGED[name] @ [1, 1j] + 17.3) * turn
    found = describe(np.column_stack([moved.real, moved.imag]))
    np.testing.assert_allclose(found, describe(DAMAGED[name]), atol=1e-6)


def test_a_mirror_image_flips_the_handed_measures_alone():
    names = shape_descriptor_names()
    pair = names.index("sin2_pull_t1.0"), names.index("mean_bend_t0.36")
    original, mirrored = describe(CURVE)[[*pair]], describe(CURVE[:, ::-1])[[*pair]]
    assert np.abs(original).min() > 0.01
    np.testing.assert_allclose(mirrored, original * [-1, 1], atol=1e-3)


def test_a_circle_has_the_flow_that_geometry_gives():
    angles = np.linspace(0, 2 * np.pi, 256, endpoint=False)
    circle = describe(np.column_stack([np.cos(angles), np.sin(angles)]))
    weights = (1 - (2 * np.sin(angles / 2) / 0.6) ** 2).clip(0) ** 2
    found = circle[shape_descriptor_names().index("mean_flow_t0.6")]
    assert found == pytest.approx(np.average(np.cos(angles), weights=weights), abs=1e-3)


def test_back_ends_and_threads_give_the_same_bits(backend):
    batch = [*DAMAGED.values(), *SMALL.values()]
    found = shape_descriptors(batch, n_jobs=2)
    _core.choose_backend(_core.available_backends()[-1])
    np.testing.assert_array_equal(found, shape_descriptors(batch, n_jobs=1))


@pytest.mark.parametrize("far", [1e20, 1e170, 1e308])
def test_a_shape_lost_beside_a_stray_is_a_line(far):
    found = describe(np.vstack([leaf(50) * 1e-20, [(far, 0)]]))
    np.testing.assert_allclose(found, describe([(0, 0), (1, 0)]), atol=1e-3)


def test_many_points_give_the_features_of_few():
    difference = describe(leaf(100_000)) - describe(leaf(1000))
    assert np.median(np.abs(difference)) < 0.01


def test_bad_input_names_the_item():
    with pytest.raises(ValueError, match=r"item 1: .*2 distinct"):
        shape_descriptors([CURVE, [(1, 1), (1, 1)]])
    with pytest.raises(ValueError, match=r"item 1: .*250001"):
        shape_descriptors([CURVE, leaf(250_001)])
