"""Measure TextureFeatures beside LBP, and print the Markdown tables of docs/texture-features.md.

python benches/textures.py DATA [TABLE...]
"""

import argparse
import re
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import data as bundled
from skimage.feature import local_binary_pattern
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import sightwalk as sw
from sightwalk import _core
from sightwalk.evaluation import METHODS, classifiers, cross_validate

Array = NDArray[Any]
COMPARED = ("texture", "lbp")


class Collection(NamedTuple):
    """Images in class order, the same number in each class."""

    images: Array
    per_class: int

    @property
    def labels(self) -> Array:
        return np.arange(len(self.images)) // self.per_class

    def changed(self, change: Callable[[Array], Array]) -> "Collection":
        return Collection(np.array([change(image) for image in self.images]), self.per_class)

    def tiled(self, side: int) -> "Collection":
        count, height, width, *bands = self.images.shape
        grid = self.images.reshape(count, height // side, side, width // side, side, *bands)
        tiles = grid.swapaxes(2, 3).reshape(-1, side, side, *bands)
        return Collection(tiles, self.per_class * len(tiles) // count)


@cache
def load(data: Path, name: str) -> Collection:
    paths = sorted((data / "textures" / name).glob("*/*"))
    images = [sw.read_image(path) for path in paths]
    if any(image.ndim == 3 for image in images):
        images = [sw.io.as_colour(image) for image in images]
    return Collection(np.array(images), len(paths) // len({path.parent for path in paths}))


def as_bytes(values: Array) -> Array:
    return np.asarray(np.rint(values).clip(0, 255), np.uint8)


def grey(image: Array) -> Array:
    return as_bytes(image @ [0.299, 0.587, 0.114])


def middle(image: Array, side: int) -> Array:
    start = (len(image) - side) // 2
    return image[start : start + side, start : start + side]


def turned(image: Array, degrees: float) -> Array:
    """The middle of a turned image: the corners would be empty."""
    return middle(ndimage.rotate(image, degrees, reshape=False, order=1), len(image) * 11 // 16)


def enlarged(image: Array, rng: np.random.Generator) -> Array:
    """Three times larger, and noisy, as an oversampled micrograph is."""
    return as_bytes(rng.normal(ndimage.zoom(middle(image, 48), 3, order=1), 4))


def held_out(table: Array, per_class: int, training: int, repeats: int, classifier: Any) -> float:
    """Mean accuracy when `training` random images of each class train, and the rest are tested."""
    rng, labels, scores = np.random.default_rng(0), np.arange(len(table)) // per_class, []
    for _ in range(repeats):
        shuffled = rng.permuted(np.arange(len(table)).reshape(-1, per_class), axis=1)
        train, test = (part.ravel() for part in np.split(shuffled, [training], axis=1))
        scores.append(classifier.fit(table[train], labels[train]).score(table[test], labels[test]))
    return float(np.mean(scores))


def heading(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def row(title: str, values: Iterable[float], style: str = ".2%") -> None:
    print(f"| {title} | {' | '.join(format(value, style) for value in values)} |", flush=True)


def accuracy(data: Path) -> None:
    usptex = load(data, "usptex")
    heading("Data", *COMPARED)
    for title, collection in {
        "USPTex": usptex,
        "USPTex in grey": usptex.changed(grey),
        "Colored Brodatz, 4 x 4 tiles": load(data, "colored_brodatz").tiled(160),
    }.items():
        folded, few = [], []
        for method in (METHODS[name] for name in COMPARED):
            table, classifier = method.extractor().transform(collection.images), method.classifier()
            folded.append(cross_validate(table, collection.labels, classifier, repeats=3).accuracy)
            few.append(held_out(table, collection.per_class, 2, 10, classifier))
        row(f"{title}, 10 folds x 3", folded)
        row(f"{title}, two training images a class", few)


def checks(data: Path) -> None:
    """Pictures that played no part in the design. Each class's first half trains, then its last."""
    names = ("brick", "grass", "gravel")
    pictures = Collection(np.array([getattr(bundled, name)() for name in names]), 1)
    heading("Data", *COMPARED)
    for title, whole in {
        "Kylberg": load(data, "kylberg_sample"),
        ", ".join(names): pictures,
    }.items():
        for side in (64, 32, 16):
            tiles = whole.tiled(side)
            halves = np.arange(len(tiles.images)) % tiles.per_class < tiles.per_class // 2
            splits = [(halves, ~halves), (~halves, halves)]
            scores = []
            for method in (METHODS[name] for name in COMPARED):
                table = method.extractor().transform(tiles.images)
                scores.append(cross_val_score(method.classifier(), table, tiles.labels, cv=splits))
            row(f"{title}, {side} px tiles", np.mean(scores, axis=1))


def robustness(data: Path) -> None:
    """Train on eight unchanged images of each USPTex class, and test on the other four, changed."""
    usptex, rng = load(data, "usptex"), np.random.default_rng(0)
    is_test = np.arange(len(usptex.images)) % 3 == 0
    test = Collection(usptex.images[is_test], 4)
    variants = {
        "texture": (sw.TextureFeatures(), "texture"),
        "oriented=False": (sw.TextureFeatures(oriented=False), "texture"),
        "steps=(2, 4, 8)": (sw.TextureFeatures((2, 4, 8)), "texture"),
        "lbp": (METHODS["lbp"].extractor(), "lbp"),
    }
    fitted = []
    for extractor, name in variants.values():
        table = extractor.transform(usptex.images[~is_test])
        fitted.append((extractor, METHODS[name].classifier().fit(table, usptex.labels[~is_test])))
    changes: dict[str, Callable[[Array], Array]] = {
        "unchanged": np.asarray,
        "gain 0.6": lambda image: as_bytes(0.6 * image),
        "gain 0.8, gamma 0.8": lambda image: as_bytes(0.8 * 255 * (image / 255) ** 0.8),
        "gain 0.8, gamma 1.4": lambda image: as_bytes(0.8 * 255 * (image / 255) ** 1.4),
        "noise, sd 2 of 255": lambda image: as_bytes(rng.normal(image, 2)),
        "noise, sd 5": lambda image: as_bytes(rng.normal(image, 5)),
        "noise, sd 10": lambda image: as_bytes(rng.normal(image, 10)),
        "turned 90°": np.rot90,
        "turned 30°, middle 88 px": partial(turned, degrees=30),
    }
    heading("Test images", *variants)
    for title, change in changes.items():
        images = test.changed(change).images
        scores = (model.score(maker.transform(images), test.labels) for maker, model in fitted)
        row(title, scores, ".1%")


PARTS = {
    "correlations within a channel": r"_with_(?!next|diff)",
    "means": "_mean",
    "natural strengths": "natural",
    "slopes": "slope",
    "horizontal links": "horizontal",
    "grazing links": "graze",
    "height": "height",
    "the negative image": "neg_",
    "anisotropy and alignment": "_anisotropy|_along_",
    "orientation": "_axial|_diagonal",
    "contrast and balance": "contrast|balance",
    "step 1": r"[a-z]1",
    "step 8": r"[a-z]8",
    "the next channel": "next_",
    "differences of channels": "diff_",
}


def ablation(data: Path) -> None:
    """Errors on harder versions of the two sets, where there are enough of them to count."""
    usptex, rng = load(data, "usptex"), np.random.default_rng(0)
    greys, tiles = usptex.changed(grey), load(data, "colored_brodatz").tiled(160)
    trials = {
        "USPTex grey, 2": (greys, 2, 10),
        "grey, turned, 4": (greys.changed(lambda image: turned(image, rng.uniform(0, 360))), 4, 3),
        "grey, enlarged, 4": (greys.changed(lambda image: enlarged(image, rng)), 4, 3),
        "colour, 40 px, 4": (usptex.changed(partial(middle, side=40)), 4, 3),
        "Brodatz grey, 32 px, 4": (tiles.changed(lambda image: grey(middle(image, 32))), 4, 6),
    }
    tables = [sw.TextureFeatures().extract(trial[0].images) for trial in trials.values()]

    def errors(title: str, variants: Sequence[Array], classifier: Any = None) -> None:
        chosen = classifier or METHODS["texture"].classifier()
        found = [
            1 - held_out(table, collection.per_class, training, repeats, chosen)
            for table, (collection, training, repeats) in zip(
                variants, trials.values(), strict=True
            )
        ]
        row(title, [*found, np.exp(np.log(found).mean())])

    heading("Errors", *trials, "Geometric mean")
    whole = [table for table, _ in tables]
    errors("all parts", whole)
    for title, pattern in PARTS.items():
        kept = [
            table[:, [not re.search(pattern, name) for name in names]] for table, names in tables
        ]
        errors(f"without {title}", kept)
    for title, extractor in {
        "degree distributions": sw.VisibilityFeatures("global"),
        "patch profiles": sw.VisibilityFeatures("local"),
    }.items():
        roots = [np.sqrt(extractor.transform(trial[0].images)) for trial in trials.values()]
        errors(f"with the paper's {title}", list(map(np.hstack, zip(whole, roots, strict=True))))
    errors("standardised, linear LDA", whole, classifiers.shrinkage_lda())


def seconds(call: Callable[[], object], repeats: int = 5) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeats))


def extraction(data: Path) -> None:
    def lbp(images: Array) -> None:
        for image in images:
            for channel in np.atleast_3d(image).transpose(2, 0, 1):
                np.bincount(local_binary_pattern(channel, 8, 1).astype(np.uint8).ravel())

    paths = sorted(data.glob("textures/usptex/*/*"))[::200]
    some = Collection(np.array([sw.read_image(path) for path in paths]), 1)
    backends, extractor = _core.available_backends(), sw.TextureFeatures(n_jobs=1)
    heading("ns a pixel, one thread", "LBP", *backends)
    for title, images in {
        "RGB, 128 px": some.images,
        "RGB, 32 px": some.tiled(32).images,
        "RGB, 512 px": bundled.astronaut()[None],
        "grey, 128 px": some.changed(grey).images,
        "grey, 16-bit, 512 px": bundled.camera()[None] * np.uint16(257),
    }.items():
        times = [seconds(partial(lbp, images))]
        for backend in backends:
            previous = _core.choose_backend(backend)
            times.append(seconds(partial(extractor.transform, images)))
            _core.choose_backend(previous)
        row(title, np.array(times) * 1e9 / np.prod(images.shape[:3]), ".0f")


def fitting(data: Path) -> None:
    usptex = load(data, "usptex")
    components = sw.MultiplexPCA().fit_transform(usptex.images)
    table = sw.TextureFeatures().transform(usptex.images)
    heading("Fitting and scoring 10 folds of USPTex, one thread", "Seconds")
    svc = OneVsRestClassifier(SVC(kernel="poly", degree=2, gamma=4 / 53, coef0=1))
    for title, (classifier, features) in {
        "texture": (METHODS["texture"].classifier(), table),
        "one-vs-rest SVC on 53 components": (svc, components),
    }.items():
        with threadpool_limits(1):
            folds = partial(cross_val_score, classifier, features, usptex.labels, cv=10)
            row(title, [seconds(folds, 1)], ".1f")


def main() -> None:
    makers = (accuracy, checks, robustness, ablation, extraction, fitting)
    tables = {maker.__name__: maker for maker in makers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds textures/")
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(tables))
    arguments = parser.parse_args()
    for name in arguments.tables or tables:
        tables[name](arguments.data)


if __name__ == "__main__":
    main()
