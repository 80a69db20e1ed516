"""Every visibility kernel against the plain-Python definitions, on every back end."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sightwalk import reference, visibility
from sightwalk.testing import check_variant, image_shapes, images, masked_images

CRITERIA = st.sampled_from(["natural", "horizontal"])
EXAMPLES = settings().max_examples
FEWER = EXAMPLES // 2


def pictures(min_side=1, shapes=None, **options):
    plain = images(shapes=image_shapes(min_side) if shapes is None else shapes, **options)
    return plain | masked_images(plain)


def check(name, inputs, **options):
    options.setdefault("criterion", CRITERIA)
    check_variant(getattr(visibility, name), getattr(reference.visibility, name), inputs, **options)


@pytest.mark.parametrize("criterion", ["natural", "horizontal"])
def test_degree_map(backend, criterion):
    check("degree_map", pictures(), criterion=criterion)


def test_natural_degrees_of_fractions(backend):
    check("degree_map", pictures(dtypes=["f4", "f8"]), criterion="natural")


def test_degree_distribution(backend):
    cutoffs = st.none() | st.integers(0, 300)
    check("degree_distribution", pictures(), max_degree=cutoffs, max_examples=FEWER)


def test_patch_codes(backend):
    check("patch_codes", pictures(3))


def test_patch_profile(backend):
    check(
        "patch_profile", pictures(3), stride=st.sampled_from([1, 1, 2, 3, 100]), max_examples=FEWER
    )


def test_motif_profile(backend):
    check("motif_profile", pictures(), max_examples=FEWER)


def test_adjacency(backend):
    def dense(image, criterion):
        matrix = visibility.adjacency(image, criterion)
        rows = np.repeat(np.arange(image.size), np.diff(matrix.indptr))
        assert (np.diff(rows * image.size + matrix.indices) > 0).all()
        return matrix.toarray()

    check_variant(
        dense, reference.visibility.adjacency, pictures(), criterion=CRITERIA, max_examples=FEWER
    )


def test_neighbor_degree_map(backend):
    check("neighbor_degree_map", pictures(), max_examples=FEWER)


def test_clustering_map(backend):
    # Triangles with sides of over 8 pixels take a path of their own.
    shapes = image_shapes() | st.tuples(st.integers(10, 21), st.integers(10, 21))
    check("clustering_map", pictures(shapes=shapes), max_examples=FEWER)


@given(st.data(), st.sampled_from([3, 4, 4, 5, 6, 8, 13]), CRITERIA)
def test_patch_counts(data, order, criterion):
    side = st.integers(order, order + 3)
    image = data.draw(pictures(shapes=st.tuples(side, side)))
    patches, counts = visibility.patch_counts(image, criterion, order=order)
    found = Counter(dict(zip(map(tuple, patches.tolist()), counts.tolist(), strict=True)))
    assert len(found) == len(patches)
    assert found == reference.visibility.patch_counts(image, criterion, order=order)


@given(st.data(), st.integers(2, 4), CRITERIA)
def test_multiplex_measures(data, channels, criterion):
    shape = st.just(data.draw(st.tuples(st.integers(1, 7), st.integers(1, 7))))
    dtype = data.draw(st.sampled_from(["u1", "i4", "f4"]))
    layers = [data.draw(pictures(shapes=shape, dtypes=[dtype]))]
    layers += [data.draw(images([dtype], shape)) for _ in range(channels - 1)]
    image = np.ma.dstack(layers)
    expected = reference.multiplex.multiplex_measures(image, criterion)
    assert visibility.multiplex_measures(image, criterion) == pytest.approx(expected, abs=1e-9)


def test_multiplex_of_more_layers_than_a_word_has_bits():
    image = np.random.default_rng(0).integers(0, 9, (2, 4, 67))
    expected = reference.multiplex.multiplex_measures(image)
    assert visibility.multiplex_measures(image) == pytest.approx(expected, abs=1e-9)


def test_the_check_rejects_a_variant_in_which_ties_do_not_block():
    def variant(image, criterion):
        tilted = image + 1e-3 * np.indices(image.shape)[1] ** 2
        return visibility.degree_map(tilted, criterion)

    with pytest.raises(AssertionError, match="not equal"):
        check_variant(
            variant,
            reference.visibility.degree_map,
            images(["u1"]),
            criterion="natural",
            max_examples=60,
        )


def test_the_check_rejects_a_variant_that_changes_its_input():
    def variant(image):
        degrees = visibility.degree_map(image)
        image ^= 1
        return degrees

    with pytest.raises(AssertionError, match="changed its input"):
        check_variant(variant, reference.visibility.degree_map, images(["u1"]), max_examples=5)
