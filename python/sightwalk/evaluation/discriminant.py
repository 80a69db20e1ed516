"""Linear discriminant analysis that stays quick and stable with more features than samples."""

import numpy as np
from scipy import linalg, sparse

from sightwalk.evaluation.scoring_classifier import Indices, Matrix, ScoringClassifier

# Keeps the covariance positive definite whatever the estimate says.
_LEAST_SHRINKAGE = 1e-8


class ShrinkageLDA(ScoringClassifier):
    """Linear discriminant analysis with a shrunk covariance.

    The pooled within-class covariance S of F features becomes
    ``(1 - shrinkage) * S + shrinkage * trace(S) / F * I``. Fitting takes one Cholesky
    factorisation, of size min(n, F).

    Parameters
    ----------
    shrinkage : "auto" or float in (0, 1]
        "auto" is the estimate of Ledoit and Wolf, from the training data.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
    coef_ : ndarray of shape (classes, F)
    intercept_ : ndarray of shape (classes,)
    shrinkage_ : float

    Examples
    --------
    >>> ShrinkageLDA().fit([[0, 0], [1, 0], [5, 5], [5, 6]], list("aabb")).predict([[4, 4]])
    array(['b'], dtype='<U1')
    """

    def __init__(self, shrinkage: float | str = "auto") -> None:
        self.shrinkage = shrinkage

    def _fit(self, X: Matrix, truth: Indices) -> None:
        count, width = X.shape
        sizes = np.bincount(truth)
        means = class_averager(truth) @ X
        residuals = means[truth]
        np.subtract(X, residuals, out=residuals)
        centre = sizes @ means / count
        means -= centre

        wide = width > count
        gram = residuals @ residuals.T if wide else residuals.T @ residuals
        self.shrinkage_ = self._shrinkage(residuals, gram)
        # With no scatter within the classes, any ridge gives the nearest mean.
        ridge = self.shrinkage_ * np.trace(gram) / (count * width) or 1.0
        weight = (1 - self.shrinkage_) / count
        gram *= weight
        gram[np.diag_indices_from(gram)] += ridge
        factor = linalg.cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
        if wide:  # Woodbury's identity.
            dual = linalg.cho_solve(factor, residuals @ means.T, check_finite=False)
            self.coef_ = (means - weight * dual.T @ residuals) / ridge
        else:
            self.coef_ = linalg.cho_solve(factor, means.T, check_finite=False).T
        self.intercept_ = np.log(sizes / count) - np.vecdot(self.coef_, means / 2 + centre)

    def _shrinkage(self, residuals: Matrix, gram: Matrix) -> float:
        if self.shrinkage == "auto":
            return _ledoit_wolf(residuals, gram)
        if isinstance(self.shrinkage, str) or not 0 < self.shrinkage <= 1:
            raise ValueError(f"shrinkage must be 'auto' or in (0, 1], got {self.shrinkage!r}")
        return max(self.shrinkage, _LEAST_SHRINKAGE)

    def _scores(self, X: Matrix) -> Matrix:
        return np.asarray(X @ self.coef_.T + self.intercept_)


def class_averager(truth: Indices) -> sparse.csr_array:
    """Return the (classes, n) matrix whose product with a table holds each class's mean."""
    return sparse.csr_array((1 / np.bincount(truth)[truth], (truth, np.arange(len(truth)))))


def _ledoit_wolf(residuals: Matrix, gram: Matrix) -> float:
    """Both Gram matrices have the norm of the scatter, so the F x F one is never needed."""
    count, width = residuals.shape
    lengths = np.vecdot(residuals, residuals)
    norm = np.vdot(gram, gram)
    error = lengths @ lengths - norm / count
    distance = norm - lengths.sum() ** 2 / width
    return max(float(error / distance), _LEAST_SHRINKAGE) if distance > max(error, 0) else 1.0
