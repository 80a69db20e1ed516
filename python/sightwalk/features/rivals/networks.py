"""The rivals that are built on the contour network: its degrees, and the angles between links."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from sightwalk import _core
from sightwalk._options import job_count
from sightwalk.contour import degrees
from sightwalk.contour.points import encode
from sightwalk.features.base import Features
from sightwalk.features.outline_base import Points
from sightwalk.features.rivals.base import Rival

_DEGREE_THRESHOLDS = np.arange(1, 38, 3) / 40

_WEIGHT_COLUMNS = ["pairs", "weight_sum", "weight_square_sum"]
_ANGLE_STATISTICS = ["entropy", "sd", "contrast", "homogeneity", "energy", "mean"]
_ANGLES = np.arange(181.0)
_LEVELS = 200
_CHOSEN_DEVIATIONS = np.linspace(-1.4, 1.4, 10)


class CNDegreeFeatures(Rival):
    """The mean and the greatest degree over N, at the thresholds 0.025, 0.1, ..., 0.925.

    Examples
    --------
    >>> CNDegreeFeatures().transform([[(0, 0), (0, 1), (0, 3), (0, 4)]])[0, -2:]
    array([0.625, 0.75 ])
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        table = degrees(points, _DEGREE_THRESHOLDS, n_jobs=n_jobs)
        summary = np.column_stack([table.mean(axis=1), table.max(axis=1)])
        return np.ravel(summary / table.shape[1])

    def _feature_names(self) -> list[str]:
        return [f"{name}_degree_t{t}" for t in _DEGREE_THRESHOLDS for name in ("mean", "max")]


class ADCNFeatures(Rival):
    """Angular descriptors of the contour network, at every threshold in steps of 0.005.

    Each vertex's neighbours are sorted by distance, and the angles between consecutive ones are
    counted in whole degrees. Six statistics describe that histogram. The method keeps ten
    thresholds, which depend on the training set: follow this with `ADCNThresholds`, for which
    the first three columns sum up the weights. Time grows with the square of the points.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> shapes = [[(0, 0), (0, 1), (1, 1), (1, 0)], [(0, 0), (0, 1), (0, 3)]]
    >>> make_pipeline(ADCNFeatures(), ADCNThresholds()).fit_transform(shapes).shape
    (2, 60)
    """

    def _describe_one(self, points: Points, n_jobs: int | None) -> Features:
        added, weights = _core.contour_angles(encode(points), job_count(n_jobs))
        counts = added.reshape(_LEVELS, len(_ANGLES)).cumsum(axis=0)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        mean = np.vecdot(shares, _ANGLES)
        statistics = [
            entr(shares).sum(axis=1) / np.log(2),
            np.sqrt(np.vecdot(shares, (_ANGLES - mean[:, None]) ** 2)),
            np.vecdot(shares, _ANGLES**2),
            np.vecdot(shares, 1 / (1 + _ANGLES)),
            np.vecdot(shares, shares),
            mean,
        ]
        return np.concatenate([weights, np.column_stack(statistics).ravel()])

    def _feature_names(self) -> list[str]:
        return _WEIGHT_COLUMNS + _angle_names(np.arange(1, _LEVELS + 1) / _LEVELS)


class ADCNThresholds(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps ten thresholds of `ADCNFeatures`, across the training weights' mean ± 1.4 sd.

    Attributes
    ----------
    thresholds_ : ndarray of shape (10,)
        Rounded to the nearest 0.005.
    """

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Choose the thresholds from an (n, 1203) table of `ADCNFeatures`."""
        table = validate_data(self, X)
        width = len(_WEIGHT_COLUMNS) + _LEVELS * len(_ANGLE_STATISTICS)
        if table.shape[1] != width:
            raise ValueError(f"X must have ADCNFeatures' {width} columns, got {table.shape[1]}")
        pairs, total, squares = table[:, : len(_WEIGHT_COLUMNS)].sum(axis=0)
        mean = total / pairs
        spread = np.sqrt(max(squares / pairs - mean**2, 0))
        levels = np.rint((mean + spread * _CHOSEN_DEVIATIONS) * _LEVELS).clip(1, _LEVELS)
        self.thresholds_ = levels / _LEVELS
        return self

    def transform(self, X: ArrayLike) -> Features:
        """Return the (n, 60) statistics at the chosen thresholds."""
        check_is_fitted(self)
        table = validate_data(self, X, reset=False)[:, len(_WEIGHT_COLUMNS) :]
        levels = np.rint(self.thresholds_ * _LEVELS).astype(int) - 1
        return np.reshape(table.reshape(len(table), _LEVELS, -1)[:, levels], (len(table), -1))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the 60 columns by the rank of their threshold."""
        return np.array(_angle_names(np.arange(len(_CHOSEN_DEVIATIONS))), dtype=object)


def _angle_names(thresholds: NDArray[Any]) -> list[str]:
    return [f"angle_{name}_t{t}" for t in thresholds for name in _ANGLE_STATISTICS]
