"""A fitted kernel classifier as plain arrays, which a saved model can hold."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sightwalk.evaluation.scoring_classifier import Indices, Matrix

# Rows scored at once, which bounds the memory of the (rows, classes, classes) duels.
_ROWS = 128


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
        values = left @ right.T
        values -= np.vecdot(left, left)[:, None] / 2
        values -= np.vecdot(right, right) / 2
        values *= 2 * self.gamma
        return np.exp(values, out=values)


@dataclass(frozen=True)
class Machine:
    """Scores as weighted sums of a kernel between the sample and some `vectors`.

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
