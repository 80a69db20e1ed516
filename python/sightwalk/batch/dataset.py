"""A batch's features in memory, for evaluating, training and predicting."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sightwalk._ordered import ordered_map
from sightwalk.batch.chunks import Features, Outcome, process
from sightwalk.batch.discovery import Inputs
from sightwalk.batch.plan import Plan, Progress, no_rows, plan
from sightwalk.batch.rows import Failure, Row
from sightwalk.batch.samples import Sample, samples_of
from sightwalk.batch.settings import Sampling

if TYPE_CHECKING:
    from sightwalk.features.base import Extractor


@dataclass(frozen=True)
class Dataset:
    """The features of a batch.

    Attributes
    ----------
    rows : list of Row
        What each of the n rows describes.
    features : list of (n, F) arrays
        One for each extractor.
    names : list of list of str
        The F column names of each.
    channels : int or None
        How many channels the pictures were read with; None if no extractor takes images.
    failures : list of Failure
        What gave no row, and why.
    skipped : Counter
        How many files of each other suffix were passed over.
    """

    rows: list[Row] = field(repr=False)
    features: list[Features] = field(repr=False)
    names: list[list[str]] = field(repr=False)
    channels: int | None
    failures: list[Failure]
    skipped: Counter[str]
    _plan: Plan = field(repr=False)

    def pictures(self, indices: Iterable[int]) -> Iterator[tuple[int, NDArray[Any]]]:
        """Read some rows again, each file once, and yield each index with its picture.

        A picture is an image, masked outside its object. For a row of an outline file, whose
        `outline` is not None, it is the (N, 2) points.
        """
        wanted = {(self.rows[index].file, self.rows[index].part): index for index in indices}
        names = {name for name, _ in wanted}
        for file, mask in (pair for chunk in self._plan.chunks for pair in chunk):
            if file.name in names:
                for sample in samples_of(file, mask, self._plan.recipe.sampling):
                    if (index := wanted.get((file.name, sample.row.part))) is not None:
                        yield index, _picture(sample)


def _picture(sample: Sample) -> NDArray[Any]:
    return sample.image() if sample.closed is None else sample.points("auto")


def collect(
    inputs: Inputs,
    extractors: Sequence["Extractor"],
    sampling: Sampling | None = None,
    *,
    channels: int | None = None,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
) -> Dataset:
    """Describe files with several extractors, decoding each file once.

    Parameters
    ----------
    inputs : path, or iterable of paths
        Files, folders or globs.
    extractors : sequence of Extractor
        A sample that one of them refuses gets no row from any.
    sampling : Sampling, optional
        Tiles, masks, pages and the labels table.
    channels : int, optional
        The number that pictures must have, such as a model was trained on. Grey counts as RGB.
    n_jobs : int
        Threads; -1 is all cores.
    progress : callable, optional
        Called with the number of files done, and of all files.

    Returns
    -------
    Dataset
        Unreadable files are listed in its `failures`. If none gives a row, ValueError is raised.
    """
    job = plan(
        inputs, extractors, sampling or Sampling(), n_jobs=n_jobs, channels=channels, digests=True
    )

    def attempt() -> tuple[list[list[str]], list[Outcome]]:
        names, outcomes, finished = job.names(), [], job.reporter(progress)
        results = ordered_map(partial(process, job.recipe), job.chunks, job.threads)
        for chunk, outcome in zip(job.chunks, results, strict=True):
            outcomes.append(outcome)
            finished(chunk)
        return names, outcomes

    names, outcomes = job.run(attempt)
    failures, skipped = job.problems(outcomes)
    rows = [job.labelled(row) for outcome in outcomes for row in outcome.rows]
    if not rows:
        raise no_rows(failures, skipped)
    blocks = zip(*(outcome.features for outcome in outcomes if outcome.rows), strict=True)
    features = [np.concatenate(column) for column in blocks]
    return Dataset(rows, features, names, job.recipe.channels, failures, skipped, job)
