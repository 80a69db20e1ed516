"""The points of a contour: what is accepted, and the form in which the extension takes it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk._options import in_item


def as_points(points: ArrayLike) -> NDArray[Any]:
    """Check a contour's points, and return them as an (N, 2) array of int64, uint64 or float64.

    OpenCV's (N, 1, 2) is accepted, and the masked points of a `numpy.ma` array are left out.
    The result may be the input itself.
    """
    array = np.asanyarray(points)
    if array.shape[1:] not in ((2,), (1, 2)):
        raise ValueError(f"points must have shape (N, 2) or (N, 1, 2), got shape {array.shape}")
    if array.dtype.kind not in "iuf":
        raise TypeError(f"points must be integers or floats, got dtype {array.dtype}")
    array = array.reshape(-1, 2)
    if type(array) is not np.ndarray:
        array = np.asarray(array)[~np.ma.getmaskarray(array).any(axis=1)]
    array = np.require(array, f"{array.dtype.kind}8", ["C", "A"])
    if array.dtype == np.uint64 and array.max(initial=0) < 2**63:
        array = array.view(np.int64)
    if array.dtype.kind == "f" and not (finite := np.isfinite(array)).all():
        row = np.argmin(finite.all(axis=1))
        raise ValueError(f"points must be finite, got {array[row].tolist()} at index {row}")
    if not (array[1:] != array[:-1]).any():
        raise ValueError(f"a contour needs at least 2 distinct points, got {min(len(array), 1)}")
    return array


def encode(points: ArrayLike) -> NDArray[np.int64] | NDArray[np.float64]:
    """Check the points, and move uint64 into int64's range: no network depends on the origin."""
    array = as_points(points)
    return (array ^ np.uint64(2**63)).view(np.int64) if array.dtype == np.uint64 else array


def encode_each(contours: Iterable[ArrayLike]) -> list[NDArray[np.int64] | NDArray[np.float64]]:
    """Encode a batch; an error names the item at fault."""
    batch = []
    for index, points in enumerate(contours):
        try:
            batch.append(encode(points))
        except (TypeError, ValueError) as error:
            raise in_item(index, error) from None
    return batch
