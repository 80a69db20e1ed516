"""CSV files as spreadsheets save them, and text that stays text when they open one."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES, _HEADER_WITHIN_CHARACTERS = 50, 100_000
_INVISIBLE = re.compile("[\\0\\u200b\\ufeff]")
_RUNS_AS_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


@dataclass(frozen=True)
class Sheet:
    text: str
    delimiter: str
    header_line: int
    titles: list[str]

    @cached_property
    def rows(self) -> list[tuple[int, list[str]]]:
        """The line number and cells of each row below the header that is not blank."""
        rows, width = [], len(self.titles)
        for line, cells in _rows(self.text, self.delimiter):
            # Tables that were pasted together repeat the header.
            if line <= self.header_line or cells == self.titles or cells[0].startswith("# "):
                continue
            if any(cells[width:]):
                raise ValueError(
                    f"line {line} has {len(cells)} cells but the header has {width}; "
                    f"put quotes around text or numbers that hold {self.delimiter!r}"
                )
            rows.append((line, cells + [""] * (width - len(cells))))
        return rows

    def column(self, names: Sequence[str]) -> int | None:
        """Find the first of `names` in the header, whatever its case, spacing and units."""
        keys = [column_key(title) for title in self.titles]
        found = next((key for key in map(column_key, names) if key in keys), None)
        if found is not None and keys.count(found) > 1:
            same = [title for title in self.titles if column_key(title) == found]
            raise ValueError(f"several columns could be {found!r}: {same}; rename all but one")
        return None if found is None else keys.index(found)


def column_key(title: str) -> str:
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", title.casefold())


def parse_sheet(text: str, expected: Collection[str]) -> Sheet:
    """Split `text` at the delimiter, and below the row, that show most `expected` column keys."""

    def header_likeness(candidate: tuple[str, tuple[int, list[str]]]) -> tuple[int, int]:
        cells = [cell for cell in candidate[1][1] if cell]
        known = {column_key(cell) for cell in cells}.intersection(expected)
        return (len(known), len(cells)) if len(cells) > 1 else (0, 0)

    top = "".join(
        islice(io.StringIO(text[:_HEADER_WITHIN_CHARACTERS], newline=""), _HEADER_WITHIN_LINES)
    )
    candidates = [(mark, row) for mark in _DELIMITERS for row in _rows(top, mark)]
    if not candidates:
        raise ValueError("the file is empty")
    delimiter, (header_line, titles) = max(candidates, key=header_likeness)
    return Sheet(text, delimiter, header_line, titles)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if any(stripped := list(map(tidied, cells))):
            yield reader.line_num, stripped


def tidied(cell: str) -> str:
    """Remove the differences that cannot be seen: kinds of space, and spellings of accents."""
    return " ".join(composed(_INVISIBLE.sub("", cell)).split())


def composed(text: str) -> str:
    """Spell accents one way: macOS and Windows store the same name differently."""
    return unicodedata.normalize("NFC", text)


def kept_as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _RUNS_AS_FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undo `kept_as_text`."""
    return cell[1:] if cell.startswith("'") and _RUNS_AS_FORMULA.match(cell) else cell
