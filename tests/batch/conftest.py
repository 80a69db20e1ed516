import numpy as np
import pytest
from PIL import Image

from sightwalk.features.base import Extractor


class Sums(Extractor):
    """Features that show exactly which pixels reached the extractor."""

    takes = "image"

    def __init__(self, gain=1, refuses=None, n_jobs=-1):
        self.gain, self.refuses, self.n_jobs = gain, refuses, n_jobs

    def extract(self, X):
        images = [np.ma.atleast_3d(image) for image in X]
        rows = [
            [np.ma.count(image[..., 0]), *self.gain * image.sum(axis=(0, 1))] for image in images
        ]
        for index, row in enumerate(rows):
            if row[0] == self.refuses:
                raise ValueError(f"item {index}: it has {row[0]} pixels")
        return np.array(rows, float), ["pixels", *(f"sum{c}" for c in range(images[0].shape[2]))]

    def _feature_names(self):
        raise NotImplementedError


@pytest.fixture
def sums():
    return Sums()


@pytest.fixture
def save(tmp_path):
    """Save an array, or a flat 6 x 8 picture of one value, below the temporary folder."""

    def save_image(name, image=1):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(image, np.ndarray):
            image = np.full((6, 8, *np.shape(image)), image, np.uint8)
        Image.fromarray(image).save(path)
        return path

    return save_image
