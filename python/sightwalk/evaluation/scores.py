"""What cross-validation found for one method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightwalk.evaluation.scoring_classifier import Indices, Matrix


@dataclass(frozen=True, repr=False)
class Scores:
    """The held-out predictions of one method, for m scored samples, and their measures.

    Attributes
    ----------
    classes : ndarray of shape (classes,)
    rows : ndarray of shape (m,)
        The scored samples' places in the input: all, unless a class was too small to test.
    truth : ndarray of shape (m,)
        Indices into `classes`.
    predicted : ndarray of shape (repeats, m)
        Indices into `classes`.
    aucs : ndarray of shape (repeats,)
        The area under each class's ROC curve against the rest, averaged over the classes.
    margins : ndarray of shape (m, classes)
        In the last repeat, each class's score less that of the best other class.
    """

    classes: NDArray[Any]
    rows: Indices
    truth: Indices
    predicted: Indices
    aucs: Matrix
    margins: Matrix

    @property
    def accuracies(self) -> Matrix:
        """The share of samples classified rightly in each repeat."""
        return np.asarray((self.predicted == self.truth).mean(axis=1))

    @property
    def accuracy(self) -> float:
        """The mean accuracy over the repeats (the paper's MAA)."""
        return float(self.accuracies.mean())

    @property
    def spread(self) -> float:
        """The standard deviation of the accuracy over the repeats."""
        return float(self.accuracies.std())

    @property
    def best(self) -> float:
        """The accuracy of the best repeat."""
        return float(self.accuracies.max())

    @property
    def auc(self) -> float:
        """The mean AUC over the classes and the repeats."""
        return float(self.aucs.mean())

    @property
    def confusion(self) -> Indices:
        """Counts of shape (true class, predicted class), summed over the repeats."""
        count = len(self.classes)
        cells = (self.truth * count + self.predicted).ravel()
        return np.bincount(cells, minlength=count * count).reshape(count, count)

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' own accuracies, in which a rare class counts as any other."""
        confusion = self.confusion
        totals = confusion.sum(axis=1)
        return float(np.mean(confusion.diagonal()[totals > 0] / totals[totals > 0]))

    def to_dict(self) -> dict[str, Any]:
        """Return the measures as plain numbers and lists, ready for JSON."""
        return {
            "accuracy": self.accuracy,
            "spread": self.spread,
            "best": self.best,
            "balanced_accuracy": self.balanced_accuracy,
            "auc": self.auc,
            "accuracies": self.accuracies.tolist(),
            "confusion": self.confusion.tolist(),
        }

    def __repr__(self) -> str:
        return f"<Scores: accuracy {self.accuracy:.2%} ± {self.spread:.2%}, AUC {self.auc:.4f}>"


def margins_of(scores: Matrix) -> Matrix:
    """Subtract the best rival's score: raw scores may have another level for every sample."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T[:, :, None]
    return np.asarray(scores - np.where(scores == first, second, first))


def mean_auc(truth: Indices, margins: Matrix) -> float:
    """Average, over the classes present, the chance that a member outranks a non-member."""
    areas = []
    for index in np.unique(truth):
        members, others = margins[truth == index, index], np.sort(margins[truth != index, index])
        beaten = others.searchsorted(members, "left") + others.searchsorted(members, "right")
        areas.append(beaten.mean() / (2 * len(others)))
    return float(np.mean(areas))
