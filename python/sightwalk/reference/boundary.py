"""The walk round the outside of a contour network, straight from the definition.

Points of the plane are complex numbers.
"""

import cmath
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, count
from statistics import median_high
from typing import Any

Pairs = Iterable[Iterable[Any]]
Path = list[complex]
Network = dict[complex, list[complex]]


def sides(path: Path) -> list[tuple[complex, complex]]:
    return list(zip(path, [*path[1:], path[0]], strict=True))


def length(path: Path) -> float:
    return sum(abs(b - a) for a, b in sides(path))


def direction(vector: complex, softness: float) -> complex:
    return vector / abs(complex(abs(vector), softness))


def _area(path: Path) -> float:
    return sum((a.conjugate() * b).imag for a, b in sides(path)) / 2


def _gap(a: complex, b: complex) -> float:
    return (a.real - b.real) ** 2 + (a.imag - b.imag) ** 2


def _coordinates(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def vertices(points: Pairs) -> Path:
    """Send the centroid to 0 and the farthest point to 2^20, and merge the points of each cell."""
    exact = [[Fraction(x.item() if hasattr(x, "item") else x) for x in point] for point in points]
    left, low = map(min, zip(*exact, strict=True))
    extent = max(max(x - left, y - low) for x, y in exact)
    # Offsets are doubles, so points that differ only past 53 bits of them are one point.
    unit = Fraction(2) ** (extent.numerator.bit_length() - extent.denominator.bit_length())
    distinct = {complex((x - left) / unit, (y - low) / unit) for x, y in exact}
    places = [offset / float(extent / unit) for offset in sorted(distinct, key=_coordinates)]
    centroid = sum(places) / len(places)
    usual = sorted(abs(place - centroid) for place in places)[len(places) * 19 // 20]
    kept = [place for place in places if abs(place - centroid) <= 4.1 * usual]
    if any(abs(place - kept[0]) > 1e-12 for place in kept):
        places = kept
    centroid = sum(places) / len(places)
    offsets = [place - centroid for place in places]
    reach = max(map(abs, offsets))
    farthest = next(offset for offset in offsets if abs(offset) ** 2 >= reach**2 * (1 - 1e-9))
    whole = [[round(x) for x in _coordinates(offset * 2**20 / farthest)] for offset in offsets]

    def merged(side: int) -> Path:
        cells = defaultdict(list)
        for point in whole:
            cells[tuple((x + side // 2) // side for x in point)].append(point)
        means = [
            [sum(axis) // len(cell) for axis in zip(*cell, strict=True)] for cell in cells.values()
        ]
        return [complex(x, y) for x, y in sorted(means)]

    return next(found for power in count(13) if len(found := merged(2**power)) <= 4096)


def _hops(network: Network, start: complex) -> dict[complex, int]:
    hops, queue = {start: 0}, [start]
    for vertex in queue:
        for other in network[vertex]:
            if other not in hops:
                hops[other] = hops[vertex] + 1
                queue.append(other)
    return hops


def planar_network(places: Path) -> Network:
    """Return the main piece of the relative neighbourhood graph, just past where it holds 95%."""
    links = [
        (a, b)
        for a, b in combinations(places, 2)
        if not any(max(_gap(a, c), _gap(b, c)) < _gap(a, b) for c in places)
    ]

    def main_piece(threshold: float) -> Network:
        network: Network = {place: [] for place in places}
        for a, b in links:
            if _gap(a, b) <= threshold:
                network[a].append(b)
                network[b].append(a)
        # A piece with 95% of the vertices has one of any tenth of them.
        pieces = (_hops(network, place) for place in places[: len(places) // 10 + 1])
        return {place: network[place] for place in max(pieces, key=len)}

    gaps = sorted({_gap(a, b) for a, b in links})
    holding = next(gap for gap in gaps if len(main_piece(gap)) >= 0.95 * len(places))
    return main_piece(2.1 * holding)


def outer_walk(network: Network) -> Path:
    """Start westmost, and always leave by the first link counter-clockwise from the way back."""

    def following(came_from: complex, here: complex) -> complex:
        def turn(there: complex) -> float:
            ratio = (there - here) * (came_from - here).conjugate()
            return cmath.phase(ratio) % cmath.tau or cmath.tau

        return min(network[here], key=turn)

    start = min(network, key=_coordinates)
    walk = [start, following(start - 1, start)]
    while len(walk) == 2 or walk[-2:] != walk[:2]:
        walk.append(following(*walk[-2:]))
    return walk[:-2]


def boundary(points: Pairs) -> tuple[Path, float]:
    """Return the closed path, among the `vertices`, and the median step of the walk."""
    network = planar_network(vertices(points))
    walk = outer_walk(network)
    step = median_high(abs(b - a) for a, b in sides(walk))
    centre = sum(walk) / len(walk)
    radius = max(abs(point - centre) for point in walk)
    meshes = sum(map(len, network.values())) // 2 - len(network) + 1
    span = length(walk) / 2
    if _area(walk) >= min(0.1 * radius * span, 1.5 * step * span + 12 * step**2 * meshes):
        return walk, step

    # The walk may have gone along both sides of an open line.
    def farthest(start: complex) -> complex:
        hops = _hops(network, start)
        return max(hops, key=lambda vertex: (hops[vertex], _coordinates(vertex)))

    def nearest(end: complex) -> int:
        return min(range(len(walk)), key=lambda index: _gap(walk[index], end))

    one_end = farthest(walk[0])
    first, second = sorted([nearest(one_end), nearest(farthest(one_end))])
    line = max(walk[second:] + walk[: first + 1], walk[first : second + 1], key=_area)
    return (_bridged(line) if _area(line) > 2 * _area(walk) else walk), step


def _bridged(line: Path) -> Path:
    span, pull = max(1, int(len(line) * 0.04)), abs(line[0] - line[-1]) / 3
    a, d = line[-1], line[0]
    b, c = a + pull * direction(a - line[-1 - span], 1), d + pull * direction(d - line[span], 1)
    return line + [
        (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
        for t in (index / 16 for index in range(1, 16))
    ]
