"""The features of `sightwalk.TextureFeatures`, straight from their definition.

Layers are standardised in exact arithmetic; roots and logarithms are taken in double precision.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .visibility import DIRECTIONS, Pixel

Exact: TypeAlias = dict[Pixel, Fraction]
Layer: TypeAlias = dict[Pixel, float]
Maps: TypeAlias = dict[str, list[float]]

_DIRECTED = ("natural", "neg_natural", "slope")
_LINKS = (*_DIRECTED, "horizontal", "neg_horizontal", "graze")


def features(image: ArrayLike, steps: Sequence[int] = (1, 2, 4, 8)) -> dict[str, float]:
    """Return an (H, W) or (H, W, C) image's features by name; none for a channel without nodes."""
    pixels = np.ma.masked_invalid(np.ma.atleast_3d(image))
    channels = [
        {
            (row, col): Fraction(value)
            for row, line in enumerate(pixels[:, :, channel].tolist())
            for col, value in enumerate(line)
            if value is not None
        }
        for channel in range(pixels.shape[2])
    ]
    found: dict[str, float] = {}
    for index, own in enumerate(channels):
        following = channels[(index + 1) % len(channels)]
        if nodes := sorted(own.keys() & following.keys()):
            own, following = ({node: layer[node] for node in nodes} for layer in (own, following))
            described = _own_features(own, steps)
            if len(channels) > 1:
                described |= _colour_features(own, following, steps[-3:])
            found |= {f"c{index}_{name}": value for name, value in described.items()}
    return found


def measures(layer: Layer, node: Pixel, step: int) -> dict[str, float]:
    """Describe the links that pass over a node, between its neighbours `step` away."""
    ends = _rises(layer, node, step)
    lines = {
        "natural": [math.sqrt(max((a + b) / 2, 0)) for a, b in ends],
        "neg_natural": [math.sqrt(max(-(a + b) / 2, 0)) for a, b in ends],
        "slope": [math.sqrt(abs(a - b) / 2) for a, b in ends],
    }
    found = {
        "height": layer[node],
        "horizontal": sum(min(max(256 * min(a, b), 0), 1) for a, b in ends),
        "neg_horizontal": sum(min(max(-256 * max(a, b), 0), 1) for a, b in ends),
        "graze": min(math.sqrt(abs(a + b) / 2) for a, b in ends),
    }
    for name, (row, column, diagonal, antidiagonal) in lines.items():
        found[name] = row + column + diagonal + antidiagonal
        found[f"axial_{name}"] = row - column
        found[f"diagonal_{name}"] = diagonal - antidiagonal
    return found


def _rises(layer: Layer, node: Pixel, step: int) -> list[tuple[float, float]]:
    """How far the two neighbours on each line are above a node; one outside is level with it."""

    def rise(down: int, right: int) -> float:
        return layer.get((node[0] + down, node[1] + right), layer[node]) - layer[node]

    return [(rise(d * step, r * step), rise(-d * step, -r * step)) for d, r in DIRECTIONS]


def _blurred(layer: Layer, step: int) -> Layer:
    def change(node: Pixel) -> float:
        row, column, diagonal, antidiagonal = map(sum, _rises(layer, node, step))
        return (row + column) / 8 + (diagonal + antidiagonal) / 16

    return {node: height + change(node) for node, height in layer.items()}


def _maps(values: Exact, unit: Fraction, steps: Sequence[int]) -> Maps:
    """Standardise a layer, and list each measure's values at each step."""
    mean, _ = _mean_and_spread(values)
    layer = {node: float((value - mean) / (unit or 1)) for node, value in values.items()}
    maps: Maps = {}
    for step in (2**octave for octave in range(max(steps).bit_length())):
        for node in layer if step in steps else ():
            for name, value in measures(layer, node, step).items():
                maps.setdefault(f"{name}{step}", []).append(value)
        layer = _blurred(layer, step)
    return maps


def _own_features(own: Exact, steps: Sequence[int]) -> dict[str, float]:
    mean, spread = _mean_and_spread(own)
    maps = _maps(own, spread, steps)
    found = {"contrast": _log_share(spread, abs(mean) + spread), **_levels(maps, steps)}
    height = f"height{steps[0]}"
    for a, b in combinations((height, *_at(_LINKS, steps[:3])), 2):
        found[f"{a}_with_{b}"] = _correlation(maps[a], maps[b])

    def dot(a: str, b: str) -> float:
        return sum(_product(maps[part + a], maps[part + b]) for part in ("axial_", "diagonal_"))

    for a, b in combinations(_at(_DIRECTED, steps[:3]), 2):
        scale = math.sqrt((1.01 * dot(a, a) + 1e-4) * (1.01 * dot(b, b) + 1e-4))
        found[f"{a}_along_{b}"] = math.atanh(dot(a, b) / scale)
    return found


def _colour_features(own: Exact, following: Exact, steps: Sequence[int]) -> dict[str, float]:
    difference = {node: own[node] - following[node] for node in own}
    (mean, spread), (next_mean, next_spread) = _mean_and_spread(own), _mean_and_spread(following)
    _, difference_spread = _mean_and_spread(difference)
    level, next_level = abs(mean) + spread, abs(next_mean) + next_spread
    both = level + next_level
    found = {
        "diff_contrast": _log_share(difference_spread, both),
        "balance": _log_share(level, both) - _log_share(next_level, both),
    }
    maps = _maps(own, spread, steps)
    others = {
        "next": _maps(following, next_spread, steps),
        "diff": _maps(difference, difference_spread + (spread + next_spread) / 1000, steps),
    }
    found |= {f"diff_{name}": value for name, value in _levels(others["diff"], steps).items()}
    for layer, other in others.items():
        for name in _at(("height", *_LINKS), steps):
            found[f"{name}_with_{layer}_{name}"] = _correlation(maps[name], other[name])
    return found


def _levels(maps: Maps, steps: Sequence[int]) -> dict[str, float]:
    found = {f"{name}_mean": math.log(_mean(maps[name]) + 0.01) for name in _at(_LINKS, steps)}
    for name in _at(_DIRECTED, steps):
        axial, diagonal = _mean(maps[f"axial_{name}"]), _mean(maps[f"diagonal_{name}"])
        found[f"{name}_axial"], found[f"{name}_diagonal"] = axial, diagonal
        found[f"{name}_anisotropy"] = math.sqrt(math.hypot(axial, diagonal) + 0.01)
    return found


def _at(names: Sequence[str], steps: Sequence[int]) -> list[str]:
    return [f"{name}{step}" for step in steps for name in names]


def _mean_and_spread(values: Exact) -> tuple[Fraction, Fraction]:
    mean = sum(values.values(), Fraction()) / len(values)
    return mean, sum((abs(value - mean) for value in values.values()), Fraction()) / len(values)


def _log_share(part: Fraction, whole: Fraction) -> float:
    return math.log(part / (whole or 1) + 1e-5)


def _mean(values: list[float]) -> float:
    return math.fsum(values) / len(values)


def _product(a: list[float], b: list[float]) -> float:
    return _mean([x * y for x, y in zip(a, b, strict=True)])


def _variance(values: list[float]) -> float:
    return 1.01 * _product(values, values) - _mean(values) ** 2 + 1e-4


def _correlation(a: list[float], b: list[float]) -> float:
    covariance = _product(a, b) - _mean(a) * _mean(b)
    return math.atanh(covariance / math.sqrt(_variance(a) * _variance(b)))
