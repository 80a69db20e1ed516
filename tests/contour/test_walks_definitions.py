"""Worked examples and invariances of contour networks, and contours too large for Hypothesis."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from sightwalk import contour
from sightwalk.reference import contour as reference

EXAMPLE = [(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]


def wavy_outline(count, noise=0):
    """About `count` pixels along a lobed curve, each moved by up to `noise`."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = count / 9 * (1 + 0.3 * np.cos(3 * angles) + 0.1 * np.sin(7 * angles))
    pixels = np.rint(radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))
    return pixels.astype(int) + np.random.default_rng(0).integers(0, noise + 1, (count, 2))


def crowded_square(count):
    return np.random.default_rng(1).integers(0, round(1.3 * count**0.5), (count, 2))


@pytest.mark.parametrize("module", [contour, reference])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((0, "degree", "min"), [(0, 1), (1, 1), (0, 1), (0, 1), (0, 1)]),
        ((0, "weight", "max"), [(0, 2), (0, 2), (0, 2), (1, 2), (0, 2)]),
        ((1, "degree", "min"), [(1, 2), (2, 2), (0, 2), (0, 2), (2, 2)]),
        ((2, "degree", "max"), [(1, 3), (0, 3), (1, 3), (0, 3), (0, 3)]),
        ((2, "weight", "min"), [(2, 4), (0, 4), (0, 4), (2, 4), (3, 4)]),
    ],
)
def test_worked_example(module, options, expected):
    assert list(zip(*module.walks(EXAMPLE, 0.75, *options), strict=True)) == expected


@pytest.mark.parametrize(
    "threshold", [0.075, 3 * 0.025, np.nextafter(0.075, 0), np.float32(0.075), Fraction(3, 40)]
)
@pytest.mark.parametrize("unit", [1, 0.1])
def test_a_pair_on_the_threshold_is_linked(threshold, unit):
    points = np.array([(0, 0), (0, 3), (0, 40)]) * unit
    assert contour.degrees(points, threshold).tolist() == [1, 1, 0]
    assert contour.degrees(points, [threshold, 0.0749999]).tolist() == [[1, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize("size", [10**4, 10**7, 10**15, 2**63 - 1])
def test_whole_coordinates_are_compared_exactly(size):
    # The last point is beyond half of the longest distance, by less than a float could show.
    points = np.array([(-size, 0), (size, 0), (0, 0), (0, 1)])
    assert contour.degrees(points, 0.5).tolist() == [1, 1, 3, 1]


def test_a_walk_without_candidates_has_no_period():
    points = [(0, 0), (0, 1), (0, 2), (0, 10)]
    transients, periods = contour.walks(points, 0.1, memory=2)
    assert (transients.tolist(), periods.tolist()) == ([3, 2, 3, 1], [0, 0, 0, 0])
    transient, attractor = contour.trajectory(points, 0.1, memory=2, start=2)
    assert (transient.tolist(), attractor.tolist()) == ([2, 1, 0], [])


def test_results_follow_the_vertices_in_order_of_first_appearance():
    repeated = np.array(EXAMPLE)[[3, 0, 3, 1, 2, 0, 4]]
    order = [3, 0, 1, 2, 4]
    assert_array_equal(contour.vertices(repeated), np.array(EXAMPLE)[order])
    assert_array_equal(contour.degrees(repeated, 0.5), contour.degrees(EXAMPLE, 0.5)[order])
    assert contour.vertices([(0.0, 0.5), (-0.0, 0.5), (1.0, 1.0)]).shape == (2, 2)
    assert contour.degrees([(0.0, 0.5), (-0.0, 0.5), (1.0, 1.0)], 1).tolist() == [1, 1]


@pytest.mark.parametrize("memory", [0, 1, 2, 4])
def test_signature_sums_the_joint_distribution(memory):
    points = wavy_outline(300, noise=2)
    signature = contour.dpsw_signature(points, [0.3], max_memory=4)
    for histogram, rule in zip(signature[memory, 0], reference.RULES, strict=True):
        pairs, shares = contour.joint_distribution(points, 0.3, memory, *rule)
        assert shares.sum() == pytest.approx(1)
        lengths = np.where(pairs[:, 1] > 0, pairs.sum(axis=1), 0)
        assert_allclose(histogram, [shares[lengths == memory + 1 + i].sum() for i in range(4)])


def test_default_signature_equals_the_reference():
    points = wavy_outline(50)
    assert_array_equal(contour.dpsw_signature(points), reference.dpsw_signature(points))


def test_signature_ignores_order_repeats_origin_and_layout():
    points = wavy_outline(200)
    expected = contour.dpsw_signature(points)
    unaligned = np.zeros(points.nbytes + 1, np.uint8)[1:].view(np.int64).reshape(-1, 2)
    unaligned[:] = points
    read_only = points.copy()
    read_only.flags.writeable = False
    stray = np.concatenate([points, [[np.nan, 9000]]])
    for same in [
        np.random.default_rng(0).permutation(np.concatenate([points, points[:50]])),
        points[:, None].astype(np.int32),
        (points + 100).astype(np.uint8),
        (points + 100).astype(np.uint64) + np.uint64(2**63 - 100),
        points - 2**62,
        points.astype(">i2"),
        points.astype(np.float16),
        points.astype(np.longdouble) / 4,
        np.asfortranarray(points),
        np.repeat(points, 2, axis=1)[::-1, ::2],
        np.ma.masked_invalid(stray),
        points.tolist(),
        unaligned,
        read_only,
        points * 1e-310,
        points * 1e300,
    ]:
        assert_array_equal(contour.dpsw_signature(same), expected)


# Each unit leads to another kind of number inside, with a tree of another shape.
UNITS = [1, 10**3, 10**9, 2**53, 0.1]


@pytest.fixture(scope="module", params=[wavy_outline(600, noise=3), crowded_square(750)])
def medium(request):
    return request.param, reference.dpsw_signature(request.param, [0.04, 0.4], 3, 4)


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("unit", UNITS)
def test_hundreds_of_points_equal_the_reference(medium, unit):
    points, expected = medium
    assert_array_equal(contour.dpsw_signature(points * unit, [0.04, 0.4], 3, 4), expected)


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("points", [wavy_outline(2500), crowded_square(4500)])
def test_thousands_of_points_agree_across_units_and_threads(points):
    def results(unit, n_jobs):
        scaled = points * unit + (3.7 if unit < 1 else 0)
        matrix = contour.adjacency(scaled, 0.05, n_jobs=n_jobs)
        yield from (matrix.indptr, matrix.indices)
        yield contour.dpsw_signature(scaled, [0.1, 0.9], n_jobs=n_jobs)
        yield from contour.walks(scaled, 0.3, 4, "weight", "min", n_jobs=n_jobs)

    expected = list(results(1, n_jobs=1))
    for unit in (1, 10**3, 0.1):
        for found, wanted in zip(results(unit, n_jobs=3), expected, strict=True):
            assert_array_equal(found, wanted)


def test_degrees_of_thousands_of_points_equal_a_full_count():
    points = contour.vertices(wavy_outline(2500, noise=5))
    gaps = sum((axis[:, None] - axis) ** 2 for axis in points.T)
    expected = [(gaps * 100 <= gaps.max() * tenths**2).sum(axis=1) - 1 for tenths in (1, 7, 10)]
    assert_array_equal(contour.degrees(points, [0.1, 0.7, 1]), expected)


def test_a_batch_equals_its_items():
    batch = [wavy_outline(300), crowded_square(100) * 0.5, EXAMPLE]
    expected = [contour.dpsw_signature(points, n_jobs=1) for points in batch]
    assert_array_equal(contour.dpsw_signatures(iter(batch), n_jobs=2), expected)
    assert contour.dpsw_signatures([]).shape == (0, 3, 38, 4, 4)


def test_ties_with_every_threshold_survive_a_change_of_units():
    line, thresholds = np.arange(41)[:, None] * [3, 4], np.arange(41) / 40
    assert_array_equal(contour.degrees(line * 0.1 + 3.7, thresholds)[:, 0], np.arange(41))


def test_no_size_of_whole_coordinates_overflows():
    points = wavy_outline(40, noise=1)
    expected = contour.dpsw_signature(points, [0.5, 1])
    for unit in np.geomspace(1, 2**59, 180).astype(np.int64):
        assert_array_equal(contour.dpsw_signature(points * unit, [0.5, 1]), expected)


def test_the_longest_distance_is_found_wherever_it_lies():
    nearly_upright = [(0, 0.5), (1e-30, 1), (2e-30, 0), (3e-30, 0.25)]
    assert contour.degrees(nearly_upright, 0.5).tolist() == [3, 1, 2, 2]
    points = wavy_outline(6000)
    for turned in (points, -points, points[:, ::-1], -points[:, ::-1]):
        assert np.ptp(contour.degrees(turned, 1)) == 0
        assert np.ptp(contour.degrees(turned, 0.999999)) > 0
