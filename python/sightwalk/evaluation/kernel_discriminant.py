"""Discriminant analysis with a Gaussian kernel, for classes that come in several varieties."""

import numpy as np
from scipy import linalg

from sightwalk.evaluation.discriminant import ShrinkageLDA
from sightwalk.evaluation.machine import Gaussian, Machine
from sightwalk.evaluation.scoring_classifier import Indices, Matrix, ScoringClassifier

# Past this many samples the kernel is expanded on a random subset, so that cost grows linearly.
_MOST_LANDMARKS = 3000
# Keeps the kernel matrix positive definite when samples repeat.
_JITTER = 1e-6


class KernelLDA(ScoringClassifier):
    """`ShrinkageLDA` in the feature space of a broad Gaussian kernel.

    The kernel is ``exp(-curvature * d / m)``, where d is the squared distance between two samples
    and m its mean over the training pairs. A broad one loses little against a linear classifier
    where each class is one cluster, and gains much where it is several.

    Parameters
    ----------
    curvature : float
        Near 0 the classifier is linear.
    ridge : float
        Added to the scatter within classes, as a share of its mean nonzero eigenvalue.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)

    Examples
    --------
    >>> corners = [[-1, -1], [1, 1], [-1, 1], [1, -1]]
    >>> KernelLDA().fit(corners, [0, 0, 1, 1]).predict(corners)
    array([0, 0, 1, 1])
    """

    def __init__(self, curvature: float = 0.25, *, ridge: float = 0.1) -> None:
        self.curvature = curvature
        self.ridge = ridge

    def _fit(self, X: Matrix, truth: Indices) -> None:
        for name, value in self.get_params().items():
            if not 0 < value < np.inf:
                raise ValueError(f"{name} must be positive and finite, got {value!r}")
        kernel = Gaussian(self.curvature / (2 * float(X.var(axis=0).sum()) or 1.0))
        chosen = np.random.default_rng(0).permutation(len(X))[:_MOST_LANDMARKS]
        landmarks = X[np.sort(chosen)]
        gram = kernel.between(landmarks, landmarks)
        gram[np.diag_indices_from(gram)] += _JITTER
        factor = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        # Coordinates in which dot products are the kernel; the landmarks' are the factor's rows.
        mapped = factor
        if len(landmarks) < len(X):
            similarities = kernel.between(X, landmarks).T
            mapped = linalg.solve_triangular(factor, similarities, lower=True, overwrite_b=True).T
        odds = self.ridge * len(landmarks) / max(len(X) - len(self.classes_), 1)
        linear = ShrinkageLDA(odds / (1 + odds)).fit(mapped, truth)
        weights = linalg.solve_triangular(factor, linear.coef_.T, trans="T", lower=True).T
        self.machine_ = Machine(kernel, landmarks, weights, linear.intercept_, np.empty(0, np.intp))

    def _scores(self, X: Matrix) -> Matrix:
        return self.machine_.scores(X)
