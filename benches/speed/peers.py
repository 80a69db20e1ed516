"""The fastest other ways that we found to do each job.

Each function takes one input and returns the call to be timed, so that preparation is free.
"""

from collections.abc import Callable

import igraph
import numpy as np
import rustygraph
from scipy import sparse
from scipy.spatial import ConvexHull, KDTree
from scipy.spatial.distance import pdist
from skimage.feature import local_binary_pattern

import sightwalk as sw

from .. import dpsw_baseline
from .inputs import Array
from .measure import Call

Peer = Callable[[Array, str], Call | None]

# Past these sizes a peer would need minutes, or more memory than a small machine has.
MOST_LINKS = 30_000_000
MOST_PAIRED_POINTS = 6000


def _lines(image: Array) -> tuple[list[Array], list[Array]]:
    """The pixel numbers and the values of each line. Peers know no masks."""
    rows, cols = image.shape
    node = np.arange(image.size, dtype=np.int32).reshape(image.shape)
    diagonals = [
        grid.diagonal(k) for grid in (node, node[:, ::-1]) for k in range(2 - rows, cols - 1)
    ]
    lines = [*node, *node.T, *diagonals]
    values = np.asarray(image, float).ravel()
    return lines, [values[line] for line in lines]


def _is_large(image: Array, criterion: str) -> bool:
    return sw.visibility.degree_map(image, criterion).sum() > 2 * MOST_LINKS


def line_graphs(image: Array, criterion: str) -> Call:
    """pyrustygraph's batch call alone, on so many lines at a time that their links fit."""
    series, batch = _lines(image)[1], getattr(rustygraph, f"{criterion}_visibility_batch")
    size = 256 if _is_large(image, criterion) else len(series)
    return lambda: [
        len(batch(series[start : start + size])) for start in range(0, len(series), size)
    ]


def adjacency(image: Array, criterion: str) -> Callable[[], sparse.csr_array] | None:
    """pyrustygraph's batch call, and SciPy to make the same matrix from its links."""
    if _is_large(image, criterion):
        return None
    lines, series = _lines(image)
    pixels, starts = np.concatenate(lines), np.cumsum([0, *map(len, lines)])[:-1]

    def build() -> sparse.csr_array:
        links, offsets = getattr(rustygraph, f"{criterion}_visibility_batch")(series)
        ends = pixels[links + np.repeat(starts, np.diff(offsets))[:, None]]
        places = ends.ravel(), ends[:, ::-1].ravel()
        return sparse.csr_array((np.ones(ends.size, np.int32), places), (image.size,) * 2)

    return build


def on_built_graph(method: str) -> Peer:
    """An igraph method, on a graph that is already built."""

    def peer(image: Array, criterion: str) -> Call | None:
        if _is_large(image, criterion):
            return None
        links = sparse.triu(sw.visibility.adjacency(image, criterion), format="coo")
        return getattr(igraph.Graph(image.size, np.column_stack(links.coords)), method)

    return peer


def lbp_codes(image: Array, _: str) -> Call:
    return lambda: local_binary_pattern(np.asarray(image), 8, 1)


def lbp_histogram(image: Array, _: str) -> Call:
    return lambda: np.bincount(
        local_binary_pattern(np.asarray(image), 8, 1).astype(np.uint8).ravel()
    )


def dpsw(points: Array, _: str) -> Call | None:
    if len(points) > MOST_PAIRED_POINTS:
        return None
    # It takes integers only.
    whole = points if points.dtype.kind == "i" else np.rint(points * 10).astype(np.int64)
    dpsw_baseline.dpsw_signature(whole[:5])
    return lambda: dpsw_baseline.dpsw_signature(whole)


def contour_degrees(points: Array, _: str) -> Call | None:
    """SciPy's k-d tree at each of the paper's thresholds, given the longest distance."""
    radii = _longest(points) * np.arange(1, 39) / 40
    if len(points) > MOST_PAIRED_POINTS:
        return None
    tree = KDTree(points)
    return lambda: [tree.query_ball_point(points, radius, return_length=True) for radius in radii]


def contour_adjacency(points: Array, _: str) -> Call:
    """SciPy's k-d tree at threshold 0.1, given the longest distance."""
    tree, radius = KDTree(points), 0.1 * _longest(points)
    return lambda: tree.sparse_distance_matrix(tree, radius, output_type="coo_matrix").tocsr()


def _longest(points: Array) -> float:
    return float(pdist(points[ConvexHull(points).vertices]).max())
