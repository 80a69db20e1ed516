"""Values that do not come from our own reference: the authors' program, theory and NetworkX."""

import json
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from skimage import data

from sightwalk import reference, visibility

# What the paper authors' MATLAB program gave, with patches renumbered to the paper's order.
GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())
both_criteria = pytest.mark.parametrize("criterion", ["natural", "horizontal"])


@both_criteria
@pytest.mark.parametrize("name", GOLDEN)
@pytest.mark.parametrize("module", [visibility, reference.visibility], ids=["core", "reference"])
def test_golden_values(module, name, criterion):
    image, expected = (
        np.array(GOLDEN[name]["image"], GOLDEN[name]["dtype"]),
        GOLDEN[name][criterion],
    )
    np.testing.assert_array_equal(module.degree_map(image, criterion), expected["degrees"])
    counts = np.array(expected["patch_counts"])
    np.testing.assert_array_equal(module.patch_profile(image, criterion), counts / counts.sum())


def test_horizontal_degrees_of_white_noise():
    degrees = visibility.degree_map(np.random.default_rng(0).random((700, 700)), "horizontal")
    inner = degrees[100:-100, 100:-100]
    shares = np.bincount(inner.ravel()) / inner.size
    assert not shares[:8].any()
    np.testing.assert_allclose(shares[8:30], (8 / 9) ** np.arange(22) / 9, atol=0.002)


def test_horizontal_motifs_of_white_noise():
    profile = visibility.motif_profile(np.random.default_rng(0).random((500, 500)), "horizontal")
    np.testing.assert_allclose(profile, np.tile([8, 6, 0, 2, 6, 0, 2, 0], (4, 1)) / 24, atol=0.003)


@pytest.mark.parametrize(("criterion", "count"), [("horizontal", 188), ("natural", 222)])
def test_the_number_of_codes_that_occur(criterion, count):
    # Cubes spread the values unevenly, which the rarest natural patches need.
    noise = np.random.default_rng(0).integers(-40, 41, (1500, 1500))
    profiles = [
        visibility.patch_profile(image, criterion) for image in (noise, noise**3, noise // 14)
    ]
    assert np.count_nonzero(sum(profiles)) == count


@both_criteria
def test_node_measures_equal_those_of_networkx(criterion):
    image = data.camera()[100:148, 200:240]
    graph = nx.from_scipy_sparse_array(visibility.adjacency(image, criterion))
    measures = {
        "degree": (visibility.degree_map, dict(graph.degree)),
        "clustering": (visibility.clustering_map, nx.clustering(graph)),
        "neighbor_degree": (visibility.neighbor_degree_map, nx.average_neighbor_degree(graph)),
    }
    for measure, (function, by_node) in measures.items():
        expected = np.reshape([by_node[node] for node in range(image.size)], image.shape)
        np.testing.assert_allclose(function(image, criterion), expected, rtol=1e-12)
        if measure != "degree":
            expected = 255 * (expected - expected.min()) / np.ptp(expected)
        for cutoff in (None, 20):
            filtered = visibility.filter_image(image, criterion, measure=measure, cutoff=cutoff)
            assert filtered.dtype == np.uint8
            np.testing.assert_allclose(
                filtered, expected.clip(0, (cutoff or 256) - 1), atol=0.50001
            )


def test_the_degree_filter_saturates():
    assert visibility.filter_image([np.arange(300) ** 2]).tolist() == [[255] * 300]


def test_filters_stretch_only_what_is_inside_the_mask():
    image, mask = data.camera()[:20, :20], np.tri(20, dtype=bool)
    filtered = visibility.filter_image(image, measure="neighbor_degree", mask=mask)
    assert (filtered[mask].min(), filtered[mask].max(), filtered[~mask].max()) == (0, 255, 0)


def test_a_code_lists_the_links_of_its_window():
    for window in np.random.default_rng(0).integers(0, 9, (50, 3, 3)):
        links = reference.visibility.graph(window)
        edges = visibility.patch_edges(visibility.patch_codes(window)[0, 0])
        assert set(edges) == {(a, b) for a in links for b in links[a] if a < b}


def test_matlab_numbers():
    # Rows 1-3, columns 1-3, diagonal and anti-diagonal, alone.
    assert visibility.to_matlab(128 >> np.arange(8)).tolist() == [1, 32, 4, 8, 16, 2, 64, 128]
    assert visibility.from_matlab(visibility.to_matlab(range(256))).tolist() == list(range(256))


@both_criteria
def test_link_overlap(criterion):
    def distant_links(image):
        links = reference.visibility.graph(image, criterion, mask=mask)
        return {
            (a, b)
            for a, b in product(links, links)
            if b in links[a] and np.abs(np.subtract(a, b)).max() > 1
        }

    rng = np.random.default_rng(0)
    first, second, mask = rng.random((8, 9)), rng.integers(0, 9, (8, 9)), rng.random((8, 9)) > 0.1
    one, other = distant_links(first), distant_links(second)
    found = visibility.link_overlap(np.where(mask, first, np.nan), second, criterion)
    assert found == len(one & other) / len(one | other)


def test_the_aggregate_graph_counts_layers():
    image = data.astronaut()[:6, :7]
    expected = sum(reference.visibility.adjacency(image[..., channel]) for channel in range(3))
    np.testing.assert_array_equal(visibility.Multiplex(image).aggregate.toarray(), expected)
