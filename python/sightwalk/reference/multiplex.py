"""Multiplex measures, straight from their definitions."""

import math
import statistics
from collections import Counter
from itertools import combinations, permutations

import numpy as np
from numpy.typing import ArrayLike

from .visibility import graph


def multiplex_measures(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> dict[str, float]:
    """The measures of an (H, W, C) image's multiplex graph."""
    pixels = np.asarray(image)
    inside = (~np.ma.getmaskarray(np.asanyarray(image)) & (pixels == pixels)).all(axis=2)
    if mask is not None:
        inside &= np.asarray(mask, bool)
    layers = [graph(channel, criterion, mask=inside) for channel in np.moveaxis(pixels, 2, 0)]
    count = len(layers)
    degrees = [[len(seen) for seen in layer.values()] for layer in layers]
    by_node = list(zip(*degrees, strict=True))

    links = Counter((a, b) for layer in layers for a in layer for b in layer[a])
    clustering = [
        _mean(
            [
                b in other[a]
                for layer, other in permutations(layers, 2)
                for a, b in combinations(layer[node], 2)
            ]
        )
        for node in layers[0]
    ]
    participation = [
        count / (count - 1) * (1 - sum((k / sum(node)) ** 2 for k in node)) if any(node) else 0
        for node in by_node
    ]
    measures = {
        "edge_overlap": _mean([holders / count for holders in links.values()]),
        "overlapping_degree": _mean([sum(node) for node in by_node]),
        "participation": _mean(participation),
        "clustering": _mean(clustering),
    }
    for name, measure in (("correlation", _correlation), ("mutual_information", _information)):
        for a, b in combinations(range(count), 2):
            measures[f"degree_{name}_{a}_{b}"] = measure(degrees[a], degrees[b])
    return measures


def _mean(values: list[float]) -> float:
    return sum(values) / max(len(values), 1)


def _correlation(first: list[int], second: list[int]) -> float:
    both_vary = len(set(first)) > 1 and len(set(second)) > 1
    return statistics.correlation(first, second) if both_vary else 0


def _information(first: list[int], second: list[int]) -> float:
    total, in_first, in_second = len(first), Counter(first), Counter(second)
    return sum(
        joint / total * math.log(joint * total / (in_first[a] * in_second[b]))
        for (a, b), joint in Counter(zip(first, second, strict=True)).items()
    )
