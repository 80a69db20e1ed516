"""A batch before it runs: its files in chunks, their masks and labels, and the recipe."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from sightwalk import _core, contour
from sightwalk._options import job_count
from sightwalk.batch.chunks import FILE_ERRORS, Chunk, ColourFound, Outcome, Recipe, channels_of
from sightwalk.batch.discovery import File, Inputs, find_files
from sightwalk.batch.pairing import pair_masks
from sightwalk.batch.rows import Failure, Row
from sightwalk.batch.samples import is_outline_file, samples_of
from sightwalk.batch.settings import Sampling, configured
from sightwalk.io.errors import StrPath
from sightwalk.io.images import IMAGE_SUFFIXES
from sightwalk.io.labels import Labels, read_labels
from sightwalk.io.outlines import OUTLINE_SUFFIXES

if TYPE_CHECKING:
    from sightwalk.features.base import Extractor

Progress = Callable[[int, int], None]
"""Called with the number of files done, and of all files."""
Result = TypeVar("Result")

# A chunk is long enough to hide the cost of a call, and short enough to share out evenly.
_CHUNK_FILES, _CHUNK_BYTES, _FEWEST_CHUNKS = 128, 2 << 20, 64
# With fewer chunks than this for each thread, the extractors use threads of their own too.
_CHUNKS_A_THREAD = 4


@dataclass
class Plan:
    chunks: list[Chunk]
    recipe: Recipe
    threads: int
    labels: Labels | None
    unpaired: list[Failure]
    skipped: Counter[str]

    def names(self) -> list[list[str]]:
        """Return each extractor's column names. A bad option is met here, and so only once."""
        down, across = np.ogrid[-32:32, -32:32]
        disc = (down**2 + 2 * across**2 < 900).astype(np.uint8)
        items = {
            "outline": contour.outline(disc),
            "image": np.dstack([disc] * (self.recipe.channels or 1)),
        }
        try:
            return [each.extract([items[each.takes]])[1] for each in self.recipe.extractors]
        except (TypeError, ValueError) as error:
            raise ValueError(str(error).removeprefix("item 0: ")) from error

    def run(self, attempt: Callable[[], Result]) -> Result:
        """Call `attempt`, and once more in colour if a grey batch proves to hold colour."""
        try:
            return attempt()
        except ColourFound:
            self.recipe = replace(self.recipe, channels=3)
            return attempt()

    def labelled(self, row: Row) -> Row:
        if self.labels is None:
            return row
        label, group = self.labels.of(
            row.file, page=row.page, outline=row.outline, object=row.object
        )
        return row._replace(label=label, group=group)

    def problems(self, outcomes: Sequence[Outcome]) -> tuple[list[Failure], Counter[str]]:
        """Return all failures, and how many files of each suffix were passed over."""
        failures = self.unpaired + [failure for each in outcomes for failure in each.failures]
        skipped = Counter(suffix for each in outcomes for suffix in each.skipped)
        return failures, self.skipped + skipped

    def reporter(self, progress: Progress | None) -> Callable[[Chunk], None]:
        """Return what to call as each chunk is finished."""
        done, total = 0, sum(map(len, self.chunks))

        def finished(chunk: Chunk) -> None:
            nonlocal done
            done += len(chunk)
            if progress:
                progress(done, total)

        finished([])
        return finished


def plan(
    inputs: Inputs,
    extractors: Sequence["Extractor"],
    sampling: Sampling,
    *,
    n_jobs: int | None,
    channels: int | None = None,
    digests: bool = False,
    ignored: Iterable[StrPath] = (),
) -> Plan:
    takes = {extractor.takes for extractor in extractors}
    if "outline" in takes and (sampling.tiles or sampling.tile_size):
        raise ValueError("tiles suit textures, but a shape method needs the whole outline")
    labels = None
    if sampling.labels is not None:
        labels = read_labels(sampling.labels, sampling.class_column, sampling.group_column)
        ignored = [*ignored, sampling.labels]
    pairs, unpaired, skipped = list_files(inputs, sampling, takes == {"outline"}, ignored)
    chunks = _chunks(pairs)
    threads = _core.thread_count(job_count(n_jobs))
    own_threads = 1 if len(chunks) >= _CHUNKS_A_THREAD * threads else threads
    recipe = Recipe(
        configured(extractors, {"n_jobs": own_threads}),
        sampling,
        (channels or _first_channels(pairs, sampling)) if "image" in takes else None,
        may_turn_colour=channels is None,
        digests=digests,
    )
    return Plan(chunks, recipe, max(min(threads, len(chunks)), 1), labels, unpaired, skipped)


def list_files(
    inputs: Inputs, sampling: Sampling, for_shapes: bool, ignored: Iterable[StrPath] = ()
) -> tuple[Chunk, list[Failure], Counter[str]]:
    """Return the files with their masks, those that lack one, and the suffixes passed over."""
    reads_outlines = for_shapes and sampling.masks is None
    # In a folder, a .txt file is notes far more often than points.
    suffixes = IMAGE_SUFFIXES | OUTLINE_SUFFIXES - {".txt"} if reads_outlines else IMAGE_SUFFIXES
    files, skipped = find_files(inputs, suffixes, ignored)
    if sampling.masks is None:
        return [(file, None) for file in files], [], skipped
    masks, unpaired = pair_masks(files, sampling.masks)
    return list(masks.items()), unpaired, skipped


def check_not_an_input(
    output: StrPath, pairs: Iterable[tuple[File, File | None]], labels: StrPath | None = None
) -> None:
    target = Path(output)
    if target.is_dir():
        raise ValueError(f"the output must be a file, but {output} is a folder")
    if target.exists():
        modified = target.stat().st_mtime_ns
        alike = [file.path for file in chain(*pairs) if file and file.stamp.modified == modified]
        if any(path and target.samefile(path) for path in [*alike, labels]):
            raise ValueError(f"the output {output} is also an input; choose another name")


def no_rows(failures: Sequence[Failure], skipped: Counter[str]) -> ValueError:
    if not failures:
        return ValueError(
            f"found no images or outlines, only other {', '.join(sorted(skipped))} files"
        )
    more = f"\n{len(failures) - 1} more failed too, so there are no rows" if failures[1:] else ""
    return ValueError(f"{failures[0]}{more}")


def _chunks(pairs: Chunk) -> list[Chunk]:
    most_files = min(_CHUNK_FILES, max(len(pairs) // _FEWEST_CHUNKS, 1))
    chunks: list[Chunk] = []
    start = size = 0
    for stop, (file, _) in enumerate(pairs, 1):
        size += file.stamp.size
        if size >= _CHUNK_BYTES or stop in (start + most_files, len(pairs)):
            chunks.append(pairs[start:stop])
            start, size = stop, 0
    return chunks


def _first_channels(pairs: Chunk, sampling: Sampling) -> int:
    for file, _ in pairs:
        if not is_outline_file(file):
            with suppress(*FILE_ERRORS):
                return channels_of(next(samples_of(file, None, Sampling(pages=sampling.pages))))
    return 1
