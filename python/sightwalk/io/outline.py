"""What the readers of outline files return."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Outline(NamedTuple):
    """One digitised outline.

    Attributes
    ----------
    name : str
        The specimen or ROI. The outlines of a specimen that has several share it.
    points : (N, 2) float64 array
        (row, col) in the file's order and units. Rows grow downwards, as in an image.
    closed : bool
        Whether a side joins the last point to the first.
    """

    name: str
    points: NDArray[np.float64]
    closed: bool = True


def distinct(names: Sequence[str]) -> list[str]:
    """Add its position, from 1, to each name that is blank or repeated."""
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} #{position}".lstrip()
        for position, name in enumerate(names, 1)
    ]
