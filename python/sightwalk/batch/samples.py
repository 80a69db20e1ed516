"""Cutting one file into the things that get a row: pictures, objects, tiles and outlines."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sightwalk import contour, io
from sightwalk.batch.discovery import File, suffix_of
from sightwalk.batch.rows import Row
from sightwalk.batch.settings import Sampling
from sightwalk.contour.tracing import Kind
from sightwalk.io.errors import cause_of
from sightwalk.io.outlines import OUTLINE_SUFFIXES
from sightwalk.io.pixels import Image, masked

Page = tuple[int | None, Image]
Window = tuple[slice, slice]


class Sample(NamedTuple):
    row: Row
    content: NDArray[Any]
    """A picture, or the corners of an outline."""
    inside: NDArray[np.bool_] | None = None
    """The object's pixels in the picture."""
    closed: bool | None = None
    """Set for the corners of an outline."""

    @property
    def is_picture(self) -> bool:
        # An .npy file may hold an outline's (N, 2) points.
        return self.content.shape[1:] != (2,)

    def image(self) -> Image:
        if self.closed is not None:
            raise ValueError("a texture method needs an image, not an outline; try --method shape")
        return self.content if self.inside is None else masked(self.content, ~self.inside)

    def points(self, kind: Kind) -> NDArray[Any]:
        if self.closed is not None:
            return contour.fill_polygon(self.content, self.closed)
        if self.inside is not None:
            # The margin tells the tracer which side is the background.
            return contour.outline(np.pad(self.inside, 1), "silhouette") - 1
        return contour.outline(self.content, kind) if self.is_picture else self.content


def is_outline_file(file: File) -> bool:
    return suffix_of(file.path) in OUTLINE_SUFFIXES


def samples_of(
    file: File, mask: File | None, sampling: Sampling, digests: bool = False
) -> Iterator[Sample]:
    """Yield a file's samples in a stable order. Grey pictures are (H, W), however saved."""
    row = Row(file.name, source=file.name, label=file.label)
    if is_outline_file(file):
        yield from _outlines(file.path, row)
        return
    count = 0
    for (page, picture), labels in _with_masks(io.read_pictures(file.path, sampling.pages), mask):
        image = io.as_grey_if_equal(picture)
        row = row._replace(page=page, digest=_digest(image) if digests else "")
        for sample in _cut(row, image, labels, sampling):
            count += 1
            yield sample
    if not count:
        raise ValueError("its mask is empty" if mask else "every pixel is transparent or no-data")


def _outlines(path: str, row: Row) -> Iterator[Sample]:
    outlines = io.read_outlines(path)
    totals, seen = Counter(outline.name for outline in outlines), Counter[str]()
    # The ROIs of a zip were drawn on one image; a table's outlines are separate specimens.
    one_image = suffix_of(path) == ".zip"
    for name, points, closed in outlines:
        seen[name] += 1
        own = row._replace(
            outline=name,
            object=seen[name] if totals[name] > 1 else None,
            source=row.file if one_image else f"{row.file}/{name}",
            digest=_digest(points),
        )
        yield Sample(own, points, closed=closed)


def _with_masks(pictures: Iterator[Page], mask: File | None) -> Iterator[tuple[Page, Image | None]]:
    """Pair each page with its own mask; a file's only mask serves every page."""
    masks = _masks(mask) if mask else iter(())
    first = list(itertools.islice(masks, 2))
    if len(first) < 2:
        yield from zip(pictures, itertools.repeat(first[0] if first else None))
        return
    for page, labels in itertools.zip_longest(pictures, itertools.chain(first, masks)):
        if page is None or labels is None:
            raise ValueError(f"its mask has {'more' if page is None else 'fewer'} pages than it")
        yield page, labels


def _masks(mask: File) -> Iterator[Image]:
    try:
        yield from io.read_masks(mask.path, "samples")
    except (OSError, ValueError) as error:
        raise ValueError(f"its mask {mask.name}: {cause_of(error)}") from error


def _digest(values: NDArray[Any]) -> str:
    digest = hashlib.sha256(f"{values.shape}{values.dtype}".encode())
    digest.update(np.ascontiguousarray(np.ma.filled(values, 0)).data)
    return digest.hexdigest()[:32]


def _cut(
    row: Row, image: Image, labels: NDArray[Any] | None, sampling: Sampling
) -> Iterator[Sample]:
    if labels is not None and labels.shape != image.shape[:2]:
        sizes = [f"{shape[1]} x {shape[0]}" for shape in (image.shape, labels.shape)]
        raise ValueError(f"the image is {sizes[0]} pixels but its mask is {sizes[1]}")
    for name, window in _tiles(image.shape, sampling):
        tile, tile_row = image[window], row._replace(tile=name)
        if labels is not None:
            for label, box in _objects(labels[window]):
                yield Sample(
                    tile_row._replace(object=label), tile[box], labels[window][box] == label
                )
        elif not _is_void(tile):
            yield Sample(tile_row, tile)


def _is_void(image: Image) -> bool:
    if isinstance(image, np.ma.MaskedArray):
        return not image.count()
    return image.dtype.kind == "f" and bool(np.isnan(image).all())


def _tiles(shape: tuple[int, ...], sampling: Sampling) -> Iterator[tuple[str | None, Window]]:
    if count := sampling.tiles:
        if min(shape[:2]) < 3 * count:
            raise ValueError(
                f"{shape[1]} x {shape[0]} pixels is too small for {count} x {count} tiles"
            )
        edges = [[length * step // count for step in range(count + 1)] for length in shape[:2]]
    elif size := sampling.tile_size:
        if min(shape[:2]) < size:
            raise ValueError(f"{shape[1]} x {shape[0]} pixels is less than one tile of {size}")
        edges = [list(range(0, length + 1, size)) for length in shape[:2]]
    else:
        yield None, (slice(None), slice(None))
        return
    rows, columns = (enumerate(itertools.pairwise(along), 1) for along in edges)
    for (down, row), (across, column) in itertools.product(rows, columns):
        yield f"r{down}c{across}", (slice(*row), slice(*column))


def _objects(labels: NDArray[Any]) -> Iterator[tuple[int, Window]]:
    """Yield each label with its box, widened so that even one pixel lies in a 3 x 3 picture."""
    from scipy.ndimage import find_objects

    numbers: Iterable[int] = itertools.count(1)
    # find_objects allocates a slot for every number up to the largest.
    if labels.max() > labels.size // 64:
        present = np.unique(labels[labels > 0])
        numbers, labels = present.tolist(), np.searchsorted(present, labels, side="right")
    for label, box in zip(numbers, find_objects(labels), strict=False):
        if box is not None:
            rows, columns = (slice(max(side.start - 2, 0), side.stop + 2) for side in box)
            yield label, (rows, columns)
