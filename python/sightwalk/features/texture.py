"""The recommended texture descriptor."""

from collections.abc import Iterable, Sequence

import numpy as np

from sightwalk import _core
from sightwalk._options import job_count, whole_number
from sightwalk.features.base import Features
from sightwalk.features.image_base import Image, ImageFeatures, by_channel, channel_count
from sightwalk.visibility.batch import prepare_batch


class TextureFeatures(ImageFeatures):
    """Statistics of each channel's weighted visibility graph, at several scales.

    Every pixel is described by the links that pass over it, in the image and in its negative.
    The features are the means of those measures, and their correlations with each
    other, across scales and across channels. They do not depend on the pixel type or the exposure.

    Parameters
    ----------
    steps : sequence of int
        The scales: how far from a pixel the ends of its links lie. Increasing powers of two, up
        to 32. Start at 2 for noisy images, and go further for coarse textures.
    oriented : bool
        If False, leave out the features that say which way the texture runs. The rest do not
        change when an image is mirrored or turned by a right angle, and little at other angles.
    n_jobs : int
        Threads; -1 is all cores.

    Examples
    --------
    >>> image = np.random.default_rng(0).integers(0, 256, (40, 50))
    >>> features = TextureFeatures(oriented=False).transform([image, np.rot90(image) / 255])
    >>> bool(np.allclose(features[0], features[1], atol=1e-3))
    True
    """

    def __init__(
        self, steps: Sequence[int] = (1, 2, 4, 8), *, oriented: bool = True, n_jobs: int | None = -1
    ) -> None:
        self.steps = steps
        self.oriented = oriented
        self.n_jobs = n_jobs

    def _descriptor(self, n_channels: int) -> _core.TextureDescriptor:
        if not isinstance(self.steps, Iterable):
            raise TypeError(f"steps must be a sequence such as (1, 2, 4), got {self.steps!r}")
        if not isinstance(self.oriented, bool | np.bool_):
            raise TypeError(f"oriented must be True or False, got {self.oriented!r}")
        steps = [whole_number("a step", step, 1) for step in self.steps]
        return _core.TextureDescriptor(steps, bool(self.oriented), n_channels)

    def _describe(self, images: Sequence[Image]) -> Features:
        descriptor = self._descriptor(channel_count(images[0]))
        features = descriptor.describe(prepare_batch(images, 1), job_count(self.n_jobs))
        return features.reshape(len(images), -1)

    def _names_for(self, n_channels: int) -> list[str]:
        return by_channel(self._descriptor(n_channels).names(), n_channels)
