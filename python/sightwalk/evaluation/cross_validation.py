"""Fitting and scoring a classifier on every fold of a table of features."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import check_array, has_fit_parameter
from threadpoolctl import threadpool_limits

from sightwalk import _core
from sightwalk._options import job_count
from sightwalk._ordered import ordered_map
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
    progress: Callable[[int, int], None] | None = None,
) -> Scores:
    """Cross-validate on the folds of `plan`, telling `progress` how many are done, of all."""

    def score(split: tuple[Indices, Indices]) -> tuple[Indices, Matrix]:
        train, test = split
        return test, scores_of(fit(classifier, features, plan, train), features[test], plan)

    rows = np.flatnonzero(plan.scored)
    scores = np.empty((len(features), len(plan.classes)))
    predicted, aucs = [], []
    with one_blas_thread():
        results = ordered_map(score, plan.splits(), _core.thread_count(job_count(n_jobs)))
        for done, (test, fold_scores) in enumerate(results, 1):
            scores[test] = fold_scores
            if done % plan.count == 0:
                margins = margins_of(scores[rows])
                predicted.append(scores[rows].argmax(axis=1))
                aucs.append(mean_auc(plan.truth[rows], margins))
            if progress:
                progress(done, plan.count * len(plan.assignment))
    return Scores(
        plan.classes, rows, plan.truth[rows], np.array(predicted), np.array(aucs), margins
    )


def one_blas_thread() -> Any:
    """Within this context the cores go to the folds, and sums keep one order for any n_jobs."""
    return threadpool_limits(1)


def fit(classifier: Any, features: Matrix, plan: Folds, rows: Indices) -> Any:
    """Fit a copy of `classifier` on some rows, telling it their groups if it makes folds too."""
    truth = plan.truth[rows]
    fresh = clone(classifier) if np.ptp(truth) else DummyClassifier()
    extra = {"groups": plan.groups[rows]} if has_fit_parameter(fresh, "groups") else {}
    return fresh.fit(features[rows], truth, **extra)


def scores_of(fitted: Any, features: Matrix, plan: Folds) -> Matrix:
    """Score all classes; one that the training side lacked comes last."""
    padded = np.empty((len(features), len(plan.classes)))
    if len(features):
        scores = class_scores(fitted, features)
        padded[:] = scores.min(axis=1, keepdims=True) - 1
        padded[:, fitted.classes_] = scores
    return padded
