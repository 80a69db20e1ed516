"""Contour networks and their walks, straight from the definitions, in exact arithmetic.

Points are any sequence of pairs. Vertices are the distinct points, in order of first appearance.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

RULES = [("degree", "min"), ("degree", "max"), ("weight", "min"), ("weight", "max")]
PAPER_THRESHOLDS = [Fraction(step, 40) for step in range(1, 39)]

Pairs = Iterable[Iterable[Any]]


class _Contour:
    """The vertices, with their squared distances as whole numbers."""

    def __init__(self, points: Pairs) -> None:
        given = [[x.item() if hasattr(x, "item") else x for x in point] for point in points]
        self.exact = all(
            isinstance(x, int) or (x.is_integer() and abs(x) < 2**53) for p in given for x in p
        )
        vertices = list(dict.fromkeys((Fraction(x), Fraction(y)) for x, y in given))
        if len(vertices) < 2:
            raise ValueError(f"a contour needs at least 2 distinct points, got {len(vertices)}")

        # In this unit, the vertices and their centroid all have whole coordinates.
        unit = len(vertices) * max(x.denominator for vertex in vertices for x in vertex)
        places = [(int(x * unit), int(y * unit)) for x, y in vertices]
        centroid = [sum(axis) // len(places) for axis in zip(*places, strict=True)]
        self.gaps = [[(x - u) ** 2 + (y - v) ** 2 for u, v in places] for x, y in places]
        to_centroid = [(x - centroid[0]) ** 2 + (y - centroid[1]) ** 2 for x, y in places]
        self.longest = max(map(max, self.gaps))
        if not self.exact:
            self.gaps = [[_rounded(gap, self.longest) for gap in row] for row in self.gaps]
            to_centroid = [_rounded(gap, self.longest) for gap in to_centroid]
        self.ties = list(zip(to_centroid, places, strict=True))

    def neighbors(self, threshold: Any) -> list[list[int]]:
        square = Fraction(str(threshold)).limit_denominator(10**9) ** 2
        limit = square * self.longest // 1 if self.exact else _rounded(*square.as_integer_ratio())
        return [
            [other for other, gap in enumerate(row) if other != vertex and gap <= limit]
            for vertex, row in enumerate(self.gaps)
        ]

    def preferences(self, neighbors: list[list[int]], criterion: str, rule: str) -> list[list[int]]:
        """Sort each vertex's candidates, itself included, with the preferred one first."""
        sign = {"min": 1, "max": -1}[rule]

        def key(vertex: int, candidate: int) -> tuple[Any, ...]:
            degree, weight = sign * len(neighbors[candidate]), sign * self.gaps[vertex][candidate]
            first, second = {"degree": (degree, weight), "weight": (weight, degree)}[criterion]
            return first, second, self.ties[candidate], candidate

        return [
            [ranked[-1] for ranked in sorted(key(vertex, other) for other in [vertex, *others])]
            for vertex, others in enumerate(neighbors)
        ]


def _rounded(part: int, whole: int) -> int:
    """Round a ratio to the nearest multiple of 2^-32, and return how many that is."""
    return ((part << 33) + whole) // (2 * whole)


def _walk(preferences: list[list[int]], memory: int, start: int) -> tuple[list[int], list[int]]:
    path = [start]
    seen: dict[tuple[int, ...], int] = {}
    while (state := tuple(path[-max(memory, 1) :])) not in seen:
        seen[state] = len(path)
        remembered = state if memory else ()
        step = next((to for to in preferences[path[-1]] if to not in remembered), None)
        if step is None:
            return path, []
        path.append(step)
    period = len(path) - seen[state]
    transient = len(path) - period
    while transient and path[transient - 1] == path[transient - 1 + period]:
        transient -= 1
    return path[:transient], path[transient : transient + period]


def neighbors(points: Pairs, threshold: Any) -> list[list[int]]:
    """List each vertex's neighbours, in rising order."""
    return _Contour(points).neighbors(threshold)


def degrees(points: Pairs, thresholds: Iterable[Any]) -> list[list[int]]:
    """Count each vertex's neighbours, one row a threshold."""
    contour = _Contour(points)
    return [[len(others) for others in contour.neighbors(threshold)] for threshold in thresholds]


def trajectories(
    points: Pairs, threshold: Any, memory: int = 1, criterion: str = "degree", rule: str = "min"
) -> list[tuple[list[int], list[int]]]:
    """List the vertices of the transient and of the attractor, for the walk from each vertex."""
    contour = _Contour(points)
    preferences = contour.preferences(contour.neighbors(threshold), criterion, rule)
    return [_walk(preferences, memory, start) for start in range(len(preferences))]


def walks(
    points: Pairs, threshold: Any, memory: int = 1, criterion: str = "degree", rule: str = "min"
) -> tuple[list[int], list[int]]:
    """Return the transients and the periods of the walks from all vertices."""
    paths = trajectories(points, threshold, memory, criterion, rule)
    return [len(transient) for transient, _ in paths], [len(attractor) for _, attractor in paths]


def dpsw_signature(
    points: Pairs, thresholds: Iterable[Any] | None = None, max_memory: int = 2, n_bins: int = 4
) -> list[list[list[list[float]]]]:
    """Return the signature as nested lists: by memory, threshold, rule and length."""
    contour = _Contour(points)
    networks = map(contour.neighbors, PAPER_THRESHOLDS if thresholds is None else thresholds)
    tables = [[contour.preferences(network, *rule) for rule in RULES] for network in networks]

    def histogram(preferences: list[list[int]], memory: int) -> list[float]:
        paths = [_walk(preferences, memory, start) for start in range(len(preferences))]
        lengths = [len(transient + attractor) for transient, attractor in paths if attractor]
        return [lengths.count(memory + 1 + index) / len(paths) for index in range(n_bins)]

    return [
        [[histogram(preferences, memory) for preferences in rules] for rules in tables]
        for memory in range(max_memory + 1)
    ]
