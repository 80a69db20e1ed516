"""Pictures of an image's visibility graphs."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from sightwalk import visibility
from sightwalk.plot.canvas import BLUE, GREY, RED, as_text, canvas, new_figure
from sightwalk.visibility import Criterion, Measure

_CRITERIA: tuple[Criterion, ...] = ("natural", "horizontal")
_MEASURES: dict[Measure, str] = {
    "degree": "degree",
    "clustering": "clustering",
    "neighbor_degree": "neighbour degree",
}
_PATCHES_SHOWN = 8


def filters(image: ArrayLike) -> Figure:
    """Show a grey (H, W) image beside its six visibility filters, each stretched for contrast."""
    values = _grey(image)
    cell_height = 2.2 * np.clip(values.shape[0] / values.shape[1], 0.3, 2) + 0.3
    figure = new_figure(11.2, 2 * cell_height)
    grid = figure.add_gridspec(2, 5)
    _show(figure.add_subplot(grid[:, :2]), values, "image")
    for (row, criterion), (column, measure) in product(enumerate(_CRITERIA), enumerate(_MEASURES)):
        filtered = visibility.filter_image(values, criterion, measure=measure)
        ax = figure.add_subplot(grid[row, column + 2])
        _show(ax, filtered, f"{criterion} {_MEASURES[measure]}")
    return figure


def degree_distribution(
    images: ArrayLike | Mapping[str, ArrayLike],
    criterion: Criterion = "horizontal",
    *,
    max_degree: int | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Plot P(k) of a grey image, or of several by name, on a logarithmic axis.

    The horizontal graph gets the law of white noise, ``P(k) = (1/9) (8/9)^(k-8)``, beside it.
    """
    named = images if isinstance(images, Mapping) else {"image": images}
    if not named:
        raise ValueError("images must hold at least one image, got none")
    curves = [
        visibility.degree_distribution(_grey(image), criterion, max_degree=max_degree)
        for image in named.values()
    ]
    figure, ax = canvas(ax)
    lines = [ax.plot(np.where(each > 0, each, np.nan), ".-", lw=1)[0] for each in curves]
    names = as_text(named)
    if criterion == "horizontal":
        degrees = np.arange(8, len(curves[0]))
        lines += ax.plot(degrees, (8 / 9) ** (degrees - 8) / 9, "k--", lw=1)
        names.append("white-noise law")
    ax.set(yscale="log", xlabel=f"{criterion} degree k", ylabel="share of pixels P(k)")
    ax.legend(lines, names, frameon=False)
    return figure


def patch_profile(
    image: ArrayLike, criterion: Criterion = "natural", *, ax: Axes | None = None
) -> Figure:
    """Plot the share of each 3x3 patch in a grey image, with the commonest drawn above."""
    shares = visibility.patch_profile(_grey(image), criterion)
    figure, ax = canvas(ax, 8, 3.6)
    ax.vlines(np.arange(256), 0, shares, color=BLUE, lw=1.5)
    top = 1.7 * (shares.max() or 1)
    ax.set(xlim=(-4, 259), ylim=(0, top), xlabel=f"{criterion} patch code", ylabel="share")
    commonest = np.argsort(-shares, kind="stable")[: min(_PATCHES_SHOWN, np.count_nonzero(shares))]
    for place, code in enumerate(sorted(commonest.tolist())):
        centre = (place + 0.5) / len(commonest)
        patch(code, ax=ax.inset_axes((centre - 0.05, 0.72, 0.1, 0.22)))
        line = {"arrowstyle": "-", "color": GREY, "lw": 0.5}
        ax.annotate("", (code, shares[code]), (centre, 0.72), "data", "axes fraction", line)
    return figure


def patch(code: int, *, ax: Axes | None = None) -> Figure:
    """Draw the 3x3 patch with this code: an arc for each link that passes over a pixel."""
    ends = np.array(visibility.patch_edges(code), dtype=np.float64)[:, :, ::-1]
    figure, ax = canvas(ax, 2, 2.2)
    long = np.ptp(ends, axis=1).max(axis=1) > 1
    ax.add_collection(LineCollection(list(ends[~long]), colors="#cccccc", linewidths=0.6))
    along = np.linspace(0, 1, 16)[:, None]
    for start, end in ends[long]:
        sideways = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        outwards = -1 if sideways @ (start + end - 2) < 0 else 1
        arc = start + along * (end - start) + 1.2 * along * (1 - along) * sideways * outwards
        ax.plot(*arc.T, color=RED, lw=1.3)
    ax.plot(*np.mgrid[:3, :3].reshape(2, -1), "k.", markersize=4)
    ax.set(xlim=(-0.45, 2.45), ylim=(2.45, -0.45), aspect="equal")
    ax.set_title(str(code), fontsize="small", pad=1)
    ax.set_axis_off()
    return figure


def _grey(image: ArrayLike) -> NDArray[Any]:
    values = np.asanyarray(image)
    if values.ndim != 2 or not values.size:
        raise ValueError(f"image must be one channel, of shape (H, W), got {values.shape}")
    return values


def _show(ax: Axes, values: NDArray[Any], title: str) -> None:
    shown = np.ma.masked_invalid(values.astype(np.float32))
    low, high = np.percentile(shown.compressed(), (1, 99)) if shown.count() else (0, 1)
    ax.imshow(shown, cmap="gray", vmin=low, vmax=high if high > low else None)
    ax.set_title(title, fontsize="medium")
    ax.set_axis_off()
