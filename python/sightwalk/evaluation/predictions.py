"""A model's answers, and the table that holds them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightwalk import io
from sightwalk.batch import Failure, Row
from sightwalk.batch.rows import PART_COLUMNS
from sightwalk.io.errors import StrPath


@dataclass(frozen=True)
class Predictions:
    """The classes that a model gives to n samples.

    Attributes
    ----------
    rows : list of Row
        The file, and the part of it, that each answer is about.
    classes : ndarray of shape (classes,)
    probabilities : ndarray of shape (n, classes)
    record : dict
        The method and the sampling, which `save` writes beside the table.
    failures, skipped
        The files that gave no answer, as in `batch.Dataset`.
    """

    rows: list[Row]
    classes: NDArray[Any]
    probabilities: NDArray[np.float64]
    record: dict[str, Any]
    failures: list[Failure] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def labels(self) -> NDArray[Any]:
        """The (n,) likeliest classes."""
        return np.asarray(self.classes[self.probabilities.argmax(axis=1)])

    @property
    def confidences(self) -> NDArray[np.float64]:
        """The (n,) chances that `labels` are right, for samples like those trained on."""
        return np.asarray(self.probabilities.max(axis=1))

    def save(self, path: StrPath) -> None:
        """Write a CSV or Parquet table: file, the parts that occur, class and confidence."""
        parts = {
            name: kind
            for name, kind in PART_COLUMNS.items()
            if any(getattr(row, name) is not None for row in self.rows)
        }
        keys = [
            [row.file, *(getattr(row, name) for name in parts), str(label)]
            for row, label in zip(self.rows, self.labels, strict=True)
        ]
        block = keys, self.confidences[:, None].round(4)
        columns = {"file": str, **parts, "class": str}
        io.write_table(path, columns, ["confidence"], [block], self.record)


def pooled(rows: list[Row], values: NDArray[np.float64]) -> tuple[list[Row], NDArray[np.float64]]:
    """Average the values of the tiles of each picture or object."""
    wholes: dict[Row, int] = {}
    owners = [wholes.setdefault(row._replace(tile=None), len(wholes)) for row in rows]
    sums = np.zeros((len(wholes), values.shape[1]))
    np.add.at(sums, owners, values)
    return list(wholes), sums / np.bincount(owners)[:, None]
