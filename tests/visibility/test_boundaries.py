"""Sizes on both sides of where the kernels change vector, band, pass or method.

Random examples seldom land there, so these are swept.
"""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from sightwalk import reference, visibility

both_criteria = pytest.mark.parametrize("criterion", ["natural", "horizontal"])
SIDES = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 67, 129]
NOISE = np.random.default_rng(0).integers(0, 256, (max(SIDES),) * 2).astype(np.uint8)


def scalar(image):
    """The same graph, in numbers too far apart for any vector lane."""
    return image.astype(np.uint64) << np.uint64(56)


@cache
def corners_and_degrees(criterion):
    corners = [NOISE[:height, :width] for height in SIDES for width in SIDES]
    return [(corner, visibility.degree_map(scalar(corner), criterion)) for corner in corners]


@both_criteria
def test_the_scalar_path_follows_the_reference(criterion):
    for image in (NOISE[:17, :33], NOISE[:2] // 64):
        expected = reference.visibility.degree_map(image, criterion)
        np.testing.assert_array_equal(visibility.degree_map(scalar(image), criterion), expected)


@both_criteria
def test_every_pair_of_sides_near_a_vector_width(backend, criterion):
    for corner, expected in corners_and_degrees(criterion):
        for image in (corner, corner * np.uint16(257), corner / np.float32(255)):
            assert np.array_equal(visibility.degree_map(image, criterion), expected), image.shape


@both_criteria
def test_links_in_every_lane(backend, criterion):
    image = np.tile(NOISE[:70, :1], 70) // 2 + NOISE[0, :70] // 2
    found, expected = (visibility.adjacency(each, criterion) for each in (image, scalar(image)))
    np.testing.assert_array_equal(found.indices, expected.indices)


@both_criteria
def test_far_links_over_many_skipped_blocks(backend, criterion):
    rng = np.random.default_rng(1)
    image = (rng.random((9, 1500)) < 0.01) * rng.integers(1, 250, (9, 1500)) + np.arange(1500) % 3
    for mask in (None, rng.random(image.shape) > 0.003):
        expected = visibility.degree_map(scalar(image), criterion, mask=mask)
        for each in (image, image / 255):
            np.testing.assert_array_equal(
                visibility.degree_map(each, criterion, mask=mask), expected
            )


@pytest.mark.parametrize("bits", [8, 16, 24, 53])
@both_criteria
def test_spans_at_the_edge_of_a_lane(backend, criterion, bits):
    for top in (2**bits - 1, 2**bits, 2**bits + 1):
        for dtype in (np.int64, np.float32, np.float64):
            image = np.array([[top, top - 1, top, 0, top - 2, top - 3, top - 3, top]], dtype)
            expected = reference.visibility.degree_map(image, criterion)
            np.testing.assert_array_equal(visibility.degree_map(image, criterion), expected)


@pytest.fixture(scope="module")
def tall():
    """Several bands of rows, with holes."""
    return np.ma.masked_equal(np.tile(NOISE[:, :61], (13, 1))[:1600] // 8, 0)


@pytest.mark.parametrize("function", [visibility.degree_map, visibility.neighbor_degree_map])
def test_maps_have_no_seams_between_bands(function, tall):
    for image in (tall, tall.data):
        np.testing.assert_array_equal(function(image), function(image.T).T)


@pytest.mark.parametrize("stride", [1, 2, 3, 1597, 2**63 - 1])
def test_profiles_have_no_seams_between_bands(tall, stride):
    codes = visibility.patch_codes(tall)[::stride, ::stride].compressed()
    expected = np.bincount(codes, minlength=256) / max(codes.size, 1)
    np.testing.assert_array_equal(visibility.patch_profile(tall, stride=stride), expected)


def test_patch_counts_have_no_seams_between_bands(tall):
    patches, counts = visibility.patch_counts(tall, order=3)
    codes = patches[:, :8] @ 2 ** np.arange(8)[::-1]
    expected = Counter(visibility.patch_codes(tall).compressed().tolist())
    assert dict(zip(codes.tolist(), counts.tolist(), strict=True)) == expected


def test_multiplex_clustering_has_no_seams_between_parts():
    image = np.dstack([NOISE[:40, :50], NOISE[40:80, :50]])
    turned = visibility.Multiplex(image.swapaxes(0, 1))
    np.testing.assert_array_equal(visibility.Multiplex(image).clustering, turned.clustering.T)


def test_long_rows_of_the_matrix_are_sorted():
    matrix = visibility.adjacency([np.arange(300) ** 2])
    np.testing.assert_array_equal(matrix.indices, np.nonzero(1 - np.eye(300))[1])


# At 335, the long links are too many to hold at once, and are found in several passes.
@pytest.mark.parametrize("side", [30, 335])
def test_the_clustering_of_a_bowl(side):
    """All pixels of a line are linked, so every triangle that fits the image is there."""
    y, x = np.indices((side, side))

    def room(down, right):
        """How many such steps stay inside."""
        rooms = [
            (side - 1 - at if step > 0 else at) // abs(step)
            for at, step in ((y, down), (x, right))
            if step
        ]
        return np.min(rooms, axis=0)

    lines = [
        room(down, right) + room(-down, -right) for down, right in reference.visibility.DIRECTIONS
    ]
    triangles = sum(others * (others - 1) // 2 for others in lines)
    # The other two corners of a right isosceles triangle, seen from one; then turned and mirrored.
    shapes = set()
    for pair in [(1, 1j), (1 + 1j, 1 - 1j), (1, 1 + 1j), (2, 1 + 1j)]:
        for turn in (1, 1j, -1, -1j):
            shapes.add(frozenset(corner * turn for corner in pair))
            shapes.add(frozenset(corner.conjugate() * turn for corner in pair))
    for shape in shapes:
        triangles += np.min([room(int(at.real), int(at.imag)) for at in shape], axis=0)
    degrees = sum(lines)
    expected = triangles / (degrees * (degrees - 1) / 2)
    np.testing.assert_array_equal(visibility.clustering_map(y**2 + x**2), expected)


def test_sums_of_matrices_have_no_seams_between_blocks():
    image = np.tile(np.dstack([NOISE, NOISE.T]), (3, 3, 1))
    graph = visibility.Multiplex(image)
    first, second = graph.layers
    assert first.nnz > 2 << 20
    assert (graph.aggregate != first + second).nnz == 0
    adjacent = visibility.degree_map(np.zeros(image.shape[:2])).sum()
    expected = (first.multiply(second).nnz - adjacent) / ((first + second).nnz - adjacent)
    assert visibility.link_overlap(image[..., 0], image[..., 1]) == expected
