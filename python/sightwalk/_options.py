"""Checks on options, and errors that name the offending value or item."""

import operator
from collections.abc import Collection
from typing import Any

_LARGEST = 2**63 - 1


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """Return `value` if it is among `choices`."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")
    return value


def whole_number(name: str, value: Any, least: int, most: int = _LARGEST) -> int:
    """Return `value` as an int in `least`..`most`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, got {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, got {number}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, got {number}")
    return number


def job_count(n_jobs: int | None) -> int:
    """Return `n_jobs` as the extension takes it. As in scikit-learn, None is one thread."""
    return 1 if n_jobs is None else whole_number("n_jobs", n_jobs, -_LARGEST)


def in_item(index: int, error: TypeError | ValueError) -> TypeError | ValueError:
    """Return `error` again, saying which item of a batch was at fault."""
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"item {index}: {error}")
