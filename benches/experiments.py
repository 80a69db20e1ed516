"""Rerun the experiments of both papers, and print Markdown tables.

    python benches/experiments.py DATA [EXPERIMENT ...] [--picture curves.png]

DATA holds shapes/{usp_leaves,aforo_otolith} and textures/{usptex,colored_brodatz}, each with one
folder a class, and the grey test pictures in textures/standard_images.
"""

import argparse
import timeit
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from skimage import data as bundled

import sightwalk as sw
from sightwalk.cli.feedback import progress_bar
from sightwalk.evaluation import METHODS, Evaluation, Method, classifiers

SHAPES = {"USPLeaves": "shapes/usp_leaves", "AFORO": "shapes/aforo_otolith"}
COLOUR = {"USPTex": ("textures/usptex", None), "Brodatz": ("textures/colored_brodatz", 4)}
FEATURE_SETS = {"global": "visibility-global", "local": "visibility-local", "both": "visibility"}
RIVALS = ["cn-degree", "adcn", "segments", "fourier", "curvature", "zernike", "fractal"]
# The first threshold, the step and the last, in thousandths.
THRESHOLDS = [
    *((25, 25, last) for last in (250, 500, 750, 950)),
    (50, 50, 950),
    (75, 75, 900),
    (100, 100, 900),
]
CRITERIA: list[sw.visibility.Criterion] = ["natural", "horizontal"]
MEASURES: list[sw.visibility.Measure] = ["degree", "clustering", "neighbor_degree"]


def print_table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print("|", " | ".join(map(str, headings)), "|\n" + "|---" * len(headings) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def percent(result: Evaluation, name: str) -> str:
    return f"{100 * result[name].accuracy:.2f} ± {100 * result[name].spread:.2f}"


def compare_on_shapes(data: Path, heading: str, methods: Mapping[str, Method]) -> None:
    results = [
        sw.evaluate(data / folder, method=methods, repeats=10, progress=progress_bar)
        for folder in SHAPES.values()
    ]
    rows = ([name, *(percent(result, name) for result in results)] for name in methods)
    print_table([heading, *SHAPES], rows)


def dpsw(**parameters: Any) -> Method:
    return Method("", partial(sw.DPSWFeatures, **parameters), classifiers.linear_svm)


def thresholds(data: Path) -> None:
    methods = {
        f"{first / 1000}, {step / 1000}, {last / 1000}": dpsw(
            thresholds=[value / 1000 for value in range(first, last + 1, step)]
        )
        for first, step, last in THRESHOLDS
    }
    compare_on_shapes(data, "First threshold, step, last", methods)


def memory(data: Path) -> None:
    compare_on_shapes(data, "Largest memory", {str(mu): dpsw(max_memory=mu) for mu in range(6)})


def comparison(data: Path) -> None:
    compare_on_shapes(data, "Method", {name: METHODS[name] for name in ["dpsw", *RIVALS]})


def colour(data: Path) -> None:
    def rows() -> Iterable[list[str]]:
        methods = {label: METHODS[name] for label, name in FEATURE_SETS.items()}
        for title, (folder, tiles) in COLOUR.items():
            sampling = sw.Sampling(tiles=tiles)
            result = sw.evaluate(
                data / folder, method=methods, sampling=sampling, repeats=30, progress=progress_bar
            )
            for name, each in result.scores.items():
                yield [
                    title,
                    name,
                    f"{100 * each.best:.2f}",
                    percent(result, name),
                    f"{each.auc:.4f}",
                ]

    print_table(["Data", "Features", "Best", "MAA", "Mean AUC"], rows())


def compression(data: Path) -> None:
    def row(path: Path) -> list[object]:
        image = np.atleast_3d(sw.read_image(path))[:, :, 0]
        curve = sw.visibility.compression_curve(image, "horizontal")
        best = curve.optimal(0.05)
        kept = best.complexity / curve.original_complexity
        return [path.stem, best.cutoff, *(f"{x:.2f}" for x in (best.power, best.saturated, kept))]

    paths = sorted((data / "textures/standard_images").glob("*.tif"))
    print_table(["Image", "Cut-off", "FCP^alpha", "SP (%)", "IC / the image's IC"], map(row, paths))


def draw(ax: Axes, name: str, x: Any, curves: Mapping[Any, Any], digits: int = 2) -> None:
    """Plot curves and print their values."""
    for label, values in curves.items():
        ax.plot(x, values, "k--" if label in ("NMI", "none") else ".-", label=label)
    ax.set(xlabel=name, xscale="log")
    ax.legend(fontsize="x-small", frameon=False, ncols=1 + len(curves) // 5)
    rows = ([label, *(f"{y:.{digits}f}" for y in values)] for label, values in curves.items())
    print_table([name, *x], rows)


def compression_curves(image: NDArray[np.uint8], ax: Axes) -> None:
    powers = [1.05, 1.25, 1.5, 2, 3, 4]
    curves = {}
    for measure in MEASURES:
        curve = sw.visibility.compression_curve(image, "horizontal", measure=measure)
        ratios = curve.complexity / curve.original_complexity
        curves[measure] = np.interp(powers, curve.power[::-1], ratios[::-1])
    draw(ax, "FCP", powers, curves)
    ax.set(title="Compression, horizontal graph", ylabel="IC / the image's IC", xscale="linear")


def noise(image: NDArray[np.uint8], ax: Axes) -> None:
    ratios = [0.001, 0.01, 0.03, 0.1, 0.3, 1]
    curves = {}
    for criterion in CRITERIA:
        _, curves[f"S, {criterion}"], information = sw.visibility.noise_robustness(
            image, criterion, ratios
        )
    draw(ax, "Noise-to-signal ratio", ratios, {**curves, "NMI": information})
    ax.set(title="Noise", ylabel="likeness to the clean image")


def blur(image: NDArray[np.uint8], ax: Axes) -> None:
    sigmas = [0.5, 0.7, 1, 2, 4]
    draw(ax, "Sigma", sigmas, sw.visibility.blur_robustness(image, sigmas))
    ax.set(title="Blur", ylabel="distance D", xscale="linear", yscale="log")


def linear_time(ax: Axes) -> None:
    def milliseconds(criterion: sw.visibility.Criterion, side: int) -> float:
        pixels = np.random.default_rng(0).integers(0, 256, (side, side), np.uint8)
        call = partial(sw.visibility.patch_profile, pixels, criterion, n_jobs=1)
        return 1000 * min(timeit.repeat(call, number=1, repeat=9))

    sides = [256, 512, 1024, 2048, 4096]
    curves = {criterion: [milliseconds(criterion, n) for n in sides] for criterion in CRITERIA}
    draw(ax, "Pixels", [side**2 for side in sides], curves, digits=3)
    ax.set(title="Patch profile of noise, one thread", ylabel="milliseconds", yscale="log")


def curves(picture: Path) -> None:
    """Compression, noise and blur on scikit-image's cameraman, and the growth of the time."""
    figure = Figure((10, 7), layout="constrained")
    *axes, last = figure.subplots(2, 2).flat
    for experiment, ax in zip((compression_curves, noise, blur), axes, strict=True):
        experiment(bundled.camera(), ax)
        print()
    linear_time(last)
    figure.savefig(picture, dpi=90)


def main() -> None:
    tables = {each.__name__: each for each in (thresholds, memory, comparison, colour, compression)}
    names = [*tables, "curves"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("experiments", nargs="*", default=names, help=f"of {', '.join(names)}")
    parser.add_argument("--picture", type=Path, default=Path("curves.png"))
    arguments = parser.parse_args()
    if unknown := set(arguments.experiments) - set(names):
        parser.error(f"there is no experiment {unknown.pop()!r}")
    for name in arguments.experiments:
        print(f"\n## {name}\n")
        if name in tables:
            tables[name](arguments.data)
        else:
            curves(arguments.picture)


if __name__ == "__main__":
    main()
