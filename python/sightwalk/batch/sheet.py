"""Contact sheets: each outline over its picture, for checking by eye."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from sightwalk import _core, io
from sightwalk._options import job_count
from sightwalk._ordered import ordered_map
from sightwalk.batch.chunks import FILE_ERRORS, Outcome
from sightwalk.batch.discovery import File, Inputs
from sightwalk.batch.plan import Progress, check_not_an_input, list_files, no_rows
from sightwalk.batch.rows import Failure
from sightwalk.batch.samples import Sample, samples_of
from sightwalk.batch.settings import Sampling
from sightwalk.contour.points import as_points
from sightwalk.io.errors import StrPath, cause_of

_SIDE, _MARGIN, _CAPTION = 224, 8, 30
_COLUMNS, _CELLS_A_SHEET = 8, 160
_OUTLINE_COLOUR, _BLANK_GREY = (255, 64, 0), 225
_SUFFIXES = (".png", ".jpg", ".jpeg")


class Sheets(NamedTuple):
    """The `paths` written, what gave no outline, and the suffixes that were passed over."""

    paths: list[Path]
    failures: list[Failure]
    skipped: Counter[str]


class _Cell(NamedTuple):
    picture: Image.Image
    name: str
    note: str


def contact_sheets(
    inputs: Inputs,
    output: StrPath,
    sampling: Sampling | None = None,
    *,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
) -> Sheets:
    """Draw the points that shape methods see, each outline over its picture.

    Parameters
    ----------
    inputs, sampling, n_jobs, progress
        As for `extract`.
    output : str or path
        Ends in .png or .jpg. A sheet holds 160 outlines; further ones go to ``<name>-2.png``, ...
    """
    first, sampling = Path(output), sampling or Sampling()
    if first.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"the name of a sheet must end in .png or .jpg, got {str(output)!r}")
    pairs, failures, skipped = list_files(inputs, sampling, for_shapes=True)

    def cells() -> Iterator[_Cell]:
        threads = _core.thread_count(job_count(n_jobs))
        results = ordered_map(partial(_cells, sampling), pairs, threads)
        for done, (own, outcome) in enumerate(results, 1):
            failures.extend(outcome.failures)
            skipped.update(outcome.skipped)
            yield from own
            if progress:
                progress(done, len(pairs))

    paths, remaining = [], cells()
    for number in count(1):
        if not (shown := list(islice(remaining, _CELLS_A_SHEET))):
            break
        paths.append(first if number == 1 else first.with_stem(f"{first.stem}-{number}"))
        check_not_an_input(paths[-1], pairs)
        with io.replacing(paths[-1]) as file:
            _sheet(shown).save(file, "PNG" if first.suffix.lower() == ".png" else "JPEG")
    if not paths:
        raise no_rows(failures, skipped)
    return Sheets(paths, failures, skipped)


def _cells(sampling: Sampling, pair: tuple[File, File | None]) -> tuple[list[_Cell], Outcome]:
    cells, outcome = [], Outcome()
    try:
        for sample in samples_of(*pair, sampling):
            try:
                points = as_points(sample.points(sampling.kind))
            except FILE_ERRORS as error:
                outcome.failures.append(Failure(sample.row.file, sample.row.part, cause_of(error)))
                points = np.empty((0, 2))
            note = f"{len(points):,} points" if len(points) else "no outline"
            note = f"{sample.row.part}: {note}" if sample.row.part else note
            cells.append(_Cell(_overlay(sample, points), sample.row.file, note))
    except FILE_ERRORS as error:
        outcome.note_unread(pair[0], error)
    return cells, outcome


def _overlay(sample: Sample, points: NDArray[Any]) -> Image.Image:
    if sample.is_picture:
        size = np.array(sample.content.shape[:2])
        scale = _SIDE / size.max()
        height, width = np.maximum(np.round(size * scale), 1).astype(int).tolist()
        picture = _faded(sample.content).resize((width, height), Image.Resampling.BOX)
        places = (points + 0.5) * scale
    else:
        picture = Image.new("RGB", (_SIDE, _SIDE), (_BLANK_GREY,) * 3)
        places = points.astype(np.float64)
        if len(points):
            places -= places.min(axis=0) / 2 + places.max(axis=0) / 2
            places = places / (places.max() or 1) * (_SIDE / 2 - _MARGIN) + _SIDE / 2
    draw = ImageDraw.Draw(picture)
    for nudge in ((-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)):
        draw.point((places + nudge)[:, ::-1].astype(int).ravel().tolist(), _OUTLINE_COLOUR)
    return picture


def _faded(image: NDArray[Any]) -> Image.Image:
    """Return a grey view of any depth, with room left for the outline to stand out."""
    step = max(max(image.shape[:2]) // (4 * _SIDE), 1)
    values = np.ma.masked_invalid(np.ma.atleast_3d(image[::step, ::step]).astype(np.float64))
    grey = values.mean(axis=2)
    stretched = (grey - grey.min()) / ((grey.max() - grey.min()) or 1)
    return Image.fromarray((60 + 140 * stretched).filled(_BLANK_GREY).astype(np.uint8)).convert(
        "RGB"
    )


def _sheet(cells: list[_Cell]) -> Image.Image:
    width, height = _SIDE + _MARGIN, _SIDE + _CAPTION + _MARGIN
    columns, rows = min(len(cells), _COLUMNS), -(-len(cells) // _COLUMNS)
    sheet = Image.new("RGB", (columns * width + _MARGIN, rows * height + _MARGIN), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    for index, (picture, *captions) in enumerate(cells):
        left, top = _MARGIN + index % _COLUMNS * width, _MARGIN + index // _COLUMNS * height
        sheet.paste(picture, (left, top + _SIDE - picture.height))
        for line, text in enumerate(captions):
            # The end of a path says more than its start.
            while font.getlength(text) > _SIDE:
                text = "..." + text[4:]
            draw.text((left, top + _SIDE + 2 + line * _CAPTION // 2), text, "black", font)
    return sheet
