"""Image visibility graphs, straight from their definitions.

Each function takes one grey image, and means what its namesake in `sightwalk.visibility` means.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixel: TypeAlias = tuple[int, int]
Graph: TypeAlias = dict[Pixel, set[Pixel]]

# Rows, columns, diagonals and anti-diagonals.
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def graph(image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None) -> Graph:
    """Map each node, a (row, col) pixel, to the set of nodes that it sees."""
    heights = _heights(image, criterion, mask)
    neighbors: Graph = {pixel: set() for pixel in heights}
    for (row, col), (down, right) in product(heights, DIRECTIONS):
        start = heights[row, col][0]
        between: list[int] = []
        steps = 1
        while (other := (row + steps * down, col + steps * right)) in heights:
            end, top = heights[other]
            if _sees(start, between, end, criterion):
                neighbors[row, col].add(other)
                neighbors[other].add((row, col))
            between.append(top)
            steps += 1
    return neighbors


def _sees(start: int, between: list[int], end: int, criterion: str) -> bool:
    if criterion == "horizontal":
        return all(top < start and top < end for top in between)
    span = len(between) + 1
    return all(top * span < start * span + (end - start) * k for k, top in enumerate(between, 1))


def _heights(
    image: ArrayLike, criterion: str, mask: ArrayLike | None
) -> dict[Pixel, tuple[int, int]]:
    """The bottom and top of each node's margin, all scaled by one factor to be whole."""
    if criterion not in ("natural", "horizontal"):
        raise ValueError(f"criterion must be 'natural' or 'horizontal', got {criterion!r}")
    pixels = np.asarray(image)
    inside = ~np.ma.getmaskarray(np.asanyarray(image)) & (pixels == pixels)
    if mask is not None:
        inside &= np.asarray(mask, bool)
    ratios = [value.as_integer_ratio() for value in pixels[inside].tolist()]
    # Denominators are powers of two, so the greatest is a multiple of all.
    scale = max((denominator for _, denominator in ratios), default=1)
    values = [numerator * (scale // denominator) for numerator, denominator in ratios]
    places = [(row, col) for row, col in np.argwhere(inside).tolist()]

    margin_bits, whole_bits = {"f4": (23, 24), "f8": (46, 53)}.get(pixels.dtype.str[1:], (0, 0))
    whole = scale == 1 and all(abs(value) < 2**whole_bits for value in values)
    if criterion == "horizontal" or not margin_bits or whole:
        return {place: (value, value) for place, value in zip(places, values, strict=True)}
    return {
        place: ((value << margin_bits) - abs(value), (value << margin_bits) + abs(value))
        for place, value in zip(places, values, strict=True)
    }


def adjacency(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> NDArray[np.int8]:
    """The adjacency matrix, dense."""
    height, width = np.shape(image)
    matrix = np.zeros((height * width, height * width), np.int8)
    for (row, col), neighbors in graph(image, criterion, mask=mask).items():
        matrix[row * width + col, [y * width + x for y, x in neighbors]] = 1
    return matrix


def degree_map(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> NDArray[np.int64]:
    """The number of each node's neighbours."""
    links = graph(image, criterion, mask=mask)
    return as_map(image, {pixel: len(links[pixel]) for pixel in links}).astype(np.int64)


def degree_distribution(
    image: ArrayLike,
    criterion: str = "natural",
    *,
    max_degree: int | None = None,
    mask: ArrayLike | None = None,
) -> NDArray[np.float64]:
    """The share of nodes with each degree."""
    if max_degree is None:
        max_degree = 80 if criterion == "natural" else 40
    return _shares(
        [len(seen) for seen in graph(image, criterion, mask=mask).values()], max_degree + 1
    )


def clustering_map(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The share of each node's pairs of neighbours that are linked."""
    links = graph(image, criterion, mask=mask)
    closed = {
        pixel: sum(len(seen & links[other]) for other in seen) // 2 for pixel, seen in links.items()
    }
    return as_map(
        image, {pixel: closed[pixel] / max(math.comb(len(links[pixel]), 2), 1) for pixel in links}
    )


def neighbor_degree_map(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The mean degree of each node's neighbours."""
    links = graph(image, criterion, mask=mask)
    totals = {pixel: sum(len(links[other]) for other in seen) for pixel, seen in links.items()}
    return as_map(image, {pixel: totals[pixel] / max(len(links[pixel]), 1) for pixel in links})


def patch_codes(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> NDArray[np.uint8]:
    """The code of each 3x3 window, masked where the window is not whole."""
    height, width = np.shape(image)
    codes = np.ma.MaskedArray(np.zeros((height - 2, width - 2), np.uint8), mask=True)
    for corner, motifs in _patches(graph(image, criterion, mask=mask), 3):
        codes[corner] = _number(motifs[:8])
    return codes


def patch_profile(
    image: ArrayLike, criterion: str = "natural", *, stride: int = 1, mask: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The share of whole 3x3 windows with each code."""
    patches = _patches(graph(image, criterion, mask=mask), 3)
    return _shares(
        [
            _number(motifs[:8])
            for (row, col), motifs in patches
            if row % stride == col % stride == 0
        ],
        256,
    )


def patch_counts(
    image: ArrayLike, criterion: str = "natural", *, order: int = 4, mask: ArrayLike | None = None
) -> Counter[tuple[int, ...]]:
    """The number of whole windows with each vector of motifs."""
    return Counter(motifs for _, motifs in _patches(graph(image, criterion, mask=mask), order))


def motif_profile(
    image: ArrayLike, criterion: str = "natural", *, mask: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The share of each motif of four pixels, by direction."""
    links = graph(image, criterion, mask=mask)
    profile = []
    for down, right in DIRECTIONS:
        lines = ([(row + k * down, col + k * right) for k in range(4)] for row, col in links)
        profile.append(
            _shares([_motif(links, line) for line in lines if all(p in links for p in line)], 8)
        )
    return np.array(profile)


def _patches(links: Graph, order: int) -> Iterator[tuple[Pixel, tuple[int, ...]]]:
    """Each whole window's top left pixel and motifs."""
    cells = list(product(range(order), range(order)))
    last = order - 1
    lines = [[(y, x) for y, x in cells if y == row] for row in range(order)]
    lines += [[(y, x) for y, x in cells if x == col] for col in range(order)]
    for offset in range(last):
        sides = [-offset, offset] if offset else [0]
        lines += [[(y, x) for y, x in cells if y - x == side] for side in sides]
        lines += [[(y, x) for y, x in cells if y + x - last == side] for side in sides]
    for row, col in links:
        if all((row + y, col + x) in links for y, x in cells):
            placed = ([(row + y, col + x) for y, x in line] for line in lines)
            yield (row, col), tuple(_motif(links, line) for line in placed)


def _motif(links: Graph, line: list[Pixel]) -> int:
    pairs = combinations(range(len(line)), 2)
    return _number([line[j] in links[line[i]] for i, j in pairs if j > i + 1])


def _number(bits: Sequence[int]) -> int:
    return sum(bit << place for place, bit in enumerate(reversed(bits)))


def _shares(values: list[int], bins: int) -> NDArray[np.float64]:
    counts = Counter(values)
    return np.array([counts[value] / max(len(values), 1) for value in range(bins)])


def as_map(image: ArrayLike, values: dict[Pixel, float]) -> NDArray[np.float64]:
    """Place the nodes' values in an (H, W) array of zeros."""
    placed = np.zeros(np.shape(image)[:2])
    for pixel, value in values.items():
        placed[pixel] = value
    return placed
