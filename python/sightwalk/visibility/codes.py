"""What a 3x3 patch's code means: its links, and its number in the authors' MATLAB program."""

from itertools import combinations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk._options import whole_number

Pixel: TypeAlias = tuple[int, int]

# The ends of each triple, from the code's most significant bit.
_ENDS: list[tuple[Pixel, Pixel]] = [
    *(((row, 0), (row, 2)) for row in range(3)),
    *(((0, col), (2, col)) for col in range(3)),
    ((0, 0), (2, 2)),
    ((0, 2), (2, 0)),
]
# The bit of each of those triples in the MATLAB number.
_MATLAB_BITS = [0, 5, 2, 3, 4, 1, 6, 7]
_TO_MATLAB = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) @ np.exp2(_MATLAB_BITS)


def patch_edges(code: int) -> list[tuple[Pixel, Pixel]]:
    """List the linked pairs of (row, col) pixels in the 3x3 patch with this code.

    The 20 pairs of adjacent pixels, which every patch has, come first.

    Examples
    --------
    >>> patch_edges(134)[20:]
    [((0, 0), (0, 2)), ((0, 2), (2, 2)), ((0, 0), (2, 2))]
    """
    code = whole_number("code", code, 0, 255)
    pairs = combinations(product(range(3), range(3)), 2)
    adjacent = [(a, b) for a, b in pairs if abs(a[0] - b[0]) < 2 and abs(a[1] - b[1]) < 2]
    return adjacent + [ends for place, ends in enumerate(_ENDS) if code >> (7 - place) & 1]


def to_matlab(codes: ArrayLike) -> NDArray[np.int64]:
    """Convert patch codes to the numbers, 0 to 255, of the paper authors' MATLAB program.

    Its bits are, from the least significant: row 1, column 3, row 3, column 1, column 2, row 2,
    the diagonal and the anti-diagonal. Add 1 to index a MATLAB array.

    Examples
    --------
    >>> to_matlab([128, 134])
    array([ 1, 67])
    """
    return _look_up(_TO_MATLAB, "codes", codes)


def from_matlab(numbers: ArrayLike) -> NDArray[np.int64]:
    """Convert the MATLAB program's patch numbers, 0 to 255, to codes; the inverse of `to_matlab`.

    ``profile[from_matlab(range(256))]`` is a patch profile in that program's order.

    Examples
    --------
    >>> from_matlab([1, 67])
    array([128, 134])
    """
    return _look_up(np.argsort(_TO_MATLAB), "numbers", numbers)


def _look_up(table: ArrayLike, name: str, keys: ArrayLike) -> NDArray[np.int64]:
    indices = np.asarray(keys)
    if indices.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, got {indices.dtype}")
    if (wrong := indices[(indices < 0) | (indices > 255)]).size:
        raise ValueError(f"{name} must be from 0 to 255, got {wrong[0]}")
    return np.asarray(table, np.int64).take(indices)
