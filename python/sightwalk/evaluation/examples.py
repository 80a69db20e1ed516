"""Small labelled sets that need no download, for the demo and for trying things out."""

import numpy as np
from numpy.typing import NDArray

from sightwalk import contour

# Each family's radius is 1 plus these waves, as {waves a turn: amplitude}.
_FAMILIES = {
    "oval": {2: 0.25},
    "egg": {2: 0.25, 3: 0.07},
    "toothed": {2: 0.25, 19: 0.025},
    "wavy": {2: 0.25, 8: 0.04},
    "heart": {1: 0.55, 2: -0.2, 3: 0.15},
    "five-lobed": {1: 0.15, 5: 0.25},
}
_WOBBLES = np.arange(2, 7)


def texture_tiles(size: int = 32) -> tuple[list[NDArray[np.uint8]], list[str]]:
    """Return square tiles of scikit-image's brick, grass and gravel photographs, and labels."""
    from skimage import data

    tiles, labels = [], []
    for name in ("brick", "grass", "gravel"):
        picture = getattr(data, name)()
        # Every other tile, so that none touches another.
        corners = range(0, len(picture) - size + 1, 2 * size)
        own = [picture[top : top + size, left : left + size] for top in corners for left in corners]
        tiles += own
        labels += [name] * len(own)
    return tiles, labels


def generated_outlines(count: int = 20, seed: int = 0) -> tuple[list[NDArray[np.int64]], list[str]]:
    """Return `count` outlines of each of six leaf-like families, and labels.

    Each is (N, 2) pixels in order along the outline, with its own size, turn and wobble.
    """
    generator = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 240, endpoint=False)
    outlines, labels = [], []
    for name, waves in _FAMILIES.items():
        for _ in range(count):
            radii = 1 + sum(
                size * generator.uniform(0.8, 1.2) * np.cos(number * angles)
                for number, size in waves.items()
            )
            phases = generator.uniform(0, 2 * np.pi, len(_WOBBLES))
            radii += 0.012 * np.cos(np.outer(angles, _WOBBLES) + phases).sum(axis=1)
            turned = angles + generator.uniform(0, 2 * np.pi)
            corners = generator.uniform(40, 80) * radii * np.array([np.sin(turned), np.cos(turned)])
            pixels = contour.fill_polygon(corners.T).round().astype(np.int64)
            outlines.append(contour.vertices(pixels))
            labels.append(name)
    return outlines, labels
