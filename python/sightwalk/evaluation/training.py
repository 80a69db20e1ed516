"""`train`: fit a method on all samples, and learn from held-out ones how far to trust it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sightwalk import _core, batch
from sightwalk._options import job_count
from sightwalk._ordered import ordered_map
from sightwalk.evaluation.calibration import fit_sharpness, spread_of
from sightwalk.evaluation.cross_validation import fit, one_blas_thread, scores_of
from sightwalk.evaluation.folds import make_folds
from sightwalk.evaluation.groups import find_groups
from sightwalk.evaluation.methods import Method
from sightwalk.evaluation.model import Model, Training
from sightwalk.evaluation.samples import Stages, load_samples, silent
from sightwalk.evaluation.scorer import as_scorer
from sightwalk.evaluation.scoring_classifier import Indices, Matrix
from sightwalk.evaluation.setups import set_up

_FOLDS = 5
# Training rows that suffice to find the spread of a model's scores.
_ROWS_FOR_SPREAD = 256


def train(
    data: Any,
    labels: ArrayLike | None = None,
    *,
    method: str | Method,
    groups: ArrayLike | None = None,
    sampling: batch.Sampling | None = None,
    options: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    progress: Stages = silent,
) -> Model:
    """Fit a method on labelled samples, for `Model.predict` and `Model.save`.

    The parameters are those of `evaluate`, with one method. Five-fold cross-validation, with the
    same care for groups, estimates the accuracy and calibrates the confidence.

    Examples
    --------
    >>> noise = np.random.default_rng(0).random((21, 32, 32))
    >>> images = [*noise[:10], *noise[10:20].cumsum(axis=1)]
    >>> model = train(images, ["fine"] * 10 + ["streaked"] * 10, method="visibility")
    >>> model.predict(noise[20:]).labels.tolist()
    ['fine']
    """
    setup, *others = set_up(method, options)
    if others:
        raise ValueError(f"a model has one method, got {method!r}")
    samples = load_samples(data, labels, groups, [setup.extractor], sampling, n_jobs, progress)
    (features,), (names,) = samples.features, samples.names
    grouping = find_groups(samples.rows, samples.labels)
    plan = make_folds(samples.labels, grouping.groups, folds=_FOLDS, repeats=1)

    def fit_split(split: tuple[Indices, Indices]) -> tuple[Any, float, Matrix]:
        rows, test = split
        fitted = fit(setup.classifier, features, plan, rows)
        some = features[rows[:: len(rows) // _ROWS_FOR_SPREAD + 1]]
        spread = spread_of(scores_of(fitted, some, plan))
        scorer = as_scorer(fitted, features) if len(rows) == len(features) else None
        return scorer, spread, scores_of(fitted, features[test], plan) / spread

    splits = [(np.arange(len(features)), np.empty(0, np.intp)), *plan.splits()]
    results = []
    with one_blas_thread(), progress("Training") as report:
        for result in ordered_map(fit_split, splits, _core.thread_count(job_count(n_jobs))):
            results.append(result)
            if report:
                report(len(results), len(splits))
    scorer, spread, _ = results[0]
    held_out = np.vstack([scores for _, _, scores in results])
    truth = plan.truth[np.concatenate([test for _, test in splits])]
    sampling = sampling or batch.Sampling()
    return Model(
        method=setup.name,
        classes=plan.classes,
        extractor=setup.extractor,
        feature_names=names,
        channels=samples.channels,
        sampling=batch.Sampling(
            tiles=sampling.tiles,
            tile_size=sampling.tile_size,
            pages=sampling.pages,
            kind=sampling.kind,
        ),
        needs_masks=sampling.masks is not None,
        scorer=scorer,
        sharpness=fit_sharpness(held_out, truth) / spread,
        training=Training(
            version=_core.__version__,
            samples=len(features),
            folds=plan.count,
            accuracy=float(np.mean(held_out.argmax(axis=1) == truth)),
            notes=[*samples.notes, *grouping.notes, *plan.notes],
        ),
        failures=samples.failures,
        skipped=samples.skipped,
    )
