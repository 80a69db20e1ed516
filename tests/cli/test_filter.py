import numpy as np
import pytest
import tifffile
from click.testing import CliRunner
from PIL import Image

import sightwalk as sw
from sightwalk.cli import main

RNG = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, ["filter", *arguments])


@pytest.mark.parametrize(
    ("shape", "output"),
    [((9, 11), "o.png"), ((9, 11), "o.TIF"), ((9, 11, 3), "o.png"), ((9, 11, 3), "o.tif")]
    + [((9, 11, bands), "o.tiff") for bands in (2, 4, 5)],
)
def test_the_file_holds_the_filter(shape, output):
    image = RNG.integers(0, 2**16, shape, dtype=np.uint16)
    np.save("in.npy", image)
    assert run("in.npy", "-o", output).exit_code == 0
    expected = sw.visibility.filter_image(np.atleast_3d(image), channel_axis=2)
    np.testing.assert_array_equal(sw.read_image(output), np.dstack(expected).reshape(shape))


def test_options_and_mask_are_passed_on():
    image, inside = RNG.integers(0, 256, (12, 12), dtype=np.uint8), RNG.random((12, 12)) > 0.2
    Image.fromarray(image).convert("RGB").save("in.png")
    Image.fromarray(inside).save("mask.png")
    options = "--criterion horizontal --measure clustering --cutoff 99 --mask mask.png -j 1"
    assert run("in.png", "-o", "out.png", *options.split()).exit_code == 0
    expected = sw.visibility.filter_image(
        image, "horizontal", measure="clustering", cutoff=99, mask=inside
    )
    np.testing.assert_array_equal(sw.read_image("out.png"), expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grey.png -o out.jpg", "must end in .png or .tif"),
        ("grey.png -o ./grey.png", "is an input"),
        ("grey.png -o out.png --cutoff 0", "cutoff must be at least 1"),
        ("pages.tif -o out.png", "pages"),
        ("pages.tif -o out.png --pages channels", "cannot hold 2 channels"),
        ("pages.tif -o out.tif --pages channels --mask grey.png", "mask has shape (5, 5)"),
    ],
)
def test_mistakes_get_a_short_message_and_no_file(arguments, message, tmp_path):
    Image.new("L", (5, 5)).save("grey.png")
    for _ in range(2):
        tifffile.imwrite("pages.tif", np.eye(6, dtype=np.uint8), append=True, metadata=None)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(*arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
