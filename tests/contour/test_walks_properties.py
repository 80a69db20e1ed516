"""The fast contour functions against the exact reference, on every SIMD back end."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from sightwalk import contour
from sightwalk.reference import contour as reference
from sightwalk.testing.points import point_sets, thresholds

pytestmark = pytest.mark.usefixtures("backend")

rules = st.sampled_from(reference.RULES)
memories = st.integers(0, 6) | st.sampled_from([17, 10**18])


@given(point_sets(), thresholds())
def test_links_and_degrees(points, threshold):
    expected = reference.neighbors(points, threshold)
    matrix = contour.adjacency(points, threshold)
    assert [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])] == expected
    assert contour.degrees(points, threshold).tolist() == [len(row) for row in expected]


@given(point_sets(), thresholds(), memories, rules, st.integers(0, 99))
def test_walks_and_trajectories(points, threshold, memory, rule, start):
    expected = reference.trajectories(points, threshold, memory, *rule)
    lengths = [[len(part) for part in path] for path in expected]
    assert np.transpose(contour.walks(points, threshold, memory, *rule)).tolist() == lengths
    start %= len(expected)
    found = contour.trajectory(points, threshold, memory, *rule, start=start)
    assert tuple(part.tolist() for part in found) == expected[start]


@given(point_sets(), thresholds(), st.integers(0, 4), st.sampled_from([1, 2, 4, 4, 5, 32, 33]))
def test_signature(points, threshold, max_memory, n_bins):
    assert_array_equal(
        contour.dpsw_signature(points, [threshold], max_memory, n_bins),
        reference.dpsw_signature(points, [threshold], max_memory, n_bins),
    )
