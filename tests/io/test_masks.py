import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.ndimage import gaussian_filter

import sightwalk as sw

DISC = np.hypot(*np.ogrid[-20:20, -24:24]) < 14
WHITE = DISC.astype(np.uint8) * 255


def read(path):
    (labels,) = sw.io.read_masks(path)
    return labels


@pytest.mark.parametrize(
    "image",
    [DISC, DISC.astype(np.uint8), WHITE, np.dstack([WHITE] * 3), np.dstack([0 * WHITE, WHITE])],
    ids=["bool", "0-1", "0-255", "rgb", "alpha"],
)
def test_a_black_and_white_mask_is_object_1(tmp_path, image):
    Image.fromarray(image).save(tmp_path / "a.png")
    assert_array_equal(read(tmp_path / "a.png"), DISC)


@pytest.mark.parametrize(("name", "blur"), [("a.jpg", 0), ("a.png", 0.7)])
def test_a_soft_edge_does_not_become_many_objects(tmp_path, name, blur):
    Image.fromarray(gaussian_filter(WHITE, blur)).save(tmp_path / name)
    assert (read(tmp_path / name) != DISC).sum() <= 8


@pytest.mark.parametrize("dtype", ["u2", "i4", "f4"])
def test_labels_keep_their_numbers(tmp_path, dtype):
    labels = np.array([[0, 1, 2], [5, 485, 0]], dtype)
    tifffile.imwrite(tmp_path / "a.tif", labels)
    assert_array_equal(read(tmp_path / "a.tif"), labels)


def test_all_255_labels_of_an_8_bit_image_are_kept(tmp_path):
    labels = np.arange(256, dtype=np.uint8).reshape(16, 16)
    Image.fromarray(labels).save(tmp_path / "a.png")
    assert_array_equal(read(tmp_path / "a.png"), labels)


def test_each_colour_is_an_object(tmp_path):
    Image.fromarray(np.uint8([[[0, 0, 0], [255, 0, 0], [0, 1, 2]]])).save(tmp_path / "a.png")
    assert read(tmp_path / "a.png").tolist() == [[0, 0xFF0000, 0x000102]]


def test_probabilities_are_refused(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", DISC * 0.75)
    with pytest.raises(ValueError, match=r"got 0\.75; threshold it"):
        read(tmp_path / "a.tif")
