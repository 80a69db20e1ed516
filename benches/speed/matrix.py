"""Every function and transformer on every kind of input, beside its peer."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

import sightwalk as sw
from sightwalk import _core, contour, visibility

from . import peers
from .inputs import IMAGES, OUTLINES, Array
from .measure import backend, peak_megabytes, seconds

# A peer is timed on this many items of a batch, and its time scaled up.
PEER_ITEMS = 20


class Feature(NamedTuple):
    name: str
    run: Callable[[list[Array], int], object]
    peers: list[tuple[peers.Peer, str]]


def _on_each_image(
    function: Callable[..., object], criterion: str
) -> Callable[[list[Array], int], None]:
    def run(images: list[Array], n_jobs: int) -> None:
        for image in images:
            function(image, criterion, channel_axis=2 if image.ndim == 3 else None, n_jobs=n_jobs)

    return run


def _on_each_outline(
    function: Callable[..., object], *arguments: object
) -> Callable[[list[Array], int], object]:
    return lambda outlines, n_jobs: [
        function(points, *arguments, n_jobs=n_jobs) for points in outlines
    ]


def _transform(name: str) -> Callable[[list[Array], int], object]:
    return lambda items, n_jobs: getattr(sw, name)(n_jobs=n_jobs).transform(items)


def image_features() -> Iterator[Feature]:
    functions = {
        visibility.degree_map: peers.line_graphs,
        visibility.degree_distribution: peers.line_graphs,
        visibility.filter_image: peers.line_graphs,
        visibility.patch_codes: peers.lbp_codes,
        visibility.patch_profile: peers.lbp_histogram,
        visibility.motif_profile: peers.lbp_histogram,
        visibility.patch_counts: None,
        visibility.adjacency: peers.adjacency,
        visibility.neighbor_degree_map: peers.on_built_graph("knn"),
        visibility.clustering_map: peers.on_built_graph("transitivity_local_undirected"),
    }
    for function, peer in functions.items():
        for criterion in ("horizontal", "natural"):
            name = f"{function.__name__}, {criterion}"
            yield Feature(
                name, _on_each_image(function, criterion), [(peer, criterion)] if peer else []
            )
    yield Feature(
        "multiplex_measures",
        lambda images, n_jobs: [visibility.multiplex_measures(x, n_jobs=n_jobs) for x in images],
        [],
    )
    both = [(peers.line_graphs, "horizontal"), (peers.line_graphs, "natural")]
    yield Feature("VisibilityFeatures", _transform("VisibilityFeatures"), both)
    yield Feature("TextureFeatures", _transform("TextureFeatures"), [(peers.lbp_histogram, "")])


def outline_features() -> Iterator[Feature]:
    thresholds = np.arange(1, 39) / 40
    yield Feature("dpsw_signature", _on_each_outline(contour.dpsw_signature), [(peers.dpsw, "")])
    yield Feature(
        "degrees", _on_each_outline(contour.degrees, thresholds), [(peers.contour_degrees, "")]
    )
    yield Feature(
        "adjacency", _on_each_outline(contour.adjacency, 0.1), [(peers.contour_adjacency, "")]
    )
    yield Feature("walks", _on_each_outline(partial(contour.walks, memory=2), 0.3), [])
    yield Feature("DPSWFeatures", _transform("DPSWFeatures"), [(peers.dpsw, "")])
    yield Feature("ShapeFeatures", _transform("ShapeFeatures"), [])


def _peer_seconds(peer: peers.Peer, criterion: str, items: list[Array]) -> float:
    sample = items[:: max(len(items) // PEER_ITEMS, 1)]
    planes = [
        plane
        for item in sample
        for plane in (np.moveaxis(item, 2, 0).copy() if item.ndim == 3 else [item])
    ]
    calls = [peer(plane, criterion) for plane in planes]
    if None in calls:
        return np.nan
    return seconds(lambda: [call() for call in calls]) * len(items) / len(sample)


def cells(features: str = "", inputs: str = "") -> Iterator[dict[str, str | float]]:
    """Measure the cells whose feature and input match these regular expressions."""
    for kind, cases, rows in (
        ("image", IMAGES, image_features),
        ("outline", OUTLINES, outline_features),
    ):
        for case in filter(re.compile(inputs).search, cases):
            items, peer_times = cases[case](), {}
            for feature in (row for row in rows() if re.search(features, row.name)):
                for key in set(feature.peers) - set(peer_times):
                    peer_times[key] = _peer_seconds(*key, items)
                cell = {"kind": kind, "feature": feature.name, "input": case}
                cell["size"] = sum(item.size if kind == "image" else len(item) for item in items)
                cell["peer"] = sum(peer_times[key] for key in feature.peers) or np.nan
                yield cell | _measure(partial(feature.run, items))


def _measure(run: Callable[[int], object]) -> dict[str, float]:
    try:
        found = {"megabytes": peak_megabytes(partial(run, 1))}
    except ValueError:  # Past a stated limit, or grey where channels are needed.
        return {}
    found |= {"one": seconds(partial(run, 1)), "two": seconds(partial(run, 2))}
    if "avx2" in _core.available_backends():
        with backend("avx2"):
            found["avx2"] = seconds(partial(run, 1))
    return found
