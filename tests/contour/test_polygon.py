import numpy as np
import pytest
from scipy.spatial import KDTree

from sightwalk.contour import fill_polygon, outline

SQUARE = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
ANGLES = np.sort(np.random.default_rng(0).uniform(0, 2 * np.pi, 90))
UNEVEN = np.column_stack([3 * np.cos(ANGLES), np.sin(ANGLES)])


def all_pixels(side):
    steps = np.arange(side)[:, None]
    ends = np.roll(SQUARE, -1, axis=0)
    return np.vstack([a * side + (b - a) * steps for a, b in zip(SQUARE, ends, strict=True)])


def assert_same_points(first, second):
    assert first.shape == second.shape
    assert KDTree(first).query(second)[0].max() < 1e-9


@pytest.mark.parametrize("side", [3, 40, 100, 777])
def test_a_square_is_the_same_as_corners_and_as_pixels(side):
    np.testing.assert_array_equal(fill_polygon(SQUARE * side), fill_polygon(all_pixels(side)))


@pytest.mark.parametrize("corners", [SQUARE, UNEVEN, all_pixels(30)])
@pytest.mark.parametrize("unit", [1e-200, 0.001, 7.3, 1e200])
def test_units_do_not_matter(corners, unit):
    assert_same_points(fill_polygon((corners + 5) * unit) / unit - 5, fill_polygon(corners))


@pytest.mark.parametrize("corners", [SQUARE, UNEVEN, all_pixels(30)])
def test_start_direction_and_closing_point_do_not_matter(corners):
    for other in np.roll(corners, 3, axis=0), corners[::-1], np.vstack([corners, corners[:1]]):
        np.testing.assert_array_equal(fill_polygon(other), fill_polygon(corners))


def test_no_gap_is_left():
    points = fill_polygon(UNEVEN)
    around = points[np.argsort(np.arctan2(points[:, 1], points[:, 0]))]
    steps = np.hypot(*(around - np.roll(around, 1, axis=0)).T)
    assert steps.max() < 1.5 * steps.sum() / 400


def test_an_open_curve_has_no_closing_side():
    points = fill_polygon(SQUARE, closed=False)
    np.testing.assert_array_equal(points[points[:, 1] == 0], [(0, 0), (1, 0)])


def test_pixels_in_a_chain_or_in_no_order_are_kept():
    pixels = outline(np.hypot(*np.mgrid[-50:50, -50:50]) < 45)
    chain = pixels[np.argsort(np.arctan2(*(pixels - 50).T))]
    for points in pixels, chain:
        np.testing.assert_array_equal(fill_polygon(points), pixels)


def test_one_corner_is_refused():
    with pytest.raises(ValueError, match="2 distinct"):
        fill_polygon([(1, 1), (1, 1)])
