"""The unit of work: a few files, decoded once and described by every extractor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sightwalk import io
from sightwalk.batch.discovery import File, suffix_of
from sightwalk.batch.rows import Failure, Row
from sightwalk.batch.samples import Sample, samples_of
from sightwalk.batch.settings import Sampling
from sightwalk.io.errors import OtherKindError, cause_of

if TYPE_CHECKING:
    from sightwalk.features.base import Extractor

Features = NDArray[np.float64]
Chunk = Sequence[tuple[File, File | None]]
"""Files, each with its mask."""

FILE_ERRORS = (OSError, ValueError, TypeError, MemoryError)

# Decoded samples wait for one call to the extractors until they take this much memory.
_WAITING_BYTES = 8 << 20


class ColourFound(Exception):
    """A batch that began with grey pictures has met a colour one."""


@dataclass(frozen=True)
class Recipe:
    extractors: Sequence["Extractor"]
    sampling: Sampling
    channels: int | None
    """What every picture must have, if an extractor takes images."""
    may_turn_colour: bool
    digests: bool


@dataclass
class Outcome:
    rows: list[Row] = field(default_factory=list)
    features: list[Features] = field(default_factory=list)
    """An (n, F) array for each extractor, or none without rows."""
    failures: list[Failure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """The suffix of each file that proved to hold neither images nor outlines."""

    def note_unread(self, file: File, error: Exception) -> None:
        if isinstance(error.__cause__, OtherKindError) and not file.named:
            self.skipped.append(suffix_of(file.name))
        else:
            self.failures.append(Failure(file.name, "", cause_of(error)))


def process(recipe: Recipe, chunk: Chunk) -> Outcome:
    """Describe a chunk. What goes wrong with one file or sample costs only its own rows."""
    outcome = Outcome()
    blocks = [
        block
        for samples in _waiting(recipe, chunk, outcome)
        for block in _describe(recipe, samples, outcome)
    ]
    outcome.features = [np.concatenate(column) for column in zip(*blocks, strict=True)]
    order = {file.name: position for position, (file, _) in enumerate(chunk)}
    outcome.failures.sort(key=lambda failure: order[failure.file])
    return outcome


def _waiting(recipe: Recipe, chunk: Chunk, outcome: Outcome) -> Iterator[list[Sample]]:
    samples: list[Sample] = []
    size = 0
    for file, mask in chunk:
        try:
            for sample in samples_of(file, mask, recipe.sampling, recipe.digests):
                samples.append(_with_channels(sample, recipe))
                size += sample.content.nbytes
                if size >= _WAITING_BYTES:
                    yield samples
                    samples, size = [], 0
        except FILE_ERRORS as error:
            outcome.note_unread(file, error)
    if samples:
        yield samples


def channels_of(sample: Sample) -> int:
    return int(np.atleast_3d(sample.content).shape[2])


def _with_channels(sample: Sample, recipe: Recipe) -> Sample:
    found = channels_of(sample)
    if recipe.channels in (None, found) or sample.closed is not None:
        return sample
    if (found, recipe.channels) == (1, 3):
        return sample._replace(content=io.as_colour(sample.content))
    if (found, recipe.channels) == (3, 1) and recipe.may_turn_colour:
        raise ColourFound
    raise ValueError(f"it has {found} channel(s), where the other images have {recipe.channels}")


def _describe(recipe: Recipe, samples: list[Sample], outcome: Outcome) -> Iterator[list[Features]]:
    """Yield each extractor's features, halving the samples to single out those that fail."""
    kind = recipe.sampling.kind
    try:
        items: dict[str, list[Any]] = {
            takes: [
                sample.image() if takes == "image" else sample.points(kind) for sample in samples
            ]
            for takes in {extractor.takes for extractor in recipe.extractors}
        }
        block = [extractor.extract(items[extractor.takes])[0] for extractor in recipe.extractors]
    except FILE_ERRORS as error:
        if len(samples) == 1:
            row, cause = samples[0].row, cause_of(error).removeprefix("item 0: ")
            outcome.failures.append(Failure(row.file, row.part, cause))
            return
    else:
        outcome.rows += [sample.row for sample in samples]
        yield block
        return
    middle = len(samples) // 2
    yield from _describe(recipe, samples[:middle], outcome)
    yield from _describe(recipe, samples[middle:], outcome)
