"""Classifiers seen as one score for each class, of which the highest wins."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Matrix = NDArray[np.float64]
Indices = NDArray[np.intp]


class ScoringClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """scikit-learn's contract, for a classifier that scores every class."""

    @abstractmethod
    def _fit(self, X: Matrix, truth: Indices) -> None:
        """Learn from checked features and each row's index into `classes_`."""

    @abstractmethod
    def _scores(self, X: Matrix) -> Matrix:
        """Return (n, classes) scores."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from (n, F) features and n labels."""
        table, labels = validate_data(self, X, y, dtype=np.float64)
        if labels.dtype.kind not in "iuU":
            check_classification_targets(labels)
        self.classes_, truth = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"y must hold at least 2 classes, got 1 class: {self.classes_[0]}")
        self._fit(table, truth)
        return self

    def decision_function(self, X: ArrayLike) -> Matrix:
        """Return (n, classes) scores; of two classes, the (n,) lead of the second."""
        check_is_fitted(self)
        scores = self._scores(validate_data(self, X, dtype=np.float64, reset=False))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the (n,) labels that score highest."""
        winners = class_scores(self, X).argmax(axis=1)
        return np.asarray(self.classes_[winners])


def class_scores(classifier: Any, X: ArrayLike) -> Matrix:
    """Return the (n, classes) scores of any fitted scikit-learn classifier."""
    if not hasattr(classifier, "decision_function"):
        return np.asarray(classifier.predict_proba(X))
    scores = np.asarray(classifier.decision_function(X))
    return scores if scores.ndim == 2 else np.stack([-scores, scores], axis=1) / 2
