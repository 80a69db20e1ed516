"""Input that strains counters, floats, memory or patience."""

import time

import numpy as np
import pytest

from sightwalk import reference, visibility
from sightwalk.features import TextureFeatures

IMAGE = np.random.default_rng(0).integers(0, 9, (6, 7))
KERNELS = ["degree_map", "clustering_map", "neighbor_degree_map", "patch_codes", "motif_profile"]


def extremes(dtype):
    if np.dtype(dtype).kind != "f":
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        return [least, least + 1, 0, most // 2, most // 2 + 1, most - 1, most]
    limits = np.finfo(dtype)
    sizes = [0.0, limits.smallest_subnormal, limits.smallest_normal, 1, limits.max / 2, limits.max]
    return sizes + [-size for size in sizes]


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "u8", "f2", "f4", "f8"])
def test_the_extremes_of_a_type_side_by_side(backend, dtype):
    image = np.random.default_rng(1).choice(np.array(extremes(dtype), dtype), (5, 12))
    for criterion in ("natural", "horizontal"):
        for name in KERNELS:
            expected = getattr(reference.visibility, name)(image, criterion)
            np.testing.assert_array_equal(getattr(visibility, name)(image, criterion), expected)
    assert np.isfinite(TextureFeatures().transform([image])).all()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_fractions_that_differ_by_about_their_margins(backend, dtype):
    """Here the quick arithmetic is often unsure, and bounds must allow for the margins."""
    rng = np.random.default_rng(2)
    step = float(np.finfo(dtype).eps) * (1 if dtype is np.float32 else 32)
    for slope in (0, 1 / 64, -1 / 80):
        nudges = rng.integers(-4, 5, (2, 70)) * (rng.random((2, 70)) < 0.3)
        image = ((1 + slope * np.arange(70)) * (1 + step * nudges)).astype(dtype)
        expected = reference.visibility.adjacency(image)
        np.testing.assert_array_equal(visibility.adjacency(image).toarray(), expected)
        np.testing.assert_array_equal(visibility.degree_map(image).ravel(), expected.sum(axis=0))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_vector_and_scalar_paths_agree_on_nearly_flat_lines(backend, dtype):
    """Only a few lines in a thousand show a bound that forgets a margin."""
    rng, count, length = np.random.default_rng(3), 2000, 70
    margin = 2.0**-23 if dtype is np.float32 else 2.0**-46
    nudges = rng.integers(-9, 10, (count, length)) // rng.choice([1, 2, 4], (count, 1))
    nudges *= rng.random((count, length)) < rng.choice([0.1, 0.3], (count, 1))
    domes = rng.choice([0, 0, 0.003, 0.03, 0.3], (count, 1)) * (np.arange(length) - 30) ** 2
    lines = (rng.choice([-1, 1], (count, 1)) + margin * (nudges - domes)).astype(dtype)
    lines[:, -1] = np.nan
    # Joined, they are too long for a strip.
    scalar = visibility.degree_map(lines.reshape(1, -1)).reshape(count, 1, length)
    np.testing.assert_array_equal([visibility.degree_map([line]) for line in lines], scalar)


@pytest.mark.parametrize(("dtype", "scale"), [("f4", 1), ("f8", 1), ("f8", 2.0**-1022)])
def test_triples_within_rounding_of_the_edge(backend, dtype, scale):
    margin = 2.0**-23 if dtype == "f4" else 2.0**-46
    first, last = np.random.default_rng(4).uniform(-1, 1, (2, 150)).astype(dtype).astype(float)
    middle = (first + last - margin * (abs(first) + abs(last))) / 2
    triples = (np.column_stack([first, middle - margin * abs(middle), last]) * scale).astype(dtype)
    # One window at a time, since one that is unsure sends its neighbours the exact way too.
    for triple in triples:
        linked = reference.visibility.degree_map([triple])[0, 0] == 2
        assert visibility.patch_codes([triple] * 3)[0, 0] >> 7 == linked


@pytest.mark.parametrize("unit", [5e-324, 1.9e307])
def test_slopes_that_would_underflow_or_overflow(backend, unit):
    for line in np.random.default_rng(5).integers(-9, 10, (20, 1, 8)) * unit:
        expected = reference.visibility.degree_map(line)
        np.testing.assert_array_equal(visibility.degree_map(line), expected)


def test_masks_of_every_form():
    inside = IMAGE > 1
    expected = reference.visibility.degree_map(IMAGE, mask=inside)
    for mask in (
        inside.tolist(),
        np.asfortranarray(inside),
        inside * 256,
        inside * -0.25,
        (inside * np.uint8(255)).view(bool),  # As Pillow gives a 1-bit picture.
        np.where(inside, 1, np.nan),
        np.ma.MaskedArray(np.ones_like(inside), ~inside),
    ):
        np.testing.assert_array_equal(visibility.degree_map(IMAGE, mask=mask), expected)


def test_a_long_strip_past_the_limit_is_refused_before_its_end():
    rows = np.broadcast_to(np.arange(200_000.0) ** 2 / 3, (64, 200_000))
    start = time.process_time()
    with pytest.raises(ValueError, match="limit of 500000000 links"):
        visibility.adjacency(rows, n_jobs=1)
    # The first strip alone would take a hundred times as long as the refusal.
    assert time.process_time() - start < 15


def test_more_patches_than_memory_holds_are_refused():
    with pytest.raises(ValueError, match="201601 windows of order 64, and the limit is 41335"):
        visibility.patch_counts(np.zeros((512, 512)), order=64)


def test_a_huge_cut_off_only_adds_zeros():
    shares = visibility.histograms([IMAGE], [visibility.Block("degrees", "natural", 10**6)])
    assert shares.shape == (1, 1, 10**6 + 1)
    np.testing.assert_array_equal(shares[0, 0, :81], visibility.degree_distribution(IMAGE))
