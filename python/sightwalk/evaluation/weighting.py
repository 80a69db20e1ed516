"""Scaling that gives each feature a weight by how well it tells the classes apart."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from sightwalk.evaluation.scoring_classifier import Matrix

# No feature is dropped, and none takes over.
_LEAST_RELEVANCE, _MOST_RELEVANCE = 1e-4, 0.99
# A variance below this share of the mean one is rounding error.
_LEAST_VARIANCE = 1e-12
# Samples at which the emphasis trusts half of a relevance.
_DOUBT = 10


class RelevanceScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Centres each feature, and makes its variance within the classes equal to its relevance.

    The relevance is the share of the feature's variance that the classes explain (adjusted R²).
    So handedness, say, counts among left otoliths, and not among leaves scanned from either side.

    Parameters
    ----------
    emphasis : float
        Each weight is also multiplied by this power of the feature's Fisher ratio, its total
        variance over that within the classes.

    Attributes
    ----------
    mean_, weights_ : ndarray of shape (F,)

    Examples
    --------
    >>> scaler = RelevanceScaler().fit([[0, 0], [1, 9], [8, 1], [9, 8]], list("aabb"))
    >>> scaler.weights_.round(3)
    array([1.398, 0.002])
    """

    def __init__(self, emphasis: float = 0.0) -> None:
        self.emphasis = emphasis

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from (n, F) features and n labels."""
        table, labels = validate_data(self, X, y, dtype=np.float64)
        _, truth, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        count = len(table)
        self.mean_ = table.mean(axis=0)
        centred = table - self.mean_
        total = np.einsum("ij,ij->j", centred, centred)
        total += _LEAST_VARIANCE * total.mean() or 1
        sums = sparse.csr_array((np.ones(count), (truth, np.arange(count)))) @ centred
        unexplained = 1 - (1 / sizes) @ sums**2 / total
        relevance = 1 - unexplained * (count - 1) / max(count - len(sizes), 1)
        relevance = relevance.clip(_LEAST_RELEVANCE, _MOST_RELEVANCE)
        self.weights_ = np.sqrt(relevance / (1 - relevance) * max(count - 1, 1) / total)
        # A handful of samples can make any feature look decisive.
        self.weights_ /= (1 - relevance * count / (count + _DOUBT)) ** self.emphasis
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """Return the (n, F) weighted features."""
        check_is_fitted(self)
        weighted: Matrix = validate_data(self, X, dtype=np.float64, reset=False) - self.mean_
        weighted *= self.weights_
        return weighted

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
