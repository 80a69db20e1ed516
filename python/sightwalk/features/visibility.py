"""The features of Iacovacci and Lacasa: degree distributions and patch profiles."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from sightwalk import visibility
from sightwalk._options import one_of
from sightwalk.features.base import Features, map_items
from sightwalk.features.image_base import Image, ImageFeatures, by_channel

_CRITERIA: Sequence[visibility.Criterion] = ("natural", "horizontal")


class VisibilityFeatures(ImageFeatures):
    """Degree distributions and 3x3 patch profiles of each channel's visibility graphs.

    The method of Iacovacci and Lacasa, *Visibility graphs for image processing* (2020).
    `MultiplexPCA` reduces these features as the paper does.

    Parameters
    ----------
    features : {"both", "global", "local"}
        Global features are the degree distributions; local ones are the patch profiles.
    criterion : {"both", "natural", "horizontal"}
        The graphs to describe.
    max_degree : int, optional
        The last bin of the degree distributions: by default 80 (natural) and 40 (horizontal).
    motifs : bool
        Add the shares of order-4 motifs along each of the four directions.
    multiplex : bool
        Add the measures that compare the channels' graphs, as the last columns.
    n_jobs : int
        Threads; -1 is all cores.

    Examples
    --------
    >>> images = np.random.default_rng(0).integers(0, 256, (5, 32, 32, 3))
    >>> VisibilityFeatures().transform(images).shape  # 3 channels x (81 + 41 + 256 + 256)
    (5, 1902)
    """

    def __init__(
        self,
        features: Literal["both", "global", "local"] = "both",
        *,
        criterion: Literal["both", "natural", "horizontal"] = "both",
        max_degree: int | None = None,
        motifs: bool = False,
        multiplex: bool = False,
        n_jobs: int | None = -1,
    ) -> None:
        self.features = features
        self.criterion = criterion
        self.max_degree = max_degree
        self.motifs = motifs
        self.multiplex = multiplex
        self.n_jobs = n_jobs

    def blocks(self) -> list[visibility.Block]:
        """Return the histograms that describe a channel, in the order of the columns."""
        features = one_of("features", self.features, ("both", "global", "local"))
        wanted: dict[Literal["degrees", "patches", "motifs"], bool] = {
            "degrees": features != "local",
            "patches": features != "global",
            "motifs": self.motifs,
        }
        return [
            visibility.Block(kind, criterion, self.max_degree if kind == "degrees" else None)
            for kind, chosen in wanted.items()
            for criterion in self._criteria()
            if chosen
        ]

    def _criteria(self) -> Sequence[visibility.Criterion]:
        one_of("criterion", self.criterion, ("both", *_CRITERIA))
        return _CRITERIA if self.criterion == "both" else [self.criterion]

    def _describe(self, images: Sequence[Image]) -> Features:
        shares = visibility.histograms(images, self.blocks(), n_jobs=self.n_jobs)
        features = shares.reshape(len(images), -1)
        if not self.multiplex:
            return features
        # Threads go to the images of a batch, or else to the lines of its one image.
        inner_jobs = self.n_jobs if len(images) == 1 else 1
        measures = map_items(lambda image: self._measures(image, inner_jobs), images, self.n_jobs)
        return np.hstack([features, [list(row.values()) for row in measures]])

    def _measures(self, image: Image, n_jobs: int | None) -> dict[str, float]:
        image = np.atleast_3d(image)
        return {
            f"{criterion}_{name}": value
            for criterion in self._criteria()
            for name, value in visibility.multiplex_measures(
                image, criterion, n_jobs=n_jobs
            ).items()
        }

    def _names_for(self, n_channels: int) -> list[str]:
        bins = [name for block in self.blocks() for name in block.bin_names]
        names = by_channel(bins, n_channels)
        if self.multiplex and n_channels > 1:
            names += self._measures(np.zeros((3, 3, n_channels), np.uint8), 1)
        return names
