import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree

from sightwalk.contour import outline

ROWS, COLS = np.mgrid[:120, :150]


def blob(row=60, col=75, radius=40):
    angle = np.arctan2(ROWS - row, COLS - col)
    return np.hypot(ROWS - row, COLS - col) < radius * (1 + 0.2 * np.sin(3 * angle))


def rim(mask):
    return mask & ~ndimage.binary_erosion(mask)


def jpeg(image, quality):
    file = io.BytesIO()
    Image.fromarray(image).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def overlap(points, mask):
    found, expected = set(map(tuple, points)), set(map(tuple, np.argwhere(mask)))
    return len(found & expected) / len(found | expected)


def painted(mask, inside, outside):
    return np.where(mask[..., None], np.uint8(inside), np.uint8(outside))


def assert_outline(image, expected, **options):
    np.testing.assert_array_equal(outline(image, **options), np.argwhere(expected))


RADIUS = np.hypot(ROWS - 60, COLS - 75)
SILHOUETTES = {
    "blob": blob(),
    "off-centre": blob(25, 30, 15),
    "touching the border": blob(20, 130),
    "C": (RADIUS > 35) & (RADIUS < 50) & ((COLS < 75) | (abs(ROWS - 60) > 12)),
    "most of the picture": (abs(ROWS - 60) < 57) & (abs(COLS - 75) < 72),
    "tight crop": (abs(ROWS - 59.5) + abs(COLS - 74.5) < 115),
    "tiny": RADIUS < 2.5,
    "needle": np.pad(np.ones((6, 600), bool), 5),
}
TEXTURE = np.random.default_rng(0).integers(0, 256, (*ROWS.shape, 3), np.uint8)
ENCODINGS = {
    "bool": lambda mask: mask,
    "0/1": lambda mask: mask.astype(np.int64),
    "0/255": lambda mask: mask.astype(np.uint8) * 255,
    "big-endian": lambda mask: (mask * 300 + 7).astype(">u2"),
    "extreme floats": lambda mask: np.where(mask, 1.7e308, -1.7e308),
    "float16": lambda mask: mask.astype(np.float16),
    "red on green": lambda mask: painted(mask, (200, 0, 0), (0, 200, 0)),
    "masked": lambda mask: np.ma.array(np.zeros(mask.shape), mask=~mask),
    "alpha": lambda mask: painted(mask, (0, 0, 0, 255), (0, 0, 0, 0)),
    "NaN": lambda mask: np.where(mask, 1.0, np.nan),
}


@pytest.mark.parametrize("shape", SILHOUETTES)
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_one_silhouette_gives_one_outline(shape, encoding):
    mask = SILHOUETTES[shape]
    assert_outline(ENCODINGS[encoding](mask), rim(mask))
    assert_outline(ENCODINGS[encoding](~mask), rim(mask))


@pytest.mark.parametrize("shape", ["blob", "off-centre", "C", "tiny"])
def test_dust_and_holes_are_ignored(shape):
    mask = SILHOUETTES[shape]
    specks = np.random.default_rng(1).random(mask.shape) < 0.004
    dirty = mask ^ (specks & ~ndimage.binary_dilation(rim(mask), iterations=3))
    dirty &= ~ndimage.binary_erosion(mask, iterations=10)
    assert_outline(dirty, rim(mask))
    assert_outline(~dirty, rim(mask))


def test_a_cut_out_is_its_opaque_part():
    assert_outline(np.ma.array(TEXTURE, mask=np.dstack([~blob()] * 3)), rim(blob()))
    assert_outline(np.dstack([TEXTURE, blob() * np.uint8(255)]), rim(blob()))


@pytest.mark.parametrize("hidden", [ROWS + COLS < 15, rim(ROWS >= 0)], ids=["corner", "frame"])
def test_a_transparent_margin_is_background(hidden):
    picture = np.where(blob() | hidden, 0, 255)
    assert_outline(np.ma.array(picture, mask=hidden), rim(blob()))


def scattered():
    points = np.argwhere(rim(blob()))
    points += np.random.default_rng(2).integers(-3, 4, points.shape)
    mask = np.zeros(ROWS.shape, bool)
    mask[tuple(points.T)] = True
    return mask


DRAWINGS = {
    "closed": rim(blob()),
    "broken": rim(blob()) & (COLS % 20 > 4),
    "scattered": scattered(),
    "nested": rim(blob()) | rim(blob(radius=10)),
    "thick": ndimage.binary_dilation(rim(np.kron(blob(), np.ones((4, 4), bool))), iterations=2),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_drawings_keep_all_their_pixels(name):
    assert_outline(DRAWINGS[name], DRAWINGS[name])
    assert_outline(~DRAWINGS[name], DRAWINGS[name])


def test_faint_pixels_of_a_clean_drawing_count():
    image = ndimage.gaussian_filter(rim(blob()) * 255.0, 0.5, radius=1).astype(np.uint8)
    image[3, 5:25] = 2
    assert_outline(image, image > 0)
    assert_outline(255 - image, image > 0)


@pytest.mark.parametrize("quality", [50, 75, 95])
@pytest.mark.parametrize("colours", [(255, 0), (0, 255), ((200, 30, 30), (255, 255, 255))])
@pytest.mark.parametrize("name", ["silhouette", "closed", "broken", "scattered"])
def test_jpeg_fringes_are_left_out(name, colours, quality):
    mask = DRAWINGS.get(name, blob())
    saved = jpeg(painted(mask, *colours).squeeze(), quality)
    assert overlap(outline(saved), DRAWINGS.get(name, rim(mask))) > 0.9


def test_a_noisy_scan_keeps_only_the_line():
    line = rim(blob())
    scan = np.where(line, 40, 200) + np.random.default_rng(3).normal(0, 12, line.shape)
    assert overlap(outline(scan), line) > 0.98


def test_a_shaded_photograph_is_followed_to_its_dim_edge():
    rng = np.random.default_rng(4)
    photo = np.where(blob(), 90 + 150 * np.clip((COLS - 35) / 50, 0, 1), 20)
    photo = ndimage.gaussian_filter(photo, 0.8) + rng.normal(0, 3, photo.shape)
    photo[5:8, 5:8] = 255
    for found in outline(photo), outline(-photo):
        expected = np.argwhere(rim(blob()))
        assert KDTree(found).query(expected)[0].max() < 2
        assert KDTree(expected).query(found)[0].max() < 2


@pytest.mark.parametrize("bright", [RADIUS < 22, COLS > 75], ids=["nucleus", "half"])
def test_an_object_of_two_tones_is_whole(bright):
    photo = np.where(blob(), np.where(bright, 250, 70), 10)
    photo = photo + np.random.default_rng(6).normal(0, 3, photo.shape)
    assert_outline(photo, rim(blob()))
    assert_outline(-photo, rim(blob()))


def test_a_glow_is_no_part_of_the_object():
    glow = 80 * np.exp(-ndimage.distance_transform_edt(~blob()) / 8)
    assert_outline(np.where(blob(), 250, glow), rim(blob()))


def test_a_small_dim_object_survives_noise_and_a_hot_pixel():
    mask = RADIUS < 5
    photo = (100 + 60 * mask + np.random.default_rng(5).normal(0, 7, mask.shape)).astype(np.uint16)
    photo[10, 10] = 65535
    assert overlap(outline(photo), rim(mask)) > 0.9


def test_kind_overrides_the_guess():
    assert_outline(blob(), blob(), kind="drawing")
    assert_outline(DRAWINGS["nested"], DRAWINGS["closed"], kind="silhouette")


def test_the_image_is_left_as_it_was():
    image = np.asfortranarray(blob() * 3.0)
    image.flags.writeable = False
    assert_outline(image, rim(blob()))


@pytest.mark.parametrize(
    ("image", "options", "error", "message"),
    [
        (np.zeros((5, 5)), {}, ValueError, "blank"),
        (np.full((5, 5), np.nan), {}, ValueError, "blank"),
        (np.zeros(5), {}, ValueError, r"\(5,\)"),
        (np.zeros((0, 5)), {}, ValueError, r"\(0, 5\)"),
        (np.array([[0, np.inf]]), {}, ValueError, "inf"),
        (np.array([["a"]]), {}, TypeError, "U1"),
        (np.eye(5), {"kind": "photo"}, ValueError, "'photo'"),
    ],
)
def test_bad_input_is_named(image, options, error, message):
    with pytest.raises(error, match=message):
        outline(image, **options)
