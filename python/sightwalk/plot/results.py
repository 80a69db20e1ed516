"""Pictures of how well classes are told apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike, NDArray
from sklearn.decomposition import PCA
from sklearn.metrics import roc_curve
from sklearn.preprocessing import StandardScaler

from sightwalk.plot.canvas import BLUE, MOST_IN_LEGEND, as_text, canvas, class_colours, class_legend

Names = Sequence[Any] | NDArray[Any]

_MOST_NUMBERED, _MOST_NAMED = 12, 40
_ROC_POINTS = 501


def confusion_matrix(counts: ArrayLike, classes: Names, *, ax: Axes | None = None) -> Figure:
    """Show (true class, predicted class) counts, such as `Scores.confusion`, as shares of a row."""
    table, size = np.asarray(counts), len(classes)
    if table.shape != (size, size):
        raise ValueError(f"counts must have shape ({size}, {size}), got {table.shape}")
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    figure, ax = canvas(ax, 6.5, 5.5)
    # On a square-root scale, a rare mistake still shows.
    cells = ax.imshow(shares, cmap="Blues", norm=PowerNorm(0.5, 0, 1), interpolation="none")
    figure.colorbar(cells, ax=ax, shrink=0.7, format=PercentFormatter(1), label="of the true class")
    ax.set(xlabel="predicted class", ylabel="true class")
    if size <= _MOST_NAMED:
        points = 9 if size <= MOST_IN_LEGEND else 6
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(size), as_text(classes), fontsize=points, **slant)
        ax.set_yticks(range(size), as_text(classes), fontsize=points)
    if size <= _MOST_NUMBERED:
        for row, column in np.argwhere(table):
            share = shares[row, column]
            text = f"{share:.0%}" if share >= 0.01 else "<1%"
            colour = "white" if share > 0.4 else "black"
            ax.text(column, row, text, ha="center", va="center", color=colour, fontsize=8)
    return figure


def roc_curves(
    truth: ArrayLike, scores: ArrayLike, classes: Names, *, ax: Axes | None = None
) -> Figure:
    """Plot each class's ROC curve against the rest, and their mean.

    Parameters
    ----------
    truth : array of shape (n,)
        Indices into `classes`, such as `Scores.truth`.
    scores : array of shape (n, classes)
        Such as `Scores.margins`.
    """
    indices, table = np.asarray(truth), np.asarray(scores)
    if table.shape != (len(indices), len(classes)):
        raise ValueError(f"scores must have shape {len(indices), len(classes)}, got {table.shape}")
    present = np.unique(indices)
    curves = [np.stack(roc_curve(indices == i, table[:, i])[:2], axis=1) for i in present]
    figure, ax = canvas(ax, 6.5, 4.5)
    few = len(present) <= MOST_IN_LEGEND
    colours = class_colours(len(present)) if few else [BLUE]
    ax.add_collection(LineCollection(curves, colors=colours, lw=1, alpha=1 if few else 0.25))
    grid = np.linspace(0, 1, _ROC_POINTS)
    mean = np.mean([np.interp(grid, *curve.T) for curve in curves], axis=0)
    ax.plot([0, 1], [0, 1], "k:", lw=0.7)
    handles = ax.plot([0, *grid], [0, *mean], "k", lw=2)
    handles += [Line2D([], [], color=colour) for colour in colours]
    names = [classes[index] for index in present] if few else ["each class"]
    class_legend(ax, handles, ["mean", *names])
    ax.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
    return figure


def pca_scatter(features: ArrayLike, labels: ArrayLike, *, ax: Axes | None = None) -> Figure:
    """Place (n, F) standardised features on their first two principal axes, coloured by label."""
    table = StandardScaler().fit_transform(features)
    classes, truth = np.unique(labels, return_inverse=True)
    if truth.shape != (len(table),):
        raise ValueError(f"labels must have shape ({len(table)},), got {truth.shape}")
    pca = PCA(2, svd_solver="randomized", iterated_power=4, random_state=0, copy=False)
    places = pca.fit_transform(table)
    figure, ax = canvas(ax, 6.5, 4.5)
    colours = np.array(class_colours(len(classes)))
    area = float(np.clip(6000 / len(table), 5, 30))
    across, up = places.T
    ax.scatter(across, up, area, colours[truth], lw=0, alpha=0.85, rasterized=len(table) > 1000)
    class_legend(ax, [Line2D([], [], color=c, marker="o", ls="") for c in colours], classes)
    first, second = pca.explained_variance_ratio_
    ax.set(xlabel=f"PC 1 ({first:.0%} of the variance)", ylabel=f"PC 2 ({second:.0%})")
    return figure
