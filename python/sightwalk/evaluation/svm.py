"""The papers' support vector machines, on one kernel matrix that all classes share."""

import warnings
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from sightwalk import _core
from sightwalk._options import one_of
from sightwalk.evaluation.scoring_classifier import Indices, Matrix, ScoringClassifier

# Above this many samples (a matrix of 512 MB), LIBSVM computes the kernel's rows as it goes.
_MOST_PRECOMPUTED = 8192
# Rows scored at once, which bounds the memory of the (rows, classes, classes) duels.
_ROWS = 128
# On unscaled features a solver may never converge; at this limit it stops with a warning.
_MOST_STEPS_A_SAMPLE = 1000


@dataclass(frozen=True)
class Kernel:
    """The polynomial ``(coef0 + gamma * x.y) ** degree``."""

    degree: int
    gamma: float
    coef0: float

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        values = left @ right.T
        values *= self.gamma
        values += self.coef0
        values **= self.degree
        return values


@dataclass(frozen=True)
class Gaussian:
    """The kernel ``exp(-gamma * |x - y|^2)``."""

    gamma: float

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        return np.asarray(rbf_kernel(left, right, self.gamma))


@dataclass(frozen=True)
class Machine:
    """A fitted SVM as plain arrays.

    One-vs-all has a row of `weights` and an intercept for each class, and no `class_sizes`.
    One-vs-one has LIBSVM's layout: the vectors ordered by class, `class_sizes` of each; a row of
    `weights` for each of a vector's other classes; an intercept for each pair of classes.
    """

    kernel: Kernel | Gaussian
    vectors: Matrix
    weights: Matrix
    intercepts: Matrix
    class_sizes: Indices

    def scores(self, X: Matrix) -> Matrix:
        """Return (n, classes) scores, the highest for the predicted class."""
        score = self._duels if self.class_sizes.size else self._against_all
        blocks = np.split(X, range(_ROWS, len(X), _ROWS))
        return np.vstack([score(self.kernel.between(rows, self.vectors)) for rows in blocks])

    def _against_all(self, similarities: Matrix) -> Matrix:
        return similarities @ self.weights.T + self.intercepts

    def _duels(self, similarities: Matrix) -> Matrix:
        """Score each class by its worst duel: votes alone would not tell a close call."""
        count = len(self.class_sizes)
        bounds = pairwise([0, *np.cumsum(self.class_sizes)])
        sums = np.stack([similarities[:, a:b] @ self.weights[:, a:b].T for a, b in bounds])
        first, second = np.triu_indices(count, 1)
        margins = sums[first, :, second - 1] + sums[second, :, first] + self.intercepts[:, None]
        duels = np.full((count, count, len(similarities)), np.inf)
        duels[first, second], duels[second, first] = margins, -margins
        worst, votes = duels.min(axis=1), (duels > 0).sum(axis=1)
        # When no class wins every duel, the one with most votes must still come first.
        winners = np.where(votes == votes.max(axis=0), worst, -np.inf).argmax(axis=0)
        worst[winners, np.arange(len(winners))] = np.nextafter(worst.max(axis=0), np.inf)
        return np.asarray(worst.T)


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
