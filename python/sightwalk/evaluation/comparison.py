"""`evaluate`: from a folder or a list of samples to the scores of one or several methods."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from numpy.typing import ArrayLike

from sightwalk import _core, batch, evaluation
from sightwalk.evaluation.cross_validation import score_folds
from sightwalk.evaluation.folds import check_settings, make_folds
from sightwalk.evaluation.groups import find_groups
from sightwalk.evaluation.samples import Samples, Stages, load_samples, silent
from sightwalk.evaluation.scores import Scores
from sightwalk.evaluation.setups import Methods, parameters_of, set_up
from sightwalk.io.errors import StrPath

_HEADINGS = ["method", "accuracy", "spread", "best", "balanced", "mean AUC"]


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The scores of methods on the same folds. Printing it gives a table and the notes.

    Attributes
    ----------
    scores : dict of str to Scores
        By method; ``evaluation[name]`` is short for ``evaluation.scores[name]``.
    folds : int
        The number of folds really used.
    within_image : bool
        Whether parts of one image were on both sides of a split, each class being one image.
    notes : list of str
        What a reader of the scores must know.
    settings : dict
        What was asked for.
    samples : Samples
        The rows, their features, and the files that failed.
    """

    scores: dict[str, Scores]
    folds: int
    within_image: bool
    notes: list[str]
    settings: dict[str, Any]
    samples: Samples

    def __getitem__(self, method: str) -> Scores:
        return self.scores[method]

    @property
    def accuracy(self) -> float:
        """The mean accuracy of the first method, as a fraction."""
        return self._first.accuracy

    @property
    def _first(self) -> Scores:
        return next(iter(self.scores.values()))

    def summary(self) -> str:
        """Say in one line what was split, and how."""
        repeats = len(self._first.predicted)
        return (
            f"{len(self.samples.rows):,} samples in {len(self._first.classes):,} classes; "
            f"{self.folds} folds, {repeats} repeat{'s' * (repeats > 1)}"
        )

    def table(self) -> list[list[str]]:
        """Return a row of headings and a row of measures for each method, as text."""
        rows = [_HEADINGS]
        for name, each in self.scores.items():
            shares = each.accuracy, each.spread, each.best, each.balanced_accuracy
            rows.append([name, *(f"{share:.2%}" for share in shares), f"{each.auc:.4f}"])
        return rows

    def to_dict(self) -> dict[str, Any]:
        """Return plain values for JSON: all methods under "methods", the first at the top too."""
        methods = {name: scores.to_dict() for name, scores in self.scores.items()}
        first = next(iter(methods))
        return {
            "method": first,
            **methods[first],
            "classes": self._first.classes.tolist(),
            "samples": len(self.samples.rows),
            "folds": self.folds,
            "repeats": len(self._first.predicted),
            "within_image": self.within_image,
            "notes": self.notes,
            "failures": [str(failure) for failure in self.samples.failures],
            "methods": methods,
            "settings": self.settings,
        }

    def write_report(self, path: StrPath) -> None:
        """Write one self-contained HTML page. It needs the `plot` extra."""
        evaluation.report.write_report(self, path)

    def __repr__(self) -> str:
        rows = self.table()
        width = max(len(row[0]) for row in rows)
        lines = [name.ljust(width) + "".join(f"{x:>10}" for x in rest) for name, *rest in rows]
        return "\n".join([self.summary(), *lines, *self.notes])


def evaluate(
    data: Any,
    labels: ArrayLike | None = None,
    *,
    method: Methods,
    groups: ArrayLike | None = None,
    sampling: batch.Sampling | None = None,
    options: Mapping[str, Any] | None = None,
    folds: int = 10,
    repeats: int = 10,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: Stages = silent,
) -> Evaluation:
    """Measure how well methods classify samples, by repeated stratified cross-validation.

    Features are extracted once; all that is fitted sees only the training folds. Parts of one
    image, identical images and the given groups stay on one side of each split.

    Parameters
    ----------
    data : path, paths, or sequence of images or outlines
        Without `labels`: folders, files or globs, whose classes are the subfolders or come from
        ``Sampling(labels=)``. With `labels`: n arrays or image files.
    labels, groups : arrays of shape (n,), optional
    method : str, list of str, Method, or dict of str to Method
        Names in `evaluation.METHODS`, or methods of your own. All get the same folds.
    sampling : Sampling, optional
        Tiles, masks, pages and the labels table, for files.
    options : dict, optional
        Parameters of the methods' extractors.
    folds, repeats, seed : int
        There are fewer folds, and a note, if the smallest class cannot fill them.
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    progress : callable, optional
        Given a stage's name, returns a context manager that gives a function of (done, total).

    Examples
    --------
    >>> noise = np.random.default_rng(0).random((20, 32, 32))
    >>> images = [*noise[:10], *noise[10:].cumsum(axis=1)]
    >>> evaluate(images, ["fine"] * 10 + ["streaked"] * 10, method="visibility", repeats=2).accuracy
    1.0
    """
    folds, repeats, seed = check_settings(folds, repeats, seed)
    setups = set_up(method, options)
    extractors = [setup.extractor for setup in setups]
    samples = load_samples(data, labels, groups, extractors, sampling, n_jobs, progress)
    grouping = find_groups(samples.rows, samples.labels)
    plan = make_folds(samples.labels, grouping.groups, folds=folds, repeats=repeats, seed=seed)
    scores = {}
    for setup, features in zip(setups, samples.features, strict=True):
        with progress(f"Testing {setup.name}") as report:
            scores[setup.name] = score_folds(features, setup.classifier, plan, n_jobs, report)
    settings = {
        "version": _core.__version__,
        "folds": folds,
        "repeats": repeats,
        "seed": seed,
        "sampling": asdict(sampling or batch.Sampling()),
        "extractors": {setup.name: parameters_of(setup.extractor) for setup in setups},
        "classifiers": {setup.name: " ".join(repr(setup.classifier).split()) for setup in setups},
    }
    notes = [*samples.notes, *grouping.notes, *plan.notes]
    return Evaluation(scores, plan.count, grouping.within_image, notes, settings, samples)
