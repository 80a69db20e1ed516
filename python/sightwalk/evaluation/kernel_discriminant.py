"""Discriminant analysis with a Gaussian kernel, for classes that come in several varieties."""

import numpy as np
from scipy import linalg

from sightwalk.evaluation.discriminant import ShrinkageLDA, class_averager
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
        odds = self.ridge * len(landmarks) / max(len(X) - len(self.classes_), 1)
        shrinkage = odds / (1 + odds)
        if len(landmarks) == len(X):
            weights, intercepts = _exact(gram, truth, shrinkage)
        else:
            weights, intercepts = _on_landmarks(
                gram, kernel.between(X, landmarks), truth, shrinkage
            )
        self.machine_ = Machine(kernel, landmarks, weights, intercepts, np.empty(0, np.intp))

    def _scores(self, X: Matrix) -> Matrix:
        return self.machine_.scores(X)


def _on_landmarks(
    gram: Matrix, similarities: Matrix, truth: Indices, shrinkage: float
) -> tuple[Matrix, Matrix]:
    """Fit `ShrinkageLDA` in coordinates whose dot products are the kernel."""
    factor = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
    mapped = linalg.solve_triangular(factor, similarities.T, lower=True, overwrite_b=True).T
    linear = ShrinkageLDA(shrinkage).fit(mapped, truth)
    weights = linalg.solve_triangular(factor, linear.coef_.T, trans="T", lower=True).T
    return weights, linear.intercept_


def _exact(gram: Matrix, truth: Indices, shrinkage: float) -> tuple[Matrix, Matrix]:
    """The same when every sample is a landmark, by Woodbury's identity, in half the time.

    Class means and residuals are sums of samples, so their dot products are sums over `gram`.
    """
    count, sizes = len(truth), np.bincount(truth)
    average = class_averager(truth)
    with_means, with_centre = average @ gram, gram.mean(axis=0)
    with_offsets = with_means - with_centre
    # From here on, `gram` holds the dot products of the residuals.
    gram -= with_means[truth]
    gram -= (with_means.T - (average @ with_means.T)[truth]).take(truth, axis=1)
    ridge = shrinkage * np.trace(gram) / count**2 or 1.0
    weight = (1 - shrinkage) / count
    gram *= weight
    gram[np.diag_indices_from(gram)] += ridge
    factor = linalg.cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    overlaps = with_offsets.T - (average @ with_offsets.T)[truth]
    dual = linalg.cho_solve(factor, overlaps, check_finite=False)
    dual -= (average @ dual)[truth]  # Zero, but for rounding that a small ridge would magnify.
    weights = (average.toarray() - 1 / count - weight * dual.T) / ridge
    return weights, np.log(sizes / count) - np.vecdot(weights, with_offsets / 2 + with_centre)
