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
