"""The papers' support vector machines, on one kernel matrix that all classes share."""

import warnings
from dataclasses import asdict
from typing import Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from sightwalk import _core
from sightwalk._options import one_of
from sightwalk.evaluation.machine import Kernel, Machine
from sightwalk.evaluation.scoring_classifier import Indices, Matrix, ScoringClassifier

# Above this many samples (a matrix of 512 MB), LIBSVM computes the kernel's rows as it goes.
_MOST_PRECOMPUTED = 8192
# On unscaled features a solver may never converge; at this limit it stops with a warning.
_MOST_STEPS_A_SAMPLE = 1000


class KernelSVM(ScoringClassifier):
    """A multi-class support vector machine that computes its kernel matrix once.

    Parameters
    ----------
    kernel : {"linear", "quadratic"}
        ``x.y``, or ``(1 + 4 x.y / F) ** 2`` for F standardised features.
    multiclass : {"one-vs-one", "one-vs-all"}
        One-vs-one predicts by votes, a tie going to the class whose worst duel is best.
    C : float
        The cost of a margin's violation.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)

    Examples
    --------
    >>> corners = [[-1, -1], [1, 1], [-1, 1], [1, -1]]
    >>> KernelSVM("quadratic", "one-vs-all").fit(corners, [0, 0, 1, 1]).predict(corners)
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        kernel: Literal["linear", "quadratic"] = "linear",
        multiclass: Literal["one-vs-one", "one-vs-all"] = "one-vs-one",
        *,
        C: float = 1.0,
    ) -> None:
        self.kernel = kernel
        self.multiclass = multiclass
        self.C = C

    def _fit(self, X: Matrix, truth: Indices) -> None:
        linear = one_of("kernel", self.kernel, ("linear", "quadratic")) == "linear"
        duels = one_of("multiclass", self.multiclass, ("one-vs-one", "one-vs-all")) == "one-vs-one"
        if not 0 < self.C < np.inf:
            raise ValueError(f"C must be positive, got {self.C!r}")
        kernel = Kernel(1, 1.0, 0.0) if linear else Kernel(2, 4 / X.shape[1], 1.0)
        fit = _one_vs_one if duels else _one_vs_all
        self.machine_ = fit(X, truth, kernel, self.C, _MOST_STEPS_A_SAMPLE * max(len(X), 100))

    def _scores(self, X: Matrix) -> Matrix:
        return self.machine_.scores(X)


def _one_vs_one(X: Matrix, truth: Indices, kernel: Kernel, cost: float, steps: int) -> Machine:
    from sklearn.svm import SVC  # Slow to import, and `predict` does without it.

    # The seed keeps SVC off NumPy's global generator.
    solver = SVC(C=cost, kernel="precomputed", max_iter=steps, random_state=0)
    if len(X) <= _MOST_PRECOMPUTED:
        solver.fit(kernel.between(X, X), truth)
    else:
        solver.set_params(kernel="poly", **asdict(kernel)).fit(X, truth)
    sign = -1 if len(solver.classes_) == 2 else 1  # Undoes scikit-learn's change of LIBSVM's sign.
    weights, intercepts = sign * solver.dual_coef_, sign * solver.intercept_
    return Machine(kernel, X[solver.support_], weights, intercepts, solver.n_support_)


def _one_vs_all(X: Matrix, truth: Indices, kernel: Kernel, cost: float, steps: int) -> Machine:
    """Solve in Rust: LIBSVM would start afresh, and check its input again, for every class."""
    columns, terms = (
        X.T.astype(np.float32).ravel(),
        (kernel.degree == 2, kernel.gamma, kernel.coef0),
    )
    machines = _core.one_vs_all(
        columns, truth.astype(np.uint32), truth.max() + 1, terms, cost, steps
    )
    weights, intercepts, converged = map(np.array, zip(*machines, strict=True))
    if not converged.all():
        message = "the SVM did not converge; put a StandardScaler before it"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    support = np.flatnonzero(weights.any(axis=0))
    return Machine(kernel, X[support], weights[:, support], intercepts, np.empty(0, np.intp))
