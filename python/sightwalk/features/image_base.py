"""The base of the extractors that describe images: arrays, masked arrays or files."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sightwalk import _core, io
from sightwalk._options import job_count
from sightwalk.features.base import Extractor, Features, as_items, is_path, items_from, map_items

Image = NDArray[Any]

# Files are decoded a chunk at a time: about this many bytes, and never more files a thread.
_CHUNK_BYTES = 64 << 20
_MOST_FILES_A_THREAD = 64


class ImageFeatures(Extractor):
    """An extractor whose items are (H, W) or (H, W, C) arrays, masked or not, or paths.

    The columns depend on the number of channels, so `get_feature_names_out` names those of the
    images given to `fit`, else of the images last transformed, else of grey images.

    Attributes
    ----------
    n_channels_ : int
        Set by `fit`, after which `transform` refuses images with another number of channels.
    """

    takes = "image"
    _last_channels = 1

    @abstractmethod
    def _describe(self, images: Sequence[Image]) -> Features:
        """Return one row an image; all have the same number of channels."""

    @abstractmethod
    def _names_for(self, n_channels: int) -> list[str]:
        """Name the columns that images of `n_channels` give."""

    def extract(self, X: Any) -> tuple[Features, list[str]]:
        """Return the (n, F) features of a batch and their F names, changing nothing."""
        features, n_channels = self._describe_all(X)
        return features, self._names_for(n_channels)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the number of channels; nothing is learnt."""
        self.n_channels_ = channel_count(next(_chunks(as_items(X)[:1], 1))[0])
        return self

    def transform(self, X: Any) -> Features:
        """Return the (n, F) features of a batch of n images."""
        features, self._last_channels = self._describe_all(X, getattr(self, "n_channels_", None))
        return features

    def fit_transform(self, X: Any, y: Any = None) -> Features:
        """Do `fit` and `transform` in one pass over the batch."""
        features, self.n_channels_ = self._describe_all(X)
        return features

    def _feature_names(self) -> list[str]:
        return self._names_for(getattr(self, "n_channels_", self._last_channels))

    def _describe_all(
        self, X: Any, n_channels: int | None = None, source: str = "the fitted images had"
    ) -> tuple[Features, int]:
        if isinstance(X, np.ndarray) and X.ndim == 3 and X.shape[2] <= 4 < X.shape[1]:
            raise ValueError(
                f"X has shape {X.shape}, which looks like one colour image: pass [X], "
                "or list(X) for a stack of narrow grey images"
            )
        items, rows, start = as_items(X), [], 0
        is_settled = n_channels is not None
        for images in _chunks(items, self.n_jobs):
            if n_channels is None:
                n_channels, source = channel_count(images[0]), "item 0 has"
            for index, found in enumerate(map(channel_count, images), start):
                if found == n_channels:
                    continue
                # Grey pictures are often saved partly as RGB files.
                if {found, n_channels} == {1, 3} and is_path(items[index]):
                    if found == 1 and not is_settled:
                        return self._describe_all(items, 1, f"item {index} has")
                    convert = io.as_colour if found == 1 else io.as_grey_if_equal
                    images[index - start] = convert(images[index - start])
                if channel_count(images[index - start]) != n_channels:
                    raise ValueError(
                        f"item {index}: the image has {found} channel(s), but {source} {n_channels}"
                    )
            with items_from(start):
                rows.append(self._describe(images))
            start += len(images)
        return rows[0] if len(rows) == 1 else np.concatenate(rows), channel_count(images[0])


def channel_count(image: Image) -> int:
    return int(image.shape[2]) if image.ndim == 3 else 1


def by_channel(names: Sequence[str], n_channels: int) -> list[str]:
    """Repeat `names` for each channel, as "c0_name", "c1_name", ..."""
    return [f"c{channel}_{name}" for channel in range(n_channels) for name in names]


def _as_image(item: Any) -> Image:
    if is_path(item):
        return io.read_image(item)
    image: Image = np.asanyarray(item)
    if image.ndim not in (2, 3) or image.size == 0:
        raise ValueError(f"an image must have shape (H, W) or (H, W, C), got {image.shape}")
    return image


def _chunks(items: list[Any], n_jobs: int | None) -> Iterator[list[Image]]:
    """Yield the items as arrays: all at once if they are in memory, else a few files at a time."""
    if all(isinstance(item, np.ndarray) and 2 <= item.ndim <= 3 and item.size for item in items):
        yield items
        return
    threads = _core.thread_count(job_count(n_jobs))
    start, count = 0, threads
    while start < len(items):
        with items_from(start):
            images = map_items(_as_image, items[start : start + count], n_jobs)
        yield images
        start += len(images)
        fitting = _CHUNK_BYTES // max(image.nbytes for image in images)
        count = max(threads, min(fitting, 2 * count, _MOST_FILES_A_THREAD * threads))
