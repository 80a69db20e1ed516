"""From a classifier's scores to probabilities that match how often it is right."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from sightwalk.evaluation.scoring_classifier import Indices, Matrix

# The natural logarithm of the sharpness is sought in this range, for scores of spread 1.
_BOUNDS = (-10.0, 10.0)


def spread_of(scores: Matrix) -> float:
    """The unit of a model's scores, which varies with the size of its training set."""
    return float(scores.std(axis=1).mean()) or 1.0


def fit_sharpness(scores: Matrix, truth: Indices) -> float:
    """Find the s that makes ``softmax(s * scores)`` likeliest on held-out samples.

    As in Platt's scaling, a sample's own class counts as slightly less than certain, and its best
    rival gets the rest. So a few samples without a mistake cannot give a confidence of 1.
    """
    rows = np.arange(len(truth))
    rivals = np.where(np.arange(scores.shape[1]) == truth[:, None], -np.inf, scores).argmax(axis=1)
    doubt = 1 / (len(truth) + 2)

    def loss(exponent: float) -> float:
        logs = log_softmax(np.exp(exponent) * scores, axis=1)
        return -float(np.mean((1 - doubt) * logs[rows, truth] + doubt * logs[rows, rivals]))

    return float(np.exp(minimize_scalar(loss, bounds=_BOUNDS, method="bounded").x))
