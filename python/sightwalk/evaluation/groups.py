"""Which samples are not independent, and so must stay on one side of every split."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sightwalk.batch import Row
from sightwalk.evaluation.scoring_classifier import Indices


class Grouping(NamedTuple):
    groups: Indices
    within_image: bool
    notes: list[str]


def find_groups(rows: Sequence[Row], labels: NDArray[Any]) -> Grouping:
    """Group the parts of one image, identical images, and the user's own groups.

    Where every class is a single image, its parts are all there is to split.
    """
    sources = [row.source for row in rows]
    images = _joined(sources, [row.digest for row in rows])
    pieces = [(row.digest, row.object, row.tile) for row in rows]
    stated = [index if row.group is None else row.group for index, row in enumerate(rows)]
    n_sources, n_images = len(set(sources)), images.max() + 1
    cut = n_sources < len(rows)
    within_image = cut and len(set(zip(labels, images, strict=True))) == len(set(labels))

    notes = []
    if within_image:
        notes.append(
            "Each class is a single image, so the score is within-image: expect less on new images."
        )
    elif cut:
        notes.append("Samples cut from one image stay on one side of each split.")
    if n_images < n_sources:
        notes.append(f"Identical inputs stay together: {n_images} of {n_sources} are distinct.")
    return Grouping(
        _joined(pieces if within_image else images.tolist(), stated), within_image, notes
    )


def _joined(first: Sequence[Hashable], second: Sequence[Hashable]) -> Indices:
    """Number the sets of samples that a chain of equal keys, of either kind, connects."""
    count = len(first)
    leaders: dict[Hashable, int] = {}
    links = [
        (index, leaders.setdefault((kind, key), index))
        for kind, keys in enumerate((first, second))
        for index, key in enumerate(keys)
    ]
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)
