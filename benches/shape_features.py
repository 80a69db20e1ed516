"""Measure ShapeFeatures with its default classifier, and print Markdown tables.

    python benches/shape_features.py DATA [accuracy] [robustness] [ablation] [speed] [--repeats 10]

DATA holds shapes/ and outline_files/, one folder a class.
"""

import argparse
import re
import timeit
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sightwalk as sw
from sightwalk.evaluation import METHODS, cross_validate
from sightwalk.evaluation.folds import make_folds

Array = NDArray[Any]

TUNED_ON = {"USPLeaves": "usp_leaves", "AFORO": "aforo_otolith", "MPEG-7": "mpeg7"}
COMPARED = ["shape", "dpsw"]
MEASURES = ["flow", "bend", "lean", "pull", "stretch"]
# Each part of the descriptor, as a pattern that its columns' names match.
PARTS = {
    **{name: f"_{name}_" for name in MEASURES},
    "mean, spread and octiles": "^(mean|spread|octile)",
    "power bands": "^power",
    "aligned harmonics": "^(cos|sin)",
    "correlations": "^correlation",
    "the two lowest thresholds": r"_t0\.(08|13)",
    "the two highest thresholds": r"_t(1\.6|2\.7)",
}


class Shapes(NamedTuple):
    outlines: list[Array]
    labels: Array
    names: list[str]


@cache
def pictures(data: Path, folder: str) -> Shapes:
    paths = sorted((data / "shapes" / folder).glob("*/*"))
    outlines = [sw.contour.outline(sw.read_image(path)) for path in paths]
    return Shapes(outlines, np.array([p.parent.name for p in paths]), [p.stem for p in paths])


def wings(data: Path) -> Shapes:
    """Mosquito wings of the genera that have at least five."""
    folder = data / "outline_files"
    listed = sw.read_outlines(folder / "mosquito_wings.csv")
    outlines = {wing.name: sw.contour.fill_polygon(wing.points) for wing in listed}
    rows = np.loadtxt(folder / "mosquito_wings_labels.csv", str, delimiter=",", skiprows=1)
    rows = rows[(rows[:, 1, None] == rows[:, 1]).sum(axis=1) >= 5]
    return Shapes([outlines[name] for name in rows[:, 0]], rows[:, 1], list(rows[:, 0]))


def describe(method: str, outlines: list[Array]) -> Array:
    return METHODS[method].extractor().transform(outlines)


def show(*cells: object) -> None:
    texts = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    show(*cells)
    print("|---" * len(cells) + "|")


def accuracy(data: Path, repeats: int) -> None:
    sets = {name: pictures(data, folder) for name, folder in TUNED_ON.items()}
    sets |= {"Kimia-99": pictures(data, "kimia99"), "Mosquito wings": wings(data)}
    heading("Data", "Shapes", "Classes", *COMPARED)
    for name, (outlines, labels, _) in sets.items():
        scores = [
            cross_validate(describe(m, outlines), labels, METHODS[m].classifier(), repeats=repeats)
            for m in COMPARED
        ]
        show(name, len(labels), len(set(labels)), *(score.accuracy for score in scores))


def without_an_arc(points: Array, random: np.random.Generator) -> Array:
    """Remove a fifth of the points, all from one stretch of the outline."""
    path = sw.contour.boundary(points) @ [1, 1j]
    along = np.abs((points @ [1, 1j])[:, None] - path).argmin(axis=1)
    order = np.argsort((along + random.integers(len(path))) % len(path), kind="stable")
    return points[order[len(points) // 5 :]]


def altered_leaves(data: Path) -> Iterator[tuple[str, list[Array]]]:
    """Yield each alteration of USPLeaves, with its leaves in the originals' order."""
    leaves = pictures(data, "usp_leaves")
    yield "as they are", leaves.outlines
    for kind in "rotated", "scaled", "noisy":
        altered = pictures(data, f"usp_leaves_{kind}")
        by_name = dict(zip(altered.names, altered.outlines, strict=True))
        for tag in sorted({name.rpartition("_")[2] for name in by_name}):
            yield f"{kind}, {tag[1:]}", [by_name[f"{name}_{tag}"] for name in leaves.names]
    random = np.random.default_rng(0)
    thinned = [random.permutation(points)[len(points) // 5 :] for points in leaves.outlines]
    yield "a fifth removed at random", thinned
    yield "a fifth removed in one arc", [without_an_arc(p, random) for p in leaves.outlines]
    yield "mirrored", [points[:, ::-1] for points in leaves.outlines]


def robustness(data: Path, repeats: int) -> None:
    leaves = pictures(data, "usp_leaves")
    splits = list(make_folds(leaves.labels, None, folds=10, repeats=repeats, seed=0).splits())
    models = {}
    for method in COMPARED:
        table = describe(method, leaves.outlines)
        models[method] = [
            METHODS[method].classifier().fit(table[train], leaves.labels[train])
            for train, _ in splits
        ]

    def score(method: str, outlines: list[Array]) -> float:
        table = describe(method, outlines)
        fitted = zip(models[method], splits, strict=True)
        hits = [model.predict(table[test]) == leaves.labels[test] for model, (_, test) in fitted]
        return float(np.concatenate(hits).mean())

    heading("Unseen leaves", *COMPARED)
    for name, outlines in altered_leaves(data):
        show(name, *(score(method, outlines) for method in COMPARED))

    outlines, labels, names = pictures(data, "usp_leaves_noisy")
    grouped = partial(cross_validate, groups=[n.rpartition("_")[0] for n in names], repeats=1)
    scores = [grouped(describe(m, outlines), labels, METHODS[m].classifier()) for m in COMPARED]
    show("noisy, trained on noisy leaves too", *(score.accuracy for score in scores))


def variants() -> Iterable[tuple[str, Array, Any]]:
    """Yield each ablation's name, columns and classifier."""
    names, classifier = sw.contour.shape_descriptor_names(), METHODS["shape"].classifier()
    everything = np.ones(len(names), bool)
    yield "nothing", everything, classifier
    for part, pattern in PARTS.items():
        yield part, np.array([not re.search(pattern, name) for name in names]), classifier
    yield "relevance weights", everything, make_pipeline(StandardScaler(), classifier[-1])


def ablation(data: Path, repeats: int) -> None:
    sets = [pictures(data, folder) for folder in TUNED_ON.values()]
    tables = [(describe("shape", shapes.outlines), shapes.labels) for shapes in sets]
    heading("Left out", *TUNED_ON, "Mean")
    for name, columns, classifier in variants():
        scores = [
            cross_validate(table[:, columns], labels, classifier, repeats=repeats).accuracy
            for table, labels in tables
        ]
        show(name, *scores, f"{100 * np.mean(scores):.2f}")


def speed(data: Path, repeats: int) -> None:
    outlines = [p for folder in ("aforo_otolith", "mpeg7") for p in pictures(data, folder).outlines]
    heading("Points", *(f"{method}, ms" for method in COMPARED))
    for size in 300, 1000, 4000:
        batch = sorted(outlines, key=lambda points: abs(len(points) - size))[:10]
        extractors = [METHODS[method].extractor().set_params(n_jobs=1) for method in COMPARED]
        calls = [partial(extractor.transform, batch) for extractor in extractors]
        seconds = [min(timeit.repeat(call, number=1, repeat=repeats)) for call in calls]
        show(size, *(f"{1000 * total / len(batch):.2f}" for total in seconds))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (accuracy, robustness, ablation, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)}; by default all")
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    for chosen in arguments.tables or tables:
        tables[chosen](arguments.data, arguments.repeats)
