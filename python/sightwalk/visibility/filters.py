"""Visibility filters: a node measure as an 8-bit picture."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk._options import one_of, whole_number
from sightwalk.visibility._input import Criterion, nodes, prepare
from sightwalk.visibility.degrees import degree_map
from sightwalk.visibility.graph import clustering_map, neighbor_degree_map

Measure: TypeAlias = Literal["degree", "clustering", "neighbor_degree"]


def filter_image(
    image: ArrayLike,
    criterion: Criterion = "natural",
    *,
    measure: Measure = "degree",
    cutoff: int | None = None,
    mask: ArrayLike | None = None,
    channel_axis: int | None = None,
    n_jobs: int | None = -1,
) -> NDArray[np.uint8]:
    """Replace each pixel by a measure of its node, in 8 bits.

    Parameters
    ----------
    image, criterion, mask, channel_axis, n_jobs
        As in `degree_map`.
    measure : {"degree", "clustering", "neighbor_degree"}
        The degree stays as it is, up to 255. The others are stretched so that the least node of
        each channel is 0 and the greatest 255, and then rounded.
    cutoff : int, optional
        From 1 to 256. Grey levels of `cutoff` and above become ``cutoff - 1``.

    Returns
    -------
    (H, W) uint8 array
        0 outside the mask.

    Examples
    --------
    >>> filter_image([[2, 1, 3, 0]], cutoff=3)
    array([[2, 2, 2, 1]], dtype=uint8)
    >>> filter_image([[2, 1, 3, 0]], measure="clustering")
    array([[255, 255,  85,   0]], dtype=uint8)
    """
    one_of("measure", measure, ("degree", "clustering", "neighbor_degree"))
    brightest = 255 if cutoff is None else whole_number("cutoff", cutoff, 1, 256) - 1
    if measure == "degree":
        degrees = degree_map(image, criterion, mask=mask, channel_axis=channel_axis, n_jobs=n_jobs)
        return degrees.clip(0, brightest, out=degrees).astype(np.uint8)
    compute = clustering_map if measure == "clustering" else neighbor_degree_map
    levels = compute(image, criterion, mask=mask, channel_axis=channel_axis, n_jobs=n_jobs)
    inside = nodes(prepare(image, mask, channel_axis))
    inside = inside if channel_axis is None else np.moveaxis(inside, 2, 0)
    # Measures are 0 outside the mask and never negative, so only the minimum needs the mask.
    most = levels.max(axis=(-2, -1), keepdims=True)
    least = np.minimum(most, levels.min(axis=(-2, -1), keepdims=True, where=inside, initial=np.inf))
    levels -= least
    levels *= 255 / np.where(most > least, most - least, 1)
    return np.rint(levels, out=levels).clip(0, brightest, out=levels).astype(np.uint8)
