"""Labelled samples with their features, from files or from memory."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import batch, io
from sightwalk.evaluation.folds import encode, listed
from sightwalk.features.base import Extractor, Features, as_items, is_path

Stages = Callable[[str], AbstractContextManager[Callable[[int, int], None] | None]]
"""Given the name of a stage of work, makes a context that gives a function of (done, total)."""
Pictures = Callable[[Iterable[int]], Iterator[tuple[int, NDArray[Any]]]]


def silent(stage: str) -> AbstractContextManager[None]:
    return nullcontext()


@dataclass(frozen=True)
class Samples:
    """The n samples that have a class.

    Attributes
    ----------
    rows : list of Row
        Where each came from.
    labels : ndarray of shape (n,)
    features, names : list
        For each extractor, an (n, F) array and the F names.
    channels : int or None
        How many channels the images have; None for outlines.
    pictures : callable
        Yields the given indices with their images or (N, 2) points.
    notes : list of str
        What was left out.
    failures, skipped
        As in `batch.Dataset`.
    """

    rows: list[batch.Row]
    labels: NDArray[Any]
    features: list[Features]
    names: list[list[str]]
    channels: int | None
    pictures: Pictures
    notes: list[str] = field(default_factory=list)
    failures: list[batch.Failure] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)


def load_samples(
    data: Any,
    labels: ArrayLike | None,
    groups: ArrayLike | None,
    extractors: Sequence[Extractor],
    sampling: batch.Sampling | None,
    n_jobs: int | None,
    stages: Stages,
) -> Samples:
    """Describe files that carry their classes, or items that come with `labels`."""
    # Methods that differ only in their classifier share one extraction.
    keys = [(type(each), str(each.get_params())) for each in extractors]
    distinct = dict(zip(keys, extractors, strict=True))
    slots = [list(distinct).index(key) for key in keys]
    if labels is not None:
        if sampling is not None:
            raise ValueError(
                "sampling cuts files, whose classes come from folders or from Sampling(labels=); "
                "it cannot be used with a list of labels"
            )
        threaded = batch.configured(list(distinct.values()), {"n_jobs": n_jobs})
        return _from_items(as_items(data), labels, groups, threaded, slots)
    inputs = [data] if is_path(data) else as_items(data)
    if groups is not None or not all(map(is_path, inputs)):
        raise ValueError("arrays and groups need labels: pass one for each item, as labels=")
    with stages("Extracting") as progress:
        dataset = batch.collect(
            inputs, list(distinct.values()), sampling, n_jobs=n_jobs, progress=progress
        )
    return _from_dataset(dataset, slots)


def name_of(row: batch.Row) -> str:
    return f"{row.file} ({row.part})" if row.part else row.file


def _from_dataset(dataset: batch.Dataset, slots: list[int]) -> Samples:
    kept = [index for index, row in enumerate(dataset.rows) if row.label is not None]
    if not kept:
        raise ValueError(
            "no sample has a class: put each class in a folder of its own, "
            "or give a table that lists these files with --labels"
        )
    notes = []
    if unlabelled := [name_of(row) for row in dataset.rows if row.label is None]:
        notes.append(f"Left out, for want of a class: {listed(unlabelled)}.")
    if dataset.failures:
        notes.append(f"Left out, as unusable: {listed([each.file for each in dataset.failures])}.")

    def pictures(indices: Iterable[int]) -> Iterator[tuple[int, NDArray[Any]]]:
        own = {kept[index]: index for index in indices}
        return ((own[index], picture) for index, picture in dataset.pictures(own))

    rows = [dataset.rows[index] for index in kept]
    tables = [table[kept] if unlabelled else table for table in dataset.features]
    return Samples(
        rows,
        np.array([row.label for row in rows]),
        [tables[slot] for slot in slots],
        [dataset.names[slot] for slot in slots],
        dataset.channels,
        pictures,
        notes,
        dataset.failures,
        dataset.skipped,
    )


def _from_items(
    items: list[Any],
    labels: ArrayLike,
    groups: ArrayLike | None,
    extractors: Sequence[Extractor],
    slots: list[int],
) -> Samples:
    classes, truth = encode("labels", labels, len(items))
    members = range(len(items)) if groups is None else encode("groups", groups, len(items))[1]
    tables, names = zip(*(extractor.extract(items) for extractor in extractors), strict=True)
    rows = [
        batch.Row(
            str(item) if is_path(item) else f"item {index}",
            source=str(index),
            # Copies have equal features, whether they come as arrays, lists or files.
            digest=hashlib.sha256(values.tobytes()).hexdigest(),
            group=str(group),
        )
        for index, (item, values, group) in enumerate(zip(items, tables[0], members, strict=True))
    ]

    def pictures(indices: Iterable[int]) -> Iterator[tuple[int, NDArray[Any]]]:
        for index in indices:
            item = items[index]
            yield index, io.read_image(item) if is_path(item) else np.asanyarray(item)

    takes_images = any(extractor.takes == "image" for extractor in extractors)
    channels = np.atleast_3d(next(pictures([0]))[1]).shape[2] if takes_images else None
    features, columns = [tables[slot] for slot in slots], [names[slot] for slot in slots]
    return Samples(rows, classes[truth], features, columns, channels, pictures)
