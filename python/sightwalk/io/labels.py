"""The table that gives files, outlines or objects their class and group."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path, PurePosixPath

from sightwalk.io.errors import StrPath, reading
from sightwalk.io.images import IMAGE_SUFFIXES
from sightwalk.io.spreadsheets import Sheet, as_typed, parse_sheet, tidied

_FILES = ("file", "filename", "path", "filepath", "image", "imagename", "photo")
_IDS = ("outline", "outlineid", "id", "specimenid", "specimen", "sampleid", "sample", "name")
_CLASSES = ("class", "classname", "label", "category", "species")
_GROUPS = ("group", "groupid")
_PARTS = ("page", "outline", "object")

Label = tuple[str | None, str | None]
Parts = tuple[str, ...]


class Labels:
    """The class and group under each name, and perhaps under a page, outline or object of it."""

    def __init__(self, parts: Parts, entries: dict[str, dict[Parts, Label]], has_groups: bool):
        self.has_groups = has_groups
        self._parts, self._entries = parts, entries
        self._owners: dict[str, str] = {}
        # A table may spell out the folders above the input folder. None marks a doubtful tail.
        self._longer: dict[str, str | None] = {}
        for name in entries:
            for tail in _tails(name):
                self._longer[tail] = None if tail in self._longer else name

    def of(self, file: str, **parts: str | int | None) -> Label:
        """Return a row's class and group. `file` may be listed with or without folder or suffix."""
        path = _key(file)
        names = [spelling for tail in _tails(path) for spelling in (tail, _bare(tail))]
        names.insert(2, self._longer.get(path) or path)
        if parts["outline"] is not None and "outline" not in self._parts:
            names.insert(0, _key(str(parts["outline"])))
        own = tuple("" if parts[part] is None else _key(str(parts[part])) for part in self._parts)
        # A blank cell stands for every page, outline or object.
        choices = list(product(*((value, "") for value in own)))
        for name in names:
            listed = self._entries.get(name, {})
            for choice in filter(listed.__contains__, choices):
                if _bare(owner := self._owners.setdefault(name, file)) != _bare(file):
                    raise ValueError(
                        f"{name!r} in the labels table fits both {owner} and {file}; "
                        "give each row's path in a column 'file'"
                    )
                return listed[choice]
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
        if not sheet.rows or PurePosixPath(sheet.titles[name]).suffix.lower() in IMAGE_SUFFIXES:
            raise ValueError("a labels table needs a header, such as file,class, and rows below it")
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
    spellings: dict[str, str] = {}
    for line, cells in sheet.rows:
        row: dict[int | None, str] = {c: as_typed(cell) for c, cell in enumerate(cells)}
        label, group = (row.get(column) or None for column in wanted)
        # Two spellings of one group would let it onto both sides of a split.
        group = group and spellings.setdefault(_key(group), group)
        listed = entries.setdefault(_key(row[name]), {})
        earlier = listed.setdefault(tuple(_key(row[part]) for part in parts), (label, group))
        if row[name] and earlier != (label, group):
            raise ValueError(f"line {line}: {row[name]!r} is listed again, with other values")
    return entries


def _key(name: str) -> str:
    key = tidied(name).replace("\\", "/").removeprefix("./").casefold()
    # A column with gaps comes out of pandas or R with 12 as 12.0.
    return key.removesuffix(".0") if key.removesuffix(".0").isdecimal() else key


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _bare(path: str) -> str:
    return path.removesuffix(PurePosixPath(path).suffix)
