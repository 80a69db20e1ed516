"""Pictures of a contour's network and of walks on it. Points are (row, col), as in an image."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike, NDArray

from sightwalk import contour
from sightwalk.plot.canvas import BLUE, GREEN, GREY, RED, canvas, new_figure

# Links among more vertices than this merge into a blot.
_MOST_LINKED = 150


def network(points: ArrayLike, thresholds: Sequence[float] = (0.1, 0.25, 0.5)) -> Figure:
    """Draw the network of (N, 2) points at each threshold, its vertices coloured by degree.

    Of a long contour, the links among 150 evenly chosen vertices are drawn. Degrees count all.
    """
    vertices = contour.vertices(points)
    all_degrees = contour.degrees(vertices, thresholds)
    places = vertices[:, ::-1].astype(np.float64)
    shown = places[:: -(-len(places) // _MOST_LINKED)]
    first, second = np.triu_indices(len(shown), 1)
    ends = np.stack([shown[first], shown[second]], axis=1)
    weights = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) / _diameter(places)
    figure = new_figure(3.2 * len(thresholds), 3.2)
    axes = figure.subplots(1, len(thresholds), squeeze=False)[0]
    for ax, threshold, degrees in zip(axes, thresholds, all_degrees, strict=True):
        links = ends[weights <= threshold]
        alpha = float(np.clip(400 / (len(links) + 1), 0.08, 0.6))
        ax.add_collection(LineCollection(list(links), colors=BLUE, linewidths=0.5, alpha=alpha))
        ax.scatter(*places.T, c=degrees, s=7, cmap="plasma", zorder=3)
        _frame(ax, f"t = {threshold:g}: degrees {degrees.min()} to {degrees.max()}")
    return figure


def walk(
    points: ArrayLike,
    threshold: float,
    memory: int = 1,
    criterion: Literal["degree", "weight"] = "degree",
    rule: Literal["min", "max"] = "min",
    *,
    start: int = 0,
    ax: Axes | None = None,
) -> Figure:
    """Draw one walk on (N, 2) points: its transient, and the attractor in which it ends.

    The parameters are those of `sightwalk.contour.trajectory`.
    """
    transient, attractor = contour.trajectory(
        points, threshold, memory, criterion, rule, start=start
    )
    places = contour.vertices(points)[:, ::-1].astype(np.float64)
    figure, ax = canvas(ax, 4.5, 4.5)
    ax.plot(*places.T, ".", color=GREY, markersize=3)
    route = places[np.concatenate([transient, attractor, attractor[:1]])]
    for step in range(len(route) - 1):
        colour = RED if step < len(transient) else GREEN
        style: dict[str, Any] = {"mutation_scale": 12, "shrinkA": 0, "shrinkB": 0, "zorder": 3}
        arrow = FancyArrowPatch(
            *route[step : step + 2],
            arrowstyle="-|>",
            connectionstyle="arc3,rad=0.12",
            color=colour,
            **style,
        )
        ax.add_patch(arrow)
    ax.plot(*places[attractor].T, "o", color=GREEN, markersize=4, zorder=4)
    handles = [
        *ax.plot(*route[0], "o", color="black", markersize=5, zorder=5, label="start"),
        Line2D([], [], color=RED, label=f"transient: {len(transient)}"),
        Line2D([], [], color=GREEN, label=f"attractor: {len(attractor)}"),
    ]
    ax.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False)
    _frame(ax, f"t = {threshold:g}, memory {memory}, {rule} {criterion}")
    return figure


def _diameter(places: NDArray[np.float64]) -> float:
    """The widest extent over 360 directions: within 0.001% of the largest distance."""
    angles = np.linspace(0, np.pi, 360, endpoint=False)
    return max(float(np.ptp(places @ (np.cos(angle), np.sin(angle)))) for angle in angles)


def _frame(ax: Axes, title: str) -> None:
    ax.set_aspect("equal", adjustable="datalim")
    ax.yaxis.set_inverted(True)
    ax.set_title(title, fontsize="medium")
    ax.set_axis_off()
