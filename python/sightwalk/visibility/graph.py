"""The visibility graph itself, and the node measures that need its links."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count
from sightwalk.visibility._input import Criterion, as_map, is_natural, nodes, prepare
from sightwalk.visibility.degrees import degree_map

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def adjacency(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> "csr_array | list[csr_array]":
    """Return the graph's adjacency matrix. Pixel (row, col) is node ``row * W + col``.

    Links are counted first, and a graph with more than 500 million is refused.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.

    Returns
    -------
    (H * W, H * W) scipy.sparse.csr_array
        Symmetric, with int32 ones and sorted indices. Pixels outside the mask have empty rows.
        With `channel_axis`, a list of them: the layers of the multiplex graph.

    Examples
    --------
    >>> adjacency([[2, 1, 3, 0]]).toarray().tolist()
    [[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]]
    """
    from scipy.sparse import csr_array  # Slow to import.

    arrays = prepare(image, mask, channel_axis)
    layers = []
    for ones, columns, starts in _core.visibility_adjacency(
        arrays, is_natural(criterion), job_count(n_jobs)
    ):
        layer = csr_array((ones, columns, starts), shape=(len(starts) - 1,) * 2)
        layer.has_canonical_format = True
        layers.append(layer)
    return layers[0] if channel_axis is None else layers


def row_blocks(matrices: "Sequence[csr_array]") -> "Iterator[tuple[int, list[csr_array]]]":
    """Yield a first row, and a million entries or so of each matrix: SciPy is deaf to Ctrl-C."""

    def cut(matrix: "csr_array", start: int, stop: int) -> "csr_array":
        # Many times quicker than SciPy's own slicing.
        starts = matrix.indptr[start : stop + 1]
        entries = slice(starts[0], starts[-1])
        parts = matrix.data[entries], matrix.indices[entries], starts - starts[0]
        return type(matrix)(parts, shape=(stop - start, matrix.shape[1]))

    first = matrices[0]
    marks = np.arange(1 << 20, first.nnz, 1 << 20, dtype=first.indptr.dtype)
    for start, stop in pairwise([0, *first.indptr.searchsorted(marks).tolist(), first.shape[0]]):
        yield start, [cut(matrix, start, stop) for matrix in matrices]


def clustering_map(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Return each node's local clustering coefficient: the share of its neighbours' pairs linked.

    A graph with more than 500 million links, and more than 256 a pixel, is refused.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.

    Returns
    -------
    (H, W) array
        0 for pixels with fewer than two neighbours, and outside the mask.

    Examples
    --------
    >>> clustering_map([[2, 1, 3, 0]]).round(2)
    array([[1.  , 1.  , 0.33, 0.  ]])
    """
    arrays = prepare(image, mask, channel_axis)
    return as_map(_core.clustering_map(arrays, is_natural(criterion), job_count(n_jobs)), arrays)


def neighbor_degree_map(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.float64]:
    """Return the mean degree of each node's neighbours, Knn.

    The limit on links is that of `clustering_map`.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.

    Returns
    -------
    (H, W) array
        0 for pixels without neighbours, and outside the mask.

    Examples
    --------
    >>> neighbor_degree_map([[2, 1, 3, 0]]).round(2)
    array([[2.5 , 2.5 , 1.67, 3.  ]])
    """
    arrays = prepare(image, mask, channel_axis)
    flat = _core.neighbor_degree_map(arrays, is_natural(criterion), job_count(n_jobs))
    return as_map(flat, arrays)


def link_overlap(
    first: ArrayLike,
    second: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    n_jobs: int | None = -1,
) -> float:
    """Return the Jaccard overlap of two images' links, leaving out those of adjacent pixels.

    Parameters
    ----------
    first, second : (H, W) arrays
        A pixel that is NaN or masked in either is outside both.
    criterion, mask, n_jobs
        As in `degree_map`.

    Returns
    -------
    float
        From 0 to 1; 1 if neither image has such a link.

    Examples
    --------
    >>> link_overlap([[4, 1, 2, 9]], [[4, 1, 3, 2]])
    0.3333333333333333
    """
    if np.shape(first) != np.shape(second):
        raise ValueError(
            f"images must have one shape, got {np.shape(first)} and {np.shape(second)}"
        )
    inside = nodes(prepare(first, mask, None)) & nodes(prepare(second, None, None))
    one, other = (
        cast("csr_array", adjacency(image, criterion, mask=inside, n_jobs=n_jobs))
        for image in (first, second)
    )
    # Only adjacent pixels are linked in a flat image.
    adjacent = int(degree_map(np.zeros(inside.shape, np.uint8), mask=inside, n_jobs=n_jobs).sum())
    shared = sum(a.multiply(b).nnz for _, (a, b) in row_blocks([one, other])) - adjacent
    either = one.nnz + other.nnz - 2 * adjacent - shared
    return float(shared / either) if either else 1.0
