"""What must not change a result: units, layout, symmetry, and pixels outside the mask."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from sightwalk import visibility

PHOTO = data.camera()[60:190, 150:351]
MAPS = [visibility.degree_map, visibility.clustering_map, visibility.neighbor_degree_map]
FUNCTIONS = [
    *MAPS,
    visibility.degree_distribution,
    visibility.patch_codes,
    visibility.patch_profile,
    visibility.motif_profile,
]
both_criteria = pytest.mark.parametrize("criterion", ["natural", "horizontal"])
every_function = pytest.mark.parametrize("function", FUNCTIONS)


@both_criteria
@pytest.mark.parametrize(
    "function", [visibility.degree_map, visibility.patch_codes, visibility.motif_profile]
)
def test_units_and_types(backend, function, criterion):
    """Each type takes other lanes, or none, so the kernels check one another at a real size."""
    expected = function(PHOTO, criterion)
    wide = PHOTO.astype(np.int64)
    for image in (
        PHOTO / 255,
        (PHOTO / 255).astype(np.float32),
        PHOTO * 1e-15,
        (wide - 100) * 2.0**-1060,
        PHOTO.astype(np.float16) / 256,
        PHOTO.astype(np.float32),
        (wide * 9).astype(np.uint16),
        (wide * 257).astype(np.uint16),
        (wide - 128).astype(np.int8),
        (wide * 10**6 - 10**8).astype(np.int32),
        wide << 44,
        (wide - 128) << 56,
        PHOTO.astype(np.uint64) + np.uint64(2**64 - 256),
    ):
        np.testing.assert_array_equal(function(image, criterion), expected)


def test_horizontal_graphs_ignore_gamma():
    np.testing.assert_array_equal(
        visibility.degree_map(PHOTO**0.4, "horizontal"), visibility.degree_map(PHOTO, "horizontal")
    )


@both_criteria
@pytest.mark.parametrize("function", MAPS)
def test_maps_turn_and_flip_with_the_image(function, criterion):
    expected = function(PHOTO, criterion)
    for move in (np.transpose, np.flipud, np.fliplr, np.rot90):
        np.testing.assert_array_equal(function(move(PHOTO), criterion), move(expected))


@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "f2", "f4", "f8"])
def test_memory_layout(dtype):
    image = PHOTO[:20, :35].astype(dtype)
    unaligned = np.ndarray(image.shape, dtype, bytearray(image.nbytes + 1), offset=1)
    unaligned[:] = image
    frozen = image.copy()
    frozen.flags.writeable = False
    for layout in (
        unaligned,
        frozen,
        np.asfortranarray(image),
        image.astype(image.dtype.newbyteorder()),
        image[::-1, ::-1].copy()[::-1, ::-1],
        image.repeat(3, axis=1)[:, ::3],
        image.tolist(),
    ):
        np.testing.assert_array_equal(visibility.degree_map(layout), visibility.degree_map(image))
    repeated = np.broadcast_to(image[0], image.shape)
    np.testing.assert_array_equal(
        visibility.degree_map(repeated), visibility.degree_map(repeated.copy())
    )


@every_function
@pytest.mark.parametrize("channels", [1, 3, 4, 5])
def test_channels_are_separate_images(function, channels):
    rng = np.random.default_rng(0)
    image, mask = rng.integers(0, 256, (9, 70, channels), np.uint8), rng.random((9, 70)) > 0.05
    expected = [function(image[..., channel], mask=mask) for channel in range(channels)]
    for axis in (-1, 0, 1):
        moved = np.moveaxis(image, 2, axis)
        np.testing.assert_array_equal(function(moved, mask=mask, channel_axis=axis), expected)


@both_criteria
@pytest.mark.parametrize("function", [*FUNCTIONS, visibility.filter_image])
def test_pixels_outside_the_mask_change_nothing(function, criterion):
    image = PHOTO[:70, :80] * 2.0**45
    mask = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=image.shape), 3) > -0.03
    expected = np.ma.filled(function(image, criterion, mask=mask), 0)
    for found in (
        function(np.where(mask, image, 0.5), criterion, mask=mask.astype(np.uint8) * 255),
        function(image, criterion, mask=(mask * np.uint8(255)).view(bool)),
        function(np.where(mask, image, np.nan), criterion),
        function(np.ma.MaskedArray(np.where(mask, image, np.inf), ~mask), criterion),
    ):
        np.testing.assert_array_equal(np.ma.filled(found, 0), expected)


@every_function
def test_an_empty_mask_gives_zeros(function):
    assert not np.ma.filled(function(np.full((5, 5), np.nan)), 0).any()


@both_criteria
@pytest.mark.parametrize("function", MAPS)
def test_long_thin_images_equal_their_pieces(function, criterion):
    """Thin images take the scalar path, and their short pieces the vector one."""
    piece = PHOTO[:3].astype(np.float32) / 255
    piece[:, -1] = np.nan
    expected = np.tile(function(piece, criterion), 170)
    np.testing.assert_array_equal(function(np.tile(piece, 170), criterion), expected)


def test_a_batch_equals_its_images():
    images = [data.astronaut()[:9, :12], np.ma.masked_less(data.astronaut()[40:60, :8] / 255, 0.1)]
    blocks = [
        visibility.Block("degrees", "horizontal", 12),
        visibility.Block("patches", "natural"),
        visibility.Block("motifs", "natural"),
    ]
    expected = [
        np.hstack(
            [
                visibility.degree_distribution(image, "horizontal", max_degree=12, channel_axis=2),
                visibility.patch_profile(image, channel_axis=2),
                visibility.motif_profile(image, channel_axis=2).reshape(3, -1),
            ]
        )
        for image in images
    ]
    np.testing.assert_array_equal(visibility.histograms(images, blocks), expected)
