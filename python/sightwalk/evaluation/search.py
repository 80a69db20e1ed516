"""The paper's search for each block's number of principal components, nested in `fit`."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted, check_X_y

from sightwalk._options import whole_number
from sightwalk.evaluation.classifiers import quadratic_svm
from sightwalk.evaluation.folds import make_folds
from sightwalk.evaluation.scoring_classifier import Indices, Matrix
from sightwalk.features import MultiplexPCA, VisibilityFeatures


class ComponentSearch(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`MultiplexPCA` and a classifier, with the components chosen on the training data alone.

    As in the paper, each block is tried alone with every number of components, and keeps the
    number that classifies best (the least, in a tie). The trials run on inner folds, so an outer
    cross-validation stays honest.

    Parameters
    ----------
    classifier : scikit-learn classifier, optional
        By default the quadratic one-vs-all `KernelSVM`.
    extractor : VisibilityFeatures, optional
        What made the table. By default `VisibilityFeatures()`.
    candidates : sequence of int
        The numbers of components to try.
    folds : int
        The number of inner folds.

    Attributes
    ----------
    n_components_ : dict
        The number chosen for each block.
    best_estimator_ : Pipeline
        Fitted on all the training data with those numbers.
    """

    def __init__(
        self,
        classifier: Any = None,
        *,
        extractor: VisibilityFeatures | None = None,
        candidates: Iterable[int] = range(5, 26),
        folds: int = 3,
    ) -> None:
        self.classifier = classifier
        self.extractor = extractor
        self.candidates = candidates
        self.folds = folds

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Search and fit on an (n, F) table; the inner folds keep `groups` together."""
        table, labels = check_X_y(X, y)
        candidates = sorted({whole_number("candidates", count, 1) for count in self.candidates})
        if not candidates:
            raise ValueError(f"candidates must hold at least one number, got {self.candidates!r}")
        pca = MultiplexPCA(candidates[-1], extractor=self.extractor)
        hits = {block: np.zeros(len(candidates)) for block in pca._columns(table.shape[1])}
        for train, test in _splits(labels, groups, whole_number("folds", self.folds, 2)):
            # Fewer components are the first of the most, so one PCA serves every candidate.
            components = pca.fit(table[train]).transform(table)
            for block, counts in hits.items():
                columns = components[:, np.char.startswith(pca.names_, f"{block}_pc")]
                for index, count in enumerate(candidates if columns.size else []):
                    model = self._classifier().fit(columns[train, :count], labels[train])
                    counts[index] += np.sum(model.predict(columns[test, :count]) == labels[test])
        self.n_components_ = {block: candidates[counts.argmax()] for block, counts in hits.items()}
        pca.set_params(n_components=list(self.n_components_.values()))
        self.best_estimator_ = make_pipeline(pca, self._classifier()).fit(table, labels)
        self.classes_ = self.best_estimator_.classes_
        return self

    def decision_function(self, X: ArrayLike) -> Matrix:
        """Return the scores of `best_estimator_`."""
        check_is_fitted(self)
        return np.asarray(self.best_estimator_.decision_function(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the labels that `best_estimator_` predicts."""
        check_is_fitted(self)
        return np.asarray(self.best_estimator_.predict(X))

    def _classifier(self) -> Any:
        return quadratic_svm() if self.classifier is None else clone(self.classifier)


def _splits(
    labels: ArrayLike, groups: ArrayLike | None, folds: int
) -> list[tuple[Indices, Indices]]:
    """Split by group, or by sample if the groups are too few: the trials only rank candidates."""
    for kept_together in (groups, None):
        with suppress(ValueError):
            return list(make_folds(labels, kept_together, folds=folds, repeats=1).splits())
    return []
