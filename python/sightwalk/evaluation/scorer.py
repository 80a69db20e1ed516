"""A fitted classifier reduced to plain arrays, which need nothing but NumPy's arithmetic.

Scaling, PCA and linear classifiers are all affine maps, and so is any chain of them. The chain
is therefore measured from outside, one feature at a time, and not read from scikit-learn's
attributes, which change between releases.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from sightwalk.evaluation.kernel_discriminant import KernelLDA
from sightwalk.evaluation.machine import Machine
from sightwalk.evaluation.scoring_classifier import Matrix, class_scores
from sightwalk.evaluation.svm import KernelSVM

_ROWS = 256
# Of the outputs' range; a step that works in float32 passes, a curved one does not.
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Scorer:
    """The map ``(X - centre) @ slopes + offset``, then perhaps a kernel machine.

    `slopes` is (F, K), or (F,) for the diagonal of a map that only rescales.
    """

    centre: Matrix
    slopes: Matrix
    offset: Matrix
    machine: Machine | None = None

    def scores(self, X: Matrix) -> Matrix:
        """Return (n, classes) scores."""
        centred = X - self.centre
        mapped = centred @ self.slopes if self.slopes.ndim == 2 else centred * self.slopes
        mapped += self.offset
        return mapped if self.machine is None else self.machine.scores(mapped)


def as_scorer(fitted: Any, features: Matrix) -> Scorer:
    """Reduce a fitted classifier, checking the result on some of its training `features`."""
    fitted = getattr(fitted, "best_estimator_", fitted)
    pipeline = fitted if isinstance(fitted, Pipeline) else Pipeline([("only", fitted)])
    linear_part: Callable[[Matrix], Matrix] = partial(class_scores, fitted)
    machine = None
    if isinstance(pipeline[-1], KernelSVM | KernelLDA):
        machine = pipeline[-1].machine_
        linear_part = pipeline[:-1].transform if len(pipeline) > 1 else np.asarray

    checked = features[:: len(features) // _ROWS + 1]
    expected = np.asarray(linear_part(checked))
    centre, steps = features.mean(axis=0), np.ptp(features, axis=0)
    steps[steps == 0] = 1
    offset = np.asarray(linear_part(centre[None]))[0]

    def reproduces(slopes: Matrix) -> bool:
        errors = Scorer(centre, slopes, offset).scores(checked) - expected
        return bool(np.abs(errors).max() <= _TOLERANCE * np.abs(expected).max())

    if len(offset) == len(centre):
        diagonal = (np.asarray(linear_part((centre + steps)[None]))[0] - offset) / steps
        if reproduces(diagonal):
            return Scorer(centre, diagonal, offset, machine)
    moved = [
        linear_part(centre + steps * np.eye(min(_ROWS, len(centre) - start), len(centre), start))
        for start in range(0, len(centre), _ROWS)
    ]
    slopes = (np.vstack(moved) - offset) / steps[:, None]
    if not reproduces(slopes):
        raise TypeError(
            "a model can hold linear steps, perhaps followed by a KernelSVM or KernelLDA, "
            f"but not {' '.join(repr(fitted).split())}"
        )
    return Scorer(centre, slopes, offset, machine)
