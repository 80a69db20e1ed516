"""Histograms of many images in one parallel call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import in_item, job_count, one_of
from sightwalk.visibility._input import (
    Arrays,
    Criterion,
    is_natural,
    is_ready,
    prepare,
    require_window,
)
from sightwalk.visibility.degrees import degree_bins

_DIRECTIONS = ("row", "column", "diagonal", "antidiagonal")


@dataclass(frozen=True)
class Block:
    """One histogram of a channel, for `histograms`.

    Parameters
    ----------
    kind : {"degrees", "patches", "motifs"}
        That of `degree_distribution`, `patch_profile` or `motif_profile`.
    criterion : {"natural", "horizontal"}
    max_degree : int, optional
        As in `degree_distribution`.
    """

    kind: Literal["degrees", "patches", "motifs"]
    criterion: Criterion
    max_degree: int | None = None

    def __post_init__(self) -> None:
        one_of("kind", self.kind, ("degrees", "patches", "motifs"))
        degree_bins(is_natural(self.criterion), self.max_degree)

    @property
    def n_bins(self) -> int:
        """The number of bins."""
        if self.kind == "degrees":
            return degree_bins(is_natural(self.criterion), self.max_degree)
        return 256 if self.kind == "patches" else 8 * len(_DIRECTIONS)

    @property
    def bin_names(self) -> list[str]:
        """A name for each bin, such as ``natural_degree_8``."""
        if self.kind == "degrees":
            names = [f"degree_{degree}" for degree in range(self.n_bins)]
        elif self.kind == "patches":
            names = [f"patch_{code}" for code in range(self.n_bins)]
        else:
            names = [f"motif_{direction}_{code}" for direction in _DIRECTIONS for code in range(8)]
        return [f"{self.criterion}_{name}" for name in names]

    def _arguments(self) -> tuple[str, bool, int]:
        return (
            self.kind[0],
            is_natural(self.criterion),
            self.n_bins if self.kind == "degrees" else 1,
        )


def histograms(
    images: Iterable[ArrayLike], blocks: Sequence[Block], *, n_jobs: int | None = -1
) -> NDArray[np.float64]:
    """Return several histograms of each channel of each image, in one parallel call.

    Parameters
    ----------
    images : sequence of (H, W) or (H, W, C) arrays
        Sizes and types may differ; the number of channels may not. Masked arrays and NaN work.
    blocks : sequence of Block
    n_jobs : int
        Threads; -1 is all cores.

    Returns
    -------
    (images, C, bins) array
        The blocks' shares, side by side. C is 1 for grey images.

    Examples
    --------
    >>> blocks = [Block("degrees", "horizontal"), Block("patches", "natural")]
    >>> histograms([np.eye(8), np.eye(5)], blocks).shape
    (2, 1, 297)
    """
    if not (isinstance(blocks, Sequence) and all(isinstance(block, Block) for block in blocks)):
        raise TypeError(f"blocks must be a sequence of Block, got {blocks!r}")
    batch = prepare_batch(images, 3 if any(block.kind == "patches" for block in blocks) else 1)
    arguments = [block._arguments() for block in blocks]
    shares = _core.batch_histograms(batch, arguments, job_count(n_jobs))
    channels = batch[0][0].shape[2] if batch and batch[0][0].ndim == 3 else 1
    return shares.reshape(len(batch), channels, sum(block.n_bins for block in blocks))


def prepare_batch(images: Iterable[ArrayLike], least_side: int) -> list[Arrays]:
    """Prepare (H, W) or (H, W, C) images for the extension; an error names its item."""
    batch: list[Arrays] = []
    try:
        for image in images:
            # This loop is a batch's only serial stage, so plain arrays take a short cut.
            if type(image) is np.ndarray and is_ready(image, least_side):
                batch.append((image, None))
                continue
            arrays = prepare(image, None, 2 if np.ndim(image) == 3 else None)
            require_window(arrays, least_side)
            batch.append(arrays)
    except (TypeError, ValueError) as error:
        raise in_item(len(batch), error) from None
    return batch
