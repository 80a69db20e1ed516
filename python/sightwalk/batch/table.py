"""A batch's features in a table on disk, in flat memory, resuming what an earlier run left."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from sightwalk._ordered import ordered_map
from sightwalk.batch.chunks import Outcome, process
from sightwalk.batch.cluster import cluster_map
from sightwalk.batch.discovery import Inputs
from sightwalk.batch.journal import Journal
from sightwalk.batch.plan import Plan, Progress, check_not_an_input, no_rows, plan
from sightwalk.batch.rows import PART_COLUMNS, Failure
from sightwalk.batch.settings import Sampling, configured
from sightwalk.io.errors import StrPath
from sightwalk.io.results import Block, is_parquet, write_table

if TYPE_CHECKING:
    from sightwalk.features.base import Extractor


@dataclass(frozen=True)
class Summary:
    """What `extract` wrote.

    Attributes
    ----------
    n_rows, n_features : int
        The size of the table, less the columns that say what each row is.
    n_resumed : int
        How many files an earlier run had already done.
    n_unlisted : int
        How many rows the labels table, if there is one, says nothing about.
    failures : list of Failure
        What gave no row, and why.
    skipped : Counter
        How many files of each other suffix were passed over.
    """

    n_rows: int
    n_features: int
    n_resumed: int
    n_unlisted: int
    failures: list[Failure]
    skipped: Counter[str]


def extract(
    inputs: Inputs,
    extractor: "Extractor",
    output: StrPath,
    sampling: Sampling | None = None,
    *,
    n_jobs: int | None = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Write the features of files to a CSV or Parquet table, one row a sample.

    An older table is replaced only by a whole new one. If the run is stopped, the same call
    resumes it.

    Parameters
    ----------
    inputs : path, or iterable of paths
        Files, folders or globs.
    extractor : Extractor
        Such as ``TextureFeatures()``.
    output : str or path
        Ends in .csv or .parquet.
    sampling : Sampling, optional
        Tiles, masks, pages and the labels table.
    n_jobs : int
        Threads; -1 is all cores.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then read and describe the files.
    progress : callable, optional
        Called with the number of files done, and of all files.

    Returns
    -------
    Summary
        Unreadable files are listed in its `failures`. If none gives a row, ValueError is raised.
    """
    is_parquet(output)
    sampling = sampling or Sampling()
    # A table with a record beside it is an earlier output, not a table of outlines.
    record_path = Path(f"{output}.json")
    earlier = [output, record_path] if record_path.exists() else []
    job = plan(inputs, [extractor], sampling, n_jobs=n_jobs, ignored=earlier)
    check_not_an_input(output, chain(*job.chunks), sampling.labels)
    if scheduler is not None:
        job.recipe = replace(job.recipe, extractors=configured([extractor], {"n_jobs": 1}))
    journal = Journal(output)
    run = job.run(lambda: _Run(job, journal).completed(scheduler, progress))
    failures, skipped = job.problems(run.problems)
    if not run.n_rows:
        journal.remove()
        raise no_rows(failures, skipped)
    parameters = {name: value for name, value in extractor.get_params().items() if name != "n_jobs"}
    record = {
        "method": type(extractor).__name__,
        "parameters": parameters,
        "sampling": asdict(sampling),
        "channels": job.recipe.channels,
        "failures": list(map(str, failures)),
    }
    keys = run.keys()
    blocks = run.blocks(keys)
    write_table(
        output, keys, run.names, blocks, record, threads=job.threads, workspace=journal.folder
    )
    journal.remove()
    return Summary(run.n_rows, len(run.names), run.n_resumed, run.n_unlisted, failures, skipped)


class _Run:
    """Brings every chunk into the journal, and keeps in memory only what the header needs."""

    def __init__(self, job: Plan, journal: Journal) -> None:
        self.job, self.journal = job, journal
        (self.names,) = job.names()
        self.entries = journal.entries(job.recipe, job.chunks)
        self.problems: list[Outcome] = []
        self.parts: set[str] = set()
        self.n_rows = self.n_resumed = self.n_unlisted = 0

    def completed(self, scheduler: str | None, progress: Progress | None) -> "_Run":
        finished = self.job.reporter(progress)
        missing = {}
        for entry, chunk in zip(self.entries, self.job.chunks, strict=True):
            if (outcome := self.journal.resume(entry)) is None:
                missing[entry] = chunk
            else:
                self._note(outcome)
                self.n_resumed += len(chunk)
                finished(chunk)
        step = partial(process, self.job.recipe)
        if scheduler is None:
            outcomes = ordered_map(step, missing.values(), self.job.threads)
        else:
            outcomes = cluster_map(step, missing.values(), scheduler)
        for (entry, chunk), outcome in zip(missing.items(), outcomes, strict=True):
            self.journal.save(entry, outcome)
            self._note(outcome)
            finished(chunk)
        return self

    def _note(self, outcome: Outcome) -> None:
        self.n_rows += len(outcome.rows)
        if self.job.labels is not None:
            labelled = map(self.job.labelled, outcome.rows)
            self.n_unlisted += sum(row.label is None and row.group is None for row in labelled)
        self.problems.append(Outcome(failures=outcome.failures, skipped=outcome.skipped))
        for part in PART_COLUMNS:
            if any(getattr(row, part) is not None for row in outcome.rows):
                self.parts.add(part)

    def keys(self) -> dict[str, type]:
        keys: dict[str, type] = {"file": str}
        keys |= {part: kind for part, kind in PART_COLUMNS.items() if part in self.parts}
        if self.job.labels is not None:
            keys |= {"class": str, "group": str} if self.job.labels.has_groups else {"class": str}
        return keys

    def blocks(self, keys: dict[str, type]) -> Iterator[Block]:
        fields = ["label" if key == "class" else key for key in keys]
        for outcome, _ in ordered_map(self.journal.load, self.entries, self.job.threads):
            if outcome.rows:
                rows = map(self.job.labelled, outcome.rows)
                yield [[getattr(row, name) for name in fields] for row in rows], outcome.features[0]
