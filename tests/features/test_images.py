"""What all the image extractors share: masks, depths, channels and files."""

import numpy as np
import pytest
from PIL import Image

from sightwalk import features, io
from sightwalk.features import image_base

RNG = np.random.default_rng(0)
PICTURE = RNG.integers(0, 256, (20, 24, 3), dtype=np.uint8)
GREY = PICTURE[..., 0]


@pytest.fixture(
    params=[
        lambda: features.VisibilityFeatures(motifs=True),
        features.TextureFeatures,
        features.LBPFeatures,
        features.GLCMFeatures,
    ],
    ids=["visibility", "texture", "lbp", "glcm"],
)
def extractor(request):
    return request.param()


def saved(folder, *pictures):
    paths = [folder / f"{index}.png" for index in range(len(pictures))]
    for picture, path in zip(pictures, paths, strict=True):
        Image.fromarray(picture).save(path)
    return paths


def test_pixels_outside_the_mask_change_nothing(extractor):
    outside = np.repeat(RNG.random((20, 24, 1)) < 0.05, 3, axis=2)
    masked = [
        np.ma.MaskedArray(np.where(outside, junk, PICTURE / 7), outside) for junk in (0, np.inf)
    ]
    table = extractor.transform([*masked, np.where(outside, np.nan, PICTURE / 7), PICTURE / 7])
    np.testing.assert_array_equal(table[1:3], table[:2])
    assert not np.allclose(table[0], table[3])
    np.testing.assert_array_equal(extractor.transform(np.ma.stack(masked)), table[:2])


def test_a_masked_rectangle_equals_its_crop(extractor):
    masked = np.ma.masked_all_like(PICTURE)
    masked[3:15, 5:20] = PICTURE[3:15, 5:20]
    np.testing.assert_allclose(*extractor.transform([masked, PICTURE[3:15, 5:20]]), atol=0.05)


@pytest.mark.parametrize("pixels", [0, 1])
def test_tiny_regions_give_finite_features(extractor, pixels):
    image = np.full((5, 5), np.nan)
    image[2, :pixels] = 1
    assert np.isfinite(extractor.transform([image])).all()


def test_dim_and_bright_16_bit_data_equal_8_bit(extractor):
    wide = PICTURE.astype(np.uint16)
    table = extractor.transform([PICTURE, wide, wide * 256])
    np.testing.assert_allclose(table[1:], table[:2], atol=1e-9)


def test_bad_images_are_named(extractor):
    with pytest.raises(ValueError, match=r"item 1: .*inf"):
        extractor.transform([GREY, np.where(GREY > 99, np.inf, GREY)])
    with pytest.raises(TypeError, match=r"item 1: .*complex"):
        extractor.transform([GREY, GREY * 1j])
    with pytest.raises(ValueError, match=r"item 1: .*\(0, 24\)"):
        extractor.transform([GREY, GREY[:0]])
    with pytest.raises(ValueError, match=r"item 2: .* 1 channel.* item 0 has 3"):
        extractor.transform([PICTURE, PICTURE, GREY])
    with pytest.raises(ValueError, match=r"shape \(20, 24\); pass \[X\]"):
        extractor.transform(GREY)
    with pytest.raises(ValueError, match=r"item 0: .* 1 channel.* fitted images had 3"):
        extractor.fit([PICTURE]).transform([GREY])


def test_one_colour_image_is_not_taken_for_a_stack_of_thin_ones(extractor):
    with pytest.raises(ValueError, match=r"shape \(20, 24, 3\).*pass \[X\]"):
        extractor.transform(PICTURE)


def test_grey_pictures_saved_partly_as_rgb_work_in_any_order(tmp_path):
    grey, as_rgb, colour = saved(tmp_path, GREY, np.dstack([GREY] * 3), PICTURE)
    extractor = features.VisibilityFeatures()
    for batch in ([grey, as_rgb], [as_rgb, grey]):
        np.testing.assert_array_equal(extractor.transform(batch), extractor.transform([GREY] * 2))
    for batch in ([grey, colour], [colour, grey]):
        with pytest.raises(ValueError, match="3 channel"):
            extractor.transform(batch)
    np.testing.assert_array_equal(*extractor.fit([as_rgb]).transform([grey, as_rgb]))


def test_files_are_decoded_in_bounded_chunks_and_errors_keep_their_place(tmp_path, monkeypatch):
    held, sizes = [], []

    class Probe(features.VisibilityFeatures):
        def _describe(self, images):
            sizes.append(len(held))
            held.clear()
            return super()._describe(images)

    read = io.read_image
    monkeypatch.setattr(io, "read_image", lambda path: held.append(path) or read(path))
    monkeypatch.setattr(image_base, "_CHUNK_BYTES", 3 * GREY.nbytes)
    paths = saved(tmp_path, *[GREY] * 12, GREY[:2])
    with pytest.raises(ValueError, match=r"item 12: .*3 x 3"):
        Probe(n_jobs=1).transform(paths)
    assert max(sizes) == 3
