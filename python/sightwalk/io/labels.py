"""The table that gives files, outlines or objects their class and group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from sightwalk.io.errors import StrPath, reading
from sightwalk.io.spreadsheets import Sheet, as_typed, composed, parse_sheet

_FILES = ("file", "filename", "path", "filepath", "image", "imagename", "photo")
_IDS = ("outline", "outlineid", "id", "specimenid", "specimen", "sampleid", "sample", "name")
_CLASSES = ("class", "classname", "label", "category", "species")
_GROUPS = ("group", "groupid")
_PARTS = ("page", "outline", "object")

Label = tuple[str | None, str | None]
Parts = tuple[str, ...]


@dataclass(frozen=True)
class Labels:
    """The class and group under each name, and perhaps under a page, outline or object of it."""

    parts: tuple[str, ...]
    entries: dict[str, dict[Parts, Label]]
    has_groups: bool

    def of(self, file: str, **parts: str | int | None) -> Label:
        """Return a row's class and group. `file` may be listed with or without folder or suffix."""
        own = tuple("" if parts[part] is None else _key(str(parts[part])) for part in self.parts)
        by_outline = [] if parts["outline"] is None else [_key(str(parts["outline"]))]
        for name in [*by_outline, *_spellings(_key(file))]:
            listed = self.entries.get(name, {})
            # A blank cell stands for every page, outline or object.
            for count in range(len(own), -1, -1):
                if label := listed.get(own[:count] + ("",) * (len(own) - count)):
                    return label
        return None, None


def read_labels(
    path: StrPath, class_column: str | None = None, group_column: str | None = None
) -> Labels:
    with reading(path):
        text = Path(path).read_text(encoding="utf-8-sig")
        sheet = parse_sheet(text, {*_FILES, *_IDS, *_CLASSES, *_GROUPS})
        group = _column(sheet, group_column, _GROUPS)
        label = _column(sheet, class_column, _CLASSES)
        name = sheet.column(_FILES + _IDS)
        titled = [column for column, title in enumerate(sheet.titles) if title]
        if name is None:
            name = next((column for column in titled if column not in (label, group)), 0)
        parts = {p: c for p in _PARTS if (c := sheet.column([p])) not in (None, name, label)}
        if label is None:
            others = [column for column in titled if column not in (name, group, *parts.values())]
            if len(others) != 1 and (others or group is None):
                raise ValueError(
                    f"cannot tell which of the columns {sheet.titles[:8]} holds the class; "
                    "call it 'class', or name it with --class-column"
                )
            label = others[0] if others else None
        entries = _entries(sheet, name, list(parts.values()), (label, group))
    return Labels(tuple(parts), entries, group is not None)


def _column(sheet: Sheet, chosen: str | None, usual: Sequence[str]) -> int | None:
    column = sheet.column(usual if chosen is None else [chosen])
    if chosen is not None and column is None:
        raise ValueError(f"there is no column {chosen!r}, only {sheet.titles[:8]}")
    return column


def _entries(
    sheet: Sheet, name: int, parts: Sequence[int | None], wanted: Sequence[int | None]
) -> dict[str, dict[Parts, Label]]:
    entries: dict[str, dict[Parts, Label]] = {}
    for line, cells in sheet.rows:
        row: dict[int | None, str] = {c: composed(as_typed(cell)) for c, cell in enumerate(cells)}
        label, group = (row.get(column) or None for column in wanted)
        listed = entries.setdefault(_key(row[name]), {})
        earlier = listed.setdefault(tuple(_key(row[part]) for part in parts), (label, group))
        if row[name] and earlier != (label, group):
            raise ValueError(f"line {line}: {row[name]!r} is listed again, with other values")
    return entries


def _key(name: str) -> str:
    key = composed(name).replace("\\", "/").removeprefix("./")
    return key.casefold()


def _spellings(file: str) -> Iterator[str]:
    """Yield the path, then ever shorter tails of it, each with and without its suffix."""
    parts = PurePosixPath(file).parts
    for start in range(len(parts)):
        tail = "/".join(parts[start:])
        yield tail
        yield tail.removesuffix(PurePosixPath(tail).suffix)
