"""Figures, colours and legends that all the plots share."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, RED, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#999999"

# With more classes than this, colours cannot be told apart and a legend is no help.
MOST_IN_LEGEND = 20
_LONGEST_LABEL = 28


def new_figure(width: float, height: float) -> Figure:
    from matplotlib import pyplot  # Slow to import, and not needed when drawing into given axes.

    return pyplot.figure(figsize=(width, height), layout="constrained")


def canvas(ax: Axes | None, width: float = 6, height: float = 4) -> tuple[Figure, Axes]:
    """Return `ax` with its figure, or new ones."""
    ax = new_figure(width, height).subplots() if ax is None else ax
    ax.spines[["top", "right"]].set_visible(False)
    return cast("Figure", ax.figure), ax


def class_colours(count: int) -> list[Any]:
    if count > MOST_IN_LEGEND:
        return [matplotlib.colormaps["turbo"](index / count) for index in range(count)]
    # Its ten strong colours first, then their pale twins.
    return [matplotlib.colormaps["tab20"](2 * index % 20 + index // 10) for index in range(count)]


def as_text(names: Iterable[object]) -> list[str]:
    """Shorten users' names, and keep Matplotlib from reading them as formulas."""
    texts = [
        "".join(filter(str.isprintable, " ".join(str(name).split()))).strip() for name in names
    ]
    half = _LONGEST_LABEL // 2
    short = [t if len(t) <= _LONGEST_LABEL else f"{t[:half]}…{t[1 - half :]}" for t in texts]
    return [text.replace("$", r"\$") for text in short]


def class_legend(ax: Axes, handles: Sequence[Artist], names: Iterable[object]) -> None:
    if len(handles) <= MOST_IN_LEGEND + 1:  # The classes, and their mean.
        place: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
        ax.legend(handles, as_text(names), fontsize="small", frameon=False, **place)
