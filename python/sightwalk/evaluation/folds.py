"""Repeated stratified folds that keep each group of samples on one side of every split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sightwalk._options import whole_number
from sightwalk.evaluation.scoring_classifier import Indices

_MOST_REPEATS = 10_000
_NAMES_SHOWN = 5
# How Python, NumPy and pandas print a missing value.
_MISSING = ("None", "nan", "<NA>", "NaT")


@dataclass(frozen=True)
class Folds:
    """The splits of n labelled samples.

    Attributes
    ----------
    classes : ndarray of shape (classes,)
        The labels, sorted.
    truth : ndarray of shape (n,)
        Each sample's index into `classes`.
    groups : ndarray of shape (n,)
        Each sample's group, numbered from 0.
    assignment : ndarray of shape (repeats, n)
        The fold in which each sample is held out.
    scored : ndarray of shape (n,)
        False for a class of one group, which cannot be both learnt and tested.
    count : int
        The number of folds.
    notes : list of str
        Where the data forced a change of plan.
    """

    classes: NDArray[Any]
    truth: Indices
    groups: Indices
    assignment: Indices
    scored: NDArray[np.bool_]
    count: int
    notes: list[str]

    def splits(self) -> Iterator[tuple[Indices, Indices]]:
        """Yield the rows to train on and the rows to test, fold by fold within each repeat."""
        for folds in self.assignment:
            for fold in range(self.count):
                yield np.flatnonzero(folds != fold), np.flatnonzero((folds == fold) & self.scored)


def make_folds(
    labels: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    folds: int = 10,
    repeats: int = 10,
    seed: int = 0,
) -> Folds:
    """Split labelled samples, with fewer folds if a class has too few groups to fill them."""
    wanted, repeats, seed = check_settings(folds, repeats, seed)
    generator = np.random.default_rng(seed)
    classes, truth = encode("labels", labels)
    members = np.arange(len(truth)) if groups is None else encode("groups", groups, len(truth))[1]
    if len(classes) < 2:
        raise ValueError(f"there must be at least 2 classes, got {listed(classes)}")

    cells, sizes = np.unique(np.stack([members, truth]), axis=1, return_counts=True)
    group_counts = np.bincount(cells[1])
    unit = "sample" if cells[0, -1] + 1 == len(truth) else "independent group"
    testable = group_counts > 1
    if testable.sum() < 2:
        raise ValueError(
            f"cross-validation needs two classes with at least 2 {unit}s each, "
            f"but these have only one: {listed(classes[~testable])}"
        )
    notes = []
    if not testable.all():
        notes.append(f"Classes of one {unit} are not scored: {listed(classes[~testable])}.")
    count = min(wanted, int(group_counts[testable].min()))
    if count < wanted:
        notes.append(f"Using {count} folds, not {wanted}: the smallest class has {count} {unit}s.")

    starts = np.flatnonzero(np.diff(cells[0])) + 1
    shares = sizes / np.bincount(truth)[cells[1]]
    contents = list(zip(np.split(cells[1], starts), np.split(shares, starts), strict=True))
    dealt = [_deal(contents, len(classes), count, generator)[members] for _ in range(repeats)]
    return Folds(classes, truth, members, np.array(dealt), testable[truth], count, notes)


def check_settings(folds: int, repeats: int, seed: int) -> tuple[int, int, int]:
    return (
        whole_number("folds", folds, 2),
        whole_number("repeats", repeats, 1, _MOST_REPEATS),
        whole_number("seed", seed, 0),
    )


def encode(name: str, values: ArrayLike, count: int | None = None) -> tuple[NDArray[Any], Indices]:
    """Return the sorted distinct values, and each value's index among them."""
    array = np.asarray(values)
    if array.ndim != 1 or not array.size or count not in (None, len(array)):
        raise ValueError(
            f"{name} must have one value for each sample, of shape ({count or 'n'},), "
            f"got shape {array.shape}"
        )
    for index, value in enumerate(np.asarray(values, dtype=object)):
        if str(value) in _MISSING and not isinstance(value, str):
            raise ValueError(f"item {index}: {name} must not be missing, got {value!r}")
    distinct, codes = np.unique(array, return_inverse=True)
    return np.array(distinct.tolist()), codes


def _deal(
    contents: Sequence[tuple[Indices, NDArray[np.float64]]],
    n_classes: int,
    count: int,
    generator: np.random.Generator,
) -> Indices:
    """Give each group, in random order, to the fold that holds least of its classes.

    scikit-learn's StratifiedGroupKFold takes longer than many of our classifiers, and sorts the
    groups, so that unequal ones fall alike in every repeat.
    """
    held, sizes = np.zeros((n_classes, count)), np.zeros(count, np.intp)
    folds = np.empty(len(contents), np.intp)
    for group in generator.permutation(len(contents)):
        classes, shares = contents[group]
        folds[group] = fold = np.lexsort((sizes, shares @ held[classes]))[0]
        held[classes, fold] += shares
        sizes[fold] += 1
    return folds


def listed(names: Sequence[Any] | NDArray[Any]) -> str:
    """Quote the first few names."""
    rest = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(repr(str(name)) for name in names[:_NAMES_SHOWN]) + rest
