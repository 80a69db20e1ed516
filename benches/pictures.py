"""Draw the pictures of the README and the docs, from bundled images and generated outlines.

python benches/pictures.py [docs/images]
"""

import argparse
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure
from PIL import Image
from skimage import data

import sightwalk as sw


def figures() -> Iterator[tuple[str, Figure]]:
    yield "filters", sw.plot.filters(data.camera()[60:260, 150:350])

    figure, (left, right) = pyplot.subplots(
        1, 2, figsize=(11, 3.6), width_ratios=(2, 3), layout="constrained"
    )
    noise = np.random.default_rng(0).random((512, 512))
    sw.plot.degree_distribution(
        {"brick": data.brick(), "grass": data.grass(), "noise": noise}, ax=left
    )
    sw.plot.patch_profile(data.grass(), "horizontal", ax=right)
    yield "histograms", figure

    outlines, labels = sw.evaluation.examples.generated_outlines()
    yield "network", sw.plot.network(outlines[labels.index("five-lobed")])

    horse = sw.contour.outline(data.horse())
    figure, axes = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    sw.plot.walk(horse, 0.15, 2, "weight", "max", start=900, ax=axes[0])
    sw.plot.walk(horse, 0.1, 1, "degree", "max", start=300, ax=axes[1])
    yield "walks", figure

    result = sw.evaluate(outlines, labels, method="cn-degree")
    scores = result["cn-degree"]
    figure, axes = pyplot.subplots(1, 3, figsize=(14, 3.8), layout="constrained")
    sw.plot.confusion_matrix(scores.confusion, scores.classes, ax=axes[0])
    sw.plot.roc_curves(scores.truth, scores.margins, scores.classes, ax=axes[1])
    sw.plot.pca_scatter(result.samples.features[0], labels, ax=axes[2])
    yield "results", figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("docs/images"))
    folder = parser.parse_args().folder
    folder.mkdir(exist_ok=True)
    for name, figure in figures():
        drawn = BytesIO()
        figure.savefig(drawn, dpi=85)
        # A palette makes the files much smaller.
        colours = 48 if name == "filters" else 256
        Image.open(drawn).convert("RGB").quantize(colours).save(
            folder / f"{name}.png", optimize=True
        )


if __name__ == "__main__":
    main()
