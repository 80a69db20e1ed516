"""Fitting and scoring a classifier on every fold of a table of features."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_array, has_fit_parameter
from threadpoolctl import threadpool_limits

from sightwalk import _core
from sightwalk._options import job_count
from sightwalk.evaluation.folds import Folds, make_folds
from sightwalk.evaluation.scores import Scores, margins_of, mean_auc
from sightwalk.evaluation.scoring_classifier import Indices, Matrix, class_scores


def cross_validate(
    features: ArrayLike,
    labels: ArrayLike,
    classifier: Any,
    *,
    groups: ArrayLike | None = None,
    folds: int = 10,
    repeats: int = 10,
    seed: int = 0,
    n_jobs: int | None = -1,
) -> Scores:
    """Score a classifier on a table of features, by repeated stratified cross-validation.

    Parameters
    ----------
    features : array of shape (n, F)
    labels : array of shape (n,)
    classifier : scikit-learn classifier or pipeline
        A fresh copy is fitted on each training fold.
    groups : array of shape (n,), optional
        Samples of one group are never on both sides of a split.
    folds, repeats, seed : int
        There are fewer folds if the smallest class cannot fill them.
    n_jobs : int
        Folds fitted at once; -1 is all cores. The result does not depend on it.

    Examples
    --------
    >>> from sightwalk.evaluation import ShrinkageLDA
    >>> table = [[0, 1], [1, 0], [1, 1], [8, 9], [9, 8], [9, 9]]
    >>> cross_validate(table, list("aaabbb"), ShrinkageLDA(0.5)).accuracy
    1.0
    """
    table = check_array(features, dtype=np.float64)
    plan = make_folds(labels, groups, folds=folds, repeats=repeats, seed=seed)
    if len(table) != len(plan.truth):
        raise ValueError(f"got {len(table)} rows of features but {len(plan.truth)} labels")
    return score_folds(table, classifier, plan, n_jobs)


def score_folds(
    features: Matrix,
    classifier: Any,
    plan: Folds,
    n_jobs: int | None,
    on_fold: Callable[[], object] = lambda: None,
) -> Scores:
    """Cross-validate on the folds of `plan`, calling `on_fold` as each one ends."""
    rows = np.flatnonzero(plan.scored)
    truth = plan.truth[rows]
    predicted, aucs, first_margins = [], [], []
    for scores in held_out_scores(features, classifier, plan, n_jobs, on_fold):
        margins = margins_of(scores)
        predicted.append(scores.argmax(axis=1))
        aucs.append(mean_auc(truth, margins))
        first_margins = first_margins or [margins]
    return Scores(plan.classes, rows, truth, np.array(predicted), np.array(aucs), first_margins[0])


def held_out_scores(
    features: Matrix,
    classifier: Any,
    plan: Folds,
    n_jobs: int | None,
    on_fold: Callable[[], object] = lambda: None,
) -> Iterator[Matrix]:
    """Yield each repeat's (scored samples, classes) scores, from models that did not see them."""

    def score(split: tuple[Indices, Indices]) -> tuple[Indices, Matrix]:
        return split[1], _score_split(features, classifier, plan, *split)

    # One BLAS thread a fold: the cores go to the folds, and sums keep one order.
    with threadpool_limits(1):
        pool = ThreadPoolExecutor(_core.thread_count(job_count(n_jobs)))
        try:
            results = pool.map(score, plan.splits())
            for _ in plan.assignment:
                scores = np.empty((len(features), len(plan.classes)))
                for test, fold_scores in islice(results, plan.count):
                    scores[test] = fold_scores
                    on_fold()
                yield scores[plan.scored]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def fit(classifier: Any, features: Matrix, truth: Indices, groups: Indices) -> Any:
    """Fit a copy of `classifier`, telling it the groups if it makes folds of its own."""
    extra = {"groups": groups} if has_fit_parameter(classifier, "groups") else {}
    return clone(classifier).fit(features, truth, **extra)


def _score_split(
    features: Matrix, classifier: Any, plan: Folds, train: Indices, test: Indices
) -> Matrix:
    known = np.unique(plan.truth[train])
    if len(known) > 1 and len(test):
        fitted = fit(classifier, features[train], plan.truth[train], plan.groups[train])
        scores = class_scores(fitted, features[test])
    else:
        scores = np.zeros((len(test), len(known)))
    # A class that the training side lacks comes last.
    padded = np.repeat(scores.min(axis=1, keepdims=True) - 1, len(plan.classes), axis=1)
    padded[:, known] = scores
    return padded
