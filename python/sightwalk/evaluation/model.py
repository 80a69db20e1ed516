"""A trained method, ready to classify new samples."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from scipy.special import softmax

from sightwalk import batch, evaluation
from sightwalk.batch.discovery import absolute, find_files
from sightwalk.evaluation.cross_validation import one_blas_thread
from sightwalk.evaluation.predictions import Predictions, pooled
from sightwalk.evaluation.samples import Stages, silent
from sightwalk.evaluation.scorer import Scorer
from sightwalk.evaluation.setups import parameters_of
from sightwalk.features.base import Extractor, Features, as_items, is_path
from sightwalk.io.errors import StrPath


@dataclass(frozen=True)
class Training:
    """Which `version` trained on how many `samples`, and the cross-validated `accuracy`."""

    version: str
    samples: int
    folds: int
    accuracy: float
    notes: list[str]


@dataclass(frozen=True, repr=False, kw_only=True)
class Model:
    """What `train` and `load_model` return.

    Attributes
    ----------
    method : str
    classes : ndarray of shape (classes,)
    extractor : Extractor
    feature_names : list of str
    channels : int or None
        How many channels the training images had.
    sampling : Sampling
        The tiles, pages and kind of outline used in training; `predict` uses them too.
    needs_masks : bool
        Whether the training samples were objects under masks.
    scorer : Scorer
    sharpness : float
        The probabilities are ``softmax(sharpness * scores)``.
    training : Training
    failures, skipped
        The files that training could not use. They are not saved.
    """

    method: str
    classes: NDArray[Any]
    extractor: Extractor
    feature_names: list[str]
    channels: int | None
    sampling: batch.Sampling
    needs_masks: bool
    scorer: Scorer
    sharpness: float
    training: Training
    failures: list[batch.Failure] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def predict(
        self,
        data: Any,
        sampling: batch.Sampling | None = None,
        *,
        per_tile: bool = False,
        n_jobs: int | None = -1,
        progress: Stages = silent,
    ) -> Predictions:
        """Classify files, or images or outlines in memory.

        Parameters
        ----------
        data : path, paths, or sequence of arrays
            Folders, files or globs are cut as in training. Each array is one sample. A list of
            files or arrays is answered in its own order.
        sampling : Sampling, optional
            The masks of these files, and whatever should differ from training.
        per_tile : bool
            Answer for each tile. By default an image's tiles average their probabilities.
        n_jobs, progress
            As for `evaluate`.
        """
        items = [data] if is_path(data) else as_items(data)
        record = {"method": self.method, "parameters": parameters_of(self.extractor)}
        if not all(map(is_path, items)):
            if sampling is not None:
                raise ValueError("sampling cuts files, but each array is one sample")
            rows = [batch.Row(f"item {index}") for index in range(len(items))]
            probabilities = _Classifying(self, n_jobs).extract(items)[0]
            return Predictions(rows, self.classes, probabilities, record)

        sampling = self._sampling_with(sampling or batch.Sampling())
        with one_blas_thread(), progress("Predicting") as report:
            found = batch.collect(
                items,
                [_Classifying(self)],
                sampling,
                channels=self.channels,
                n_jobs=n_jobs,
                progress=report,
            )
        order = _order_given(items, found.rows)
        rows, probabilities = [found.rows[index] for index in order], found.features[0][order]
        if not per_tile:
            rows, probabilities = pooled(rows, probabilities)
        record["sampling"] = asdict(sampling)
        return Predictions(rows, self.classes, probabilities, record, found.failures, found.skipped)

    def save(self, path: StrPath) -> None:
        """Write a file of plain arrays and JSON, which `load_model` reads."""
        evaluation.model_file.save_model(self, path)

    def __repr__(self) -> str:
        training = self.training
        summary = (
            f"A {self.method} model of {len(self.classes):,} classes, from {training.samples:,} "
            f"samples; {training.accuracy:.1%} right in {training.folds}-fold cross-validation."
        )
        return "\n".join([summary, *training.notes])

    def _sampling_with(self, given: batch.Sampling) -> batch.Sampling:
        if self.needs_masks and given.masks is None:
            raise ValueError(
                "the model was trained on objects under masks: give these with --masks"
            )
        tiling = given if given.tiles or given.tile_size else self.sampling
        return replace(
            given,
            tiles=tiling.tiles,
            tile_size=tiling.tile_size,
            pages=given.pages or self.sampling.pages,
            kind=self.sampling.kind if given.kind == "auto" else given.kind,
        )


class _Classifying(Extractor):
    """A model as an extractor of probabilities, so that a long batch never piles up features."""

    def __init__(self, model: Model, n_jobs: int | None = -1) -> None:
        self.model = model
        self.n_jobs = n_jobs
        self.takes = model.extractor.takes  # type: ignore[misc]

    def extract(self, X: Any) -> tuple[Features, list[str]]:
        model = self.model
        (extractor,) = batch.configured([model.extractor], {"n_jobs": self.n_jobs})
        features, names = extractor.extract(X)
        if names != model.feature_names:
            raise ValueError(
                f"these samples give other features ({len(names)}) than the model was trained on "
                f"({len(model.feature_names)}): the number of channels must be the same, and a "
                f"model from sightwalk {model.training.version} may need training again"
            )
        scores = model.scorer.scores(features)
        return softmax(model.sharpness * scores, axis=1), self._feature_names()

    def _feature_names(self) -> list[str]:
        return [str(name) for name in self.model.classes]


def _order_given(inputs: list[StrPath], rows: list[batch.Row]) -> list[int]:
    """A batch sorts its files, but the answers to a list of files must line up with it."""
    paths = [absolute(each) for each in inputs]
    if not all(Path(path).is_file() for path in paths):
        return list(range(len(rows)))
    places = {path: place for place, path in enumerate(paths)}
    ranks = {file.name: places[file.path] for file in find_files(paths, ()).files}
    return sorted(range(len(rows)), key=lambda index: ranks[rows[index].file])
