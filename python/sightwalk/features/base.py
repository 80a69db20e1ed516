"""What every extractor shares: scikit-learn's contract, and how a batch is read."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, ClassVar, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from sightwalk import _core
from sightwalk._options import in_item, job_count

Features = NDArray[np.float64]
Item = TypeVar("Item")
Result = TypeVar("Result")


class Extractor(TransformerMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A transformer that describes each item on its own, and so needs no fit.

    Attributes
    ----------
    takes : {"image", "outline"}
        What the extractor describes.
    """

    takes: ClassVar[Literal["image", "outline"]]
    n_jobs: int | None

    @abstractmethod
    def extract(self, X: Any) -> tuple[Features, list[str]]:
        """Return the (n, F) features of a batch and their F names, changing nothing."""

    @abstractmethod
    def _feature_names(self) -> list[str]:
        """Name the columns that `transform` gives."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Do nothing: there is nothing to learn."""
        return self

    def transform(self, X: Any) -> Features:
        """Return the (n, F) features of a batch of n items."""
        return self.extract(X)[0]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the F names of the columns that `transform` gives."""
        return np.array(self._feature_names(), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.input_tags.string = True
        tags.input_tags.allow_nan = self.takes == "image"
        return tags


def is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def as_items(X: Any) -> list[Any]:
    """Return the items of a list, a stacked array, a pandas column or any other iterable."""
    if is_path(X) or isinstance(X, Mapping) or not isinstance(X, Iterable):
        shown = repr(X) if is_path(X) else type(X).__name__
        raise TypeError(f"X must be a list of arrays or paths, got {shown}; for one item, pass [X]")
    if hasattr(X, "columns"):
        X = np.asarray(X)
    if isinstance(X, np.ndarray):
        if X.dtype.kind in "OU" and X.shape[1:] == (1,):
            X = X[:, 0]
        elif X.ndim == 0 or (X.dtype.kind not in "OU" and X.ndim < 3):
            raise ValueError(f"X must be a batch, got an array of shape {X.shape}; pass [X]")
    items = list(X)
    if not items:
        raise ValueError("X must hold at least one item, got none")
    return items


@contextmanager
def items_from(start: int) -> Iterator[None]:
    """Renumber the "item N: " of errors about the part of a batch that begins at `start`."""
    try:
        yield
    except (TypeError, ValueError) as error:
        if found := re.match(r"item (\d+)(: .*)", str(error), re.DOTALL):
            error.args = (f"item {start + int(found[1])}{found[2]}",)
        raise


def map_items(
    step: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """Apply `step` to each item on `n_jobs` threads; an error names the first item at fault."""

    def numbered(index: int) -> Result:
        try:
            return step(items[index])
        except (TypeError, ValueError) as error:
            raise in_item(index, error) from error

    threads = min(_core.thread_count(job_count(n_jobs)), len(items))
    if threads <= 1:
        return [numbered(index) for index in range(len(items))]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(numbered, range(len(items))))
