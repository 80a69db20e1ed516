"""Coordinates written with a decimal point or comma, and perhaps thousands separators."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{RIGHT SINGLE QUOTATION MARK}", "-'")
_COULD_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*(?!\1)([.,]\d*)?")


def parse_numbers(cells: Sequence[tuple[int, str]], point_is_decimal: bool) -> NDArray[np.float64]:
    """Read the (line, text) cells of one file, which has one way of writing numbers."""
    texts = [text if text.isascii() else text.translate(_TYPOGRAPHY) for _, text in cells]
    decimal = _decimal_mark(texts)
    if decimal is None:
        doubtful = [
            index for index, text in enumerate(texts) if _COULD_BE_THOUSANDS.fullmatch(text)
        ]
        decimal = "," if doubtful and "," in texts[doubtful[0]] else "."
        # If every number has the mark, a wrong guess only changes the units.
        others = set(texts).difference([texts[index] for index in doubtful], ["0"])
        if doubtful and others and not (point_is_decimal and decimal == "."):
            line, text = cells[doubtful[0]]
            raise ValueError(
                f"line {line}: {text!r} may have decimals or thousands; "
                "save the numbers without thousands separators and with 2 or 4 decimals"
            )
    numbers = np.array([_number(text, decimal) for text in texts], np.float64)
    if (bad := np.flatnonzero(~np.isfinite(numbers))).size:
        line, text = cells[bad[0]]
        got = repr(text[:40]) if text else "an empty cell"
        raise ValueError(f"line {line}: expected a number such as 12{decimal}5, got {got}")
    return numbers


def _decimal_mark(texts: Sequence[str]) -> str | None:
    """Return the mark of the first number that can be read one way only."""
    for text in texts:
        marks = [mark for mark in text if mark in ".,"]
        if marks and not _COULD_BE_THOUSANDS.fullmatch(text):
            repeated = marks.count(marks[-1]) > 1
            return ".,".replace(marks[-1], "") if repeated else marks[-1]
    return None


def _number(text: str, decimal: str) -> float:
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal:
        text = text.replace(grouped[1], "")
    elif decimal == "," and "." in text:
        return math.nan
    try:
        return math.nan if "_" in text else float(text.replace(decimal, "."))
    except ValueError:
        return math.nan
