"""The DPSW signature as a competent programmer would first write it, compiled with Numba.

No public program computes this signature, so this is the speed baseline. It builds one table of
next steps for each threshold and rule, in O(thresholds x points^2). It takes pixel coordinates
and the default parameters.
"""

import numba
import numpy as np
from numpy.typing import NDArray

STEPS, THRESHOLDS, MEMORIES, RULES, BINS = 40, 38, 3, 4, 4

Integers = NDArray[np.integer]
Floats = NDArray[np.float64]


def dpsw_signature(points: Integers) -> Floats:
    points = np.unique(np.asarray(points, np.int64), axis=0)
    from_centroid = ((points * len(points) - points.sum(0)) ** 2).sum(1)
    return _counts(points[np.argsort(from_centroid, kind="stable")]) / len(points)


@numba.njit
def _counts(points: Integers) -> Floats:
    n = len(points)
    squared = np.empty((n, n), np.int32)
    for i in range(n):
        for j in range(n):
            squared[i, j] = (points[i, 0] - points[j, 0]) ** 2 + (points[i, 1] - points[j, 1]) ** 2
    longest = np.int64(squared.max())
    counts = np.zeros((MEMORIES, THRESHOLDS, RULES, BINS))
    degree = np.empty(n, np.int64)
    for t in range(THRESHOLDS):
        limit = longest * (t + 1) ** 2 // STEPS**2
        for i in range(n):
            degree[i] = np.count_nonzero(squared[i] <= limit) - 1
        for rule in range(RULES):
            choices = _best_three(squared, degree, limit, rule)
            for memory in range(MEMORIES):
                _walk_all(choices, memory, counts[memory, t, rule])
    return counts


@numba.njit
def _best_three(squared: Integers, degree: Integers, limit: int, rule: int) -> Integers:
    """Each vertex's three preferred destinations, itself included; -1 where there are fewer."""
    n = len(degree)
    choices = np.empty((n, 3), np.int64)
    sign = -1 if rule % 2 else 1
    for i in range(n):
        a = b = c = -1
        key_a = key_b = key_c = 1 << 62
        for j in range(n):
            d = np.int64(squared[i, j])
            if d > limit:
                continue
            key = sign * ((degree[j] << 31 | d) if rule < 2 else (d << 31 | degree[j]))
            if key < key_a:
                a, b, c, key_a, key_b, key_c = j, a, b, key, key_a, key_b
            elif key < key_b:
                b, c, key_b, key_c = j, b, key, key_b
            elif key < key_c:
                c, key_c = j, key
        choices[i, 0], choices[i, 1], choices[i, 2] = a, b, c
    return choices


@numba.njit
def _walk_all(choices: Integers, memory: int, counts: Floats) -> None:
    path = np.empty(MEMORIES + BINS + 2, np.int64)
    lag = 1 if memory == 2 else 0
    for start in range(len(choices)):
        path[0] = start
        for step in range(1, memory + BINS + lag + 1):
            here = path[step - 1]
            to = -1
            for k in range(3):
                v = choices[here, k]
                if not (memory > 0 and v == here) and not (
                    lag and step > 1 and v == path[step - 2]
                ):
                    to = v
                    break
            if to < 0:
                break
            path[step] = to
            closed = False
            for earlier in range(lag, step):
                closed |= path[earlier] == to and (not lag or path[earlier - 1] == here)
            if closed:
                counts[step - lag - memory - 1] += 1
                break
