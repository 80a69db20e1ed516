import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from sightwalk.cli import main


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(main, [str(each) for each in arguments])


@pytest.fixture
def texture():
    """Make 8-bit noise that is plain (kind 0), or streaked down (1) or across (2)."""
    generator = np.random.default_rng(0)

    def make(kind, size=24):
        noise = generator.random((size, size))
        if kind:
            noise = sum(np.roll(noise, shift, kind - 1) for shift in range(4)) / 4
        return (255 * noise).astype(np.uint8)

    return make


@pytest.fixture
def save(tmp_path):
    def write(name, image):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def folder(tmp_path, texture, save):
    """Three classes of four pictures."""
    for kind, name in enumerate(["plain", "down", "across"]):
        for number in range(4):
            save(f"data/{name}/{number}.png", texture(kind, 48))
    return tmp_path / "data"
