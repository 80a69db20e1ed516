"""Multiplex visibility graphs: one layer for each channel, on shared nodes."""

from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk import _core
from sightwalk._options import job_count, whole_number
from sightwalk.visibility._input import Criterion, is_natural, nodes, prepare
from sightwalk.visibility.degrees import degree_map
from sightwalk.visibility.graph import adjacency, row_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Multiplex:
    """The multiplex graph of an image with two or more channels.

    Each measure is computed when it is first read. Maps are (H, W), and 0 outside the mask.

    Parameters
    ----------
    image : array with three axes
        A pixel that is NaN or masked in any channel is outside all layers.
    criterion, mask, channel_axis, n_jobs
        As in `degree_map`, but the channels are last by default.

    Attributes
    ----------
    nodes : (H, W) bool array
    degrees : (C, H, W) int32 array
        Each layer's degree map.

    Examples
    --------
    >>> graph = Multiplex(np.dstack([[2, 1, 3, 0], [0, 0, 0, 0]]))
    >>> graph.edge_overlap, graph.overlapping_degree.tolist()
    (0.875, [[3, 4, 5, 2]])
    """

    def __init__(
        self,
        image: ArrayLike,
        criterion: Criterion = "natural",
        *,
        mask: ArrayLike | None = None,
        channel_axis: int = -1,
        n_jobs: int | None = -1,
    ) -> None:
        arrays = prepare(image, mask, whole_number("channel_axis", channel_axis, -3, 2))
        if arrays[0].shape[2] < 2:
            raise ValueError(
                f"a multiplex graph needs at least 2 channels, got {arrays[0].shape[2]}"
            )
        # A copy, because measures are computed later and the caller may change the image.
        self._pixels, self._criterion, self._n_jobs = arrays[0].copy(), criterion, n_jobs
        self.nodes: NDArray[np.bool_] = np.asarray(nodes(arrays).all(axis=2))
        self._mask = None if self.nodes.all() else self.nodes
        self.degrees = degree_map(
            self._pixels, criterion, mask=self._mask, channel_axis=2, n_jobs=n_jobs
        )

    @cached_property
    def layers(self) -> "list[csr_array]":
        """Each layer's `adjacency`."""
        return list(
            adjacency(
                self._pixels, self._criterion, mask=self._mask, channel_axis=2, n_jobs=self._n_jobs
            )
        )

    @cached_property
    def aggregate(self) -> "csr_array":
        """The aggregate graph, in which a link's weight is the number of layers that have it."""
        from scipy.sparse import csr_array  # Slow to import.

        room = sum(layer.nnz for layer in self.layers)
        index = np.int32 if room < 2**31 else np.int64
        weights, columns = np.empty(room, np.int32), np.empty(room, index)
        starts = np.zeros(self.nodes.size + 1, index)
        for row, (first, *others) in row_blocks(self.layers):
            block, done = sum(others, first), starts[row]
            starts[row : row + len(block.indptr)] = done + block.indptr
            weights[done : done + block.nnz] = block.data
            columns[done : done + block.nnz] = block.indices
        for entries in (weights, columns):
            entries.resize(starts[-1], refcheck=False)  # In place, where SciPy would copy.
        return csr_array((weights, columns, starts), shape=self.layers[0].shape)

    @property
    def edge_overlap(self) -> float:
        """Over the pairs linked in any layer, the mean share of layers that link them; else 0."""
        links = int(self.degrees.sum()) // 2
        return links / (len(self.degrees) * max(self._merged[0], 1))

    @cached_property
    def degree_correlation(self) -> NDArray[np.float64]:
        """(C, C) Pearson correlations of the layers' degrees; 0 where either never varies."""
        deviations = self.degrees[:, self.nodes].astype(float)
        deviations -= deviations.sum(axis=1, keepdims=True) / max(deviations.shape[1], 1)
        products = np.einsum("an,bn->ab", deviations, deviations)
        scales = np.sqrt(np.outer(products.diagonal(), products.diagonal()))
        return np.asarray(products / np.where(scales > 0, scales, 1))

    @cached_property
    def degree_mutual_information(self) -> NDArray[np.float64]:
        """(C, C) mutual information of the layers' degrees, in nats."""
        # Numbering the degrees that occur keeps the joint tables small.
        labels = [np.cumsum(np.bincount(k) > 0)[k] for k in self.degrees[:, self.nodes]]
        information = np.diag([_entropy(label) for label in labels])
        for a, b in combinations(range(len(labels)), 2):
            joint = _entropy(labels[a] * (labels[b].max(initial=0) + 1) + labels[b])
            shared = information[a, a] + information[b, b] - joint
            information[a, b] = information[b, a] = max(shared, 0)
        return information

    @cached_property
    def overlapping_degree(self) -> NDArray[np.int64]:
        """The sum of each node's degrees over the layers."""
        return np.asarray(self.degrees.sum(axis=0, dtype=np.int64))

    @cached_property
    def participation(self) -> NDArray[np.float64]:
        """1 where a node's links are spread evenly over the layers, 0 where one has them all."""
        squares = np.einsum("ayx,ayx->yx", self.degrees, self.degrees, dtype=float)
        total = self.overlapping_degree.astype(float) ** 2
        layers = len(self.degrees)
        return np.asarray(layers * (total - squares) / ((layers - 1) * np.maximum(total, 1)))

    @property
    def clustering(self) -> NDArray[np.float64]:
        """Of a node's pairs of neighbours within one layer, the share that another layer links."""
        return self._merged[1].reshape(self.nodes.shape)

    @cached_property
    def _merged(self) -> tuple[int, NDArray[np.float64]]:
        arrays = prepare(self._pixels, self._mask, 2)
        return _core.multiplex(arrays, is_natural(self._criterion), job_count(self._n_jobs))


def multiplex_measures(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    mask: ArrayLike | None = None,
    channel_axis: int = -1,
    n_jobs: int | None = -1,
) -> dict[str, float]:
    """Summarise a `Multiplex` as named numbers, for use as features.

    They are the edge overlap; the nodes' mean overlapping degree, participation and clustering; and
    the degree correlation and mutual information of each pair of layers. All are 0 without nodes.

    Examples
    --------
    >>> multiplex_measures(np.dstack([[2, 1, 3, 0], [0, 0, 0, 0]]))["overlapping_degree"]
    3.5
    """
    graph = Multiplex(image, criterion, mask=mask, channel_axis=channel_axis, n_jobs=n_jobs)
    measures = {"edge_overlap": graph.edge_overlap}
    for name in ("overlapping_degree", "participation", "clustering"):
        measures[name] = float(getattr(graph, name).sum() / max(graph.nodes.sum(), 1))
    for name in ("degree_correlation", "degree_mutual_information"):
        for a, b in combinations(range(len(graph.degrees)), 2):
            measures[f"{name}_{a}_{b}"] = float(getattr(graph, name)[a, b])
    return measures


def _entropy(labels: NDArray[np.int64]) -> float:
    counts = np.bincount(labels)
    shares = counts[counts > 0] / len(labels)
    return float(-(shares * np.log(shares)).sum())
