"""Outlines and curves in Rohlf's TPS format, as tpsDig writes it."""

import math
import re
from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sightwalk.io.limits import check_points
from sightwalk.io.numbers import parse_numbers
from sightwalk.io.outline import Outline, distinct
from sightwalk.io.spreadsheets import composed

Points = NDArray[np.float64]
Cell = tuple[int, str]

_FIELD = re.compile(r"([A-Za-z]\w*)\s*=(.*)")
# Ends meet when the gap between them is at most this many of a curve's longest steps.
_STEPS_IN_A_GAP = 2


@dataclass
class _Run:
    """The coordinates below one LM= or POINTS= line."""

    kind: str
    line: int
    count: int
    cells: list[Cell] = field(default_factory=list)


@dataclass
class _Specimen:
    runs: list[_Run] = field(default_factory=list)
    fields: dict[str, Cell] = field(default_factory=dict)


def parse_tps(text: str) -> list[Outline]:
    specimens = _specimens(text)
    if not specimens:
        raise ValueError("not a TPS file: it has no LM= line")
    names = _names(specimens)
    outlines = []
    for name, specimen in zip(names, specimens, strict=True):
        _check_counts(specimen)
        scale = _scale(specimen)
        drawn = [run for run in specimen.runs if run.kind != "LM" and run.count]
        if not drawn:
            raise ValueError(
                f"specimen {name!r} (line {specimen.runs[0].line}) has landmarks only, which are "
                "not an outline; digitise a curve or an outline in tpsDig"
            )
        curves = _joined([_points(run, scale) for run in drawn if run.kind == "CURVES"])
        outlines += [Outline(name, _points(run, scale)) for run in drawn if run.kind != "CURVES"]
        outlines += [Outline(name, curve, _meet(curve[-1], curve[0], curve)) for curve in curves]
    return outlines


def _specimens(text: str) -> list[_Specimen]:
    specimens: list[_Specimen] = []
    kind, last_key = "OUTLINES", ""
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if not content.strip("\x1a"):
            continue
        if not (found := _FIELD.fullmatch(content)):
            if last_key in ("LM", "POINTS"):
                specimens[-1].runs[-1].cells += _pair(line, content)
            elif specimens and last_key not in ("COMMENT", "VARIABLES"):
                raise ValueError(f"line {line}: expected POINTS= before {content[:40]!r}")
            continue
        last_key, value = found[1].upper(), found[2].strip()
        if last_key in ("LM3", "RADII", "RADIIXY", "CHAIN"):
            raise ValueError(f"line {line}: {last_key}= is not supported; save 2-D x, y points")
        if last_key == "LM":
            specimens.append(_Specimen([_Run("LM", line, _count(line, value))]))
            kind = "OUTLINES"
        elif not specimens:
            raise ValueError(f"line {line}: expected LM= before {last_key}=")
        elif last_key == "POINTS":
            specimens[-1].runs.append(_Run(kind, line, _count(line, value)))
        else:
            kind = last_key if last_key in ("CURVES", "OUTLINES") else kind
            specimens[-1].fields[last_key] = line, value
    return specimens


def _count(line: int, value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", value):
        raise ValueError(f"line {line}: expected a count, got {value[:40]!r}")
    check_points(int(value))
    return int(value)


def _pair(line: int, content: str) -> list[Cell]:
    cells = content.split()
    if len(cells) != 2:
        raise ValueError(f"line {line}: expected x and y, got {content[:40]!r}")
    return [(line, cell) for cell in cells]


def _check_counts(specimen: _Specimen) -> None:
    for run in specimen.runs:
        if len(run.cells) != 2 * run.count:
            found = len(run.cells) // 2
            raise ValueError(
                f"line {run.line}: {run.count} points are announced but {found} follow"
            )
    for kind in ("CURVES", "OUTLINES"):
        if kind in specimen.fields:
            line, value = specimen.fields[kind]
            found = sum(run.kind == kind for run in specimen.runs)
            if found != _count(line, value):
                raise ValueError(f"line {line}: {kind}={value} is announced but {found} follow")


def _names(specimens: list[_Specimen]) -> list[str]:
    """Name the specimens by ID, or by IMAGE if only that tells them apart."""
    ids, images = (
        [composed(specimen.fields.get(key, (0, ""))[1]) for specimen in specimens]
        for key in ("ID", "IMAGE")
    )
    return distinct(max(ids, images, key=lambda names: len(set(names) - {""})))


def _scale(specimen: _Specimen) -> float:
    line, value = specimen.fields.get("SCALE", (0, "1"))
    scale = float(parse_numbers([(line, value)], point_is_decimal=True)[0])
    if scale <= 0:
        raise ValueError(f"line {line}: SCALE must be positive, got {value}")
    return scale


def _points(run: _Run, scale: float) -> Points:
    x, y = parse_numbers(run.cells, point_is_decimal=True).reshape(-1, 2).T
    # In TPS, y grows upwards.
    with np.errstate(over="ignore"):
        points: Points = np.column_stack([0 - y, x]) * scale
    if np.abs(points).max() > 1e300:
        raise ValueError(f"line {run.line}: the coordinates are too large")
    return points


def _meet(end: Points, start: Points, curve: Points) -> bool:
    longest = np.hypot(*np.diff(curve, axis=0).T).max(initial=0)
    return bool(math.dist(end, start) <= _STEPS_IN_A_GAP * longest)


def _joined(curves: list[Points]) -> list[Points]:
    """Chain the curves that continue one another, as when an outline is drawn between landmarks."""
    chains: list[deque[Points]] = []
    for curve in curves:
        if not (chains and _extend(chains[-1], curve)):
            chains.append(deque([curve]))
    return [np.concatenate(chain) for chain in chains]


def _extend(chain: deque[Points], curve: Points) -> bool:
    """Add `curve`, either way round, to the nearer end of `chain`, if it continues it."""
    first, last = chain[0][0], chain[-1][-1]
    ways = [(tip, way) for tip in (last, first) for way in (curve, curve[::-1])]
    tip, way = min(ways, key=lambda pair: math.dist(pair[0], pair[1][0]))
    is_complete = math.dist(first, last) < math.dist(tip, way[0])
    if is_complete or not _meet(tip, way[0], curve):
        return False
    if tip is last:
        chain.append(way)
    else:
        chain.appendleft(way[::-1])
    return True
