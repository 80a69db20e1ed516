"""Outlines in a table with one row a point: id, x, y."""

import re
from itertools import groupby

import numpy as np

from sightwalk.io.errors import OtherKindError
from sightwalk.io.limits import check_points
from sightwalk.io.numbers import parse_numbers
from sightwalk.io.outline import Outline
from sightwalk.io.spreadsheets import Sheet, as_typed, parse_sheet

_X = ("x", "xcoord", "xcoordinate", "coordx", "posx")
_Y = ("y", "ycoord", "ycoordinate", "coordy", "posy")
_NAMES = ("outlineid", "specimenid", "id", "outline", "specimen", "shapeid", "sampleid", "name")
_ORDERS = ("coordid", "pointid", "point", "order", "vertex", "vertexindex")
_UNIT = re.compile(r"[(\[]?(px|pixels?|[cmnu\xb5\u03bc]m|m|microns?|in|-)[)\]]?", re.IGNORECASE)


def parse_long_csv(text: str, default_name: str) -> list[Outline]:
    sheet = parse_sheet(text, {*_X, *_Y, *_NAMES, *_ORDERS})
    x, y, order = sheet.column(_X), sheet.column(_Y), sheet.column(_ORDERS)
    if x is None or y is None:
        raise OtherKindError(f"a table of outlines needs columns id, x, y, got {sheet.titles[:8]}")
    if sheet.rows and all(_UNIT.fullmatch(sheet.rows[0][1][column]) for column in (x, y)):
        del sheet.rows[0]
    if not sheet.rows:
        raise ValueError("the table has a header but no points")
    cells = [(line, row[column]) for line, row in sheet.rows for column in (y, x)]
    points = parse_numbers(cells, point_is_decimal=sheet.delimiter != ";").reshape(-1, 2)

    column = _name_column(sheet, {x, y, order})
    names = [default_name] * len(points) if column is None else _filled_down(sheet, column)
    members: dict[str, list[int]] = {}
    for name, run in groupby(range(len(names)), names.__getitem__):
        indices = list(run)
        if name in members and order is None:
            raise ValueError(
                f"line {sheet.rows[indices[0]][0]}: outline {name!r} starts a second time; "
                "give each outline its own id, or number the points in a column 'point'"
            )
        members.setdefault(name, []).extend(indices)
    if order is not None:
        _sort_points(sheet, order, members)
    for name, indices in members.items():
        check_points(len(indices))
        if len(indices) < 3:
            raise ValueError(
                f"line {sheet.rows[indices[0]][0]}: outline {name!r} has only {len(indices)} "
                "point(s); correct its id, or remove the row if it is a total"
            )
    return [Outline(name, points[indices]) for name, indices in members.items()]


def _name_column(sheet: Sheet, taken: set[int | None]) -> int | None:
    """Return the id column: by its title, or else the only one whose cells come in runs."""

    def repeats(column: int) -> bool:
        cells = [row[column] for _, row in sheet.rows]
        return any(cells) and 2 * sum(1 for _ in groupby(cells)) <= len(cells)

    named = sheet.column(_NAMES)
    if named is not None and len({row[named] for _, row in sheet.rows}) < len(sheet.rows):
        return named
    others = [column for column in range(len(sheet.titles)) if column not in taken]
    candidates = list(filter(repeats, others))
    if len(candidates) > 1:
        titles = [sheet.titles[column] for column in candidates[:8]]
        raise ValueError(f"any of {titles} could name the outlines; call the right one 'id'")
    return candidates[0] if candidates else None


def _filled_down(sheet: Sheet, column: int) -> list[str]:
    """Merged cells are saved as one name and then blanks."""
    names: list[str] = []
    for line, row in sheet.rows:
        if not (row[column] or names):
            raise ValueError(f"line {line}: the first point has no {sheet.titles[column]!r}")
        names.append(as_typed(row[column]) or names[-1])
    return names


def _sort_points(sheet: Sheet, column: int, members: dict[str, list[int]]) -> None:
    # Points may be numbered "p1", "p2", ..., and never have decimals that matter.
    cells = [(line, row[column].lstrip("Ppt_ ")) for line, row in sheet.rows]
    ranks = parse_numbers(cells, point_is_decimal=True)
    for name, indices in members.items():
        indices.sort(key=ranks.__getitem__)
        if (repeated := np.flatnonzero(np.diff(ranks[indices]) == 0)).size:
            line, rank = cells[indices[repeated[0] + 1]]
            raise ValueError(
                f"line {line}: outline {name!r} has point {rank} twice; "
                "give each outline its own id, and remove repeated rows"
            )
