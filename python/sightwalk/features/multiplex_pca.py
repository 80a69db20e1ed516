"""The pseudo-multiplex features of Iacovacci and Lacasa: one PCA a block, across channels."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import svd_flip
from sklearn.utils.validation import check_array, check_is_fitted

from sightwalk._options import one_of, whole_number
from sightwalk.features.base import Features
from sightwalk.features.visibility import VisibilityFeatures

_PAPER_BLOCKS = ("natural_degrees", "horizontal_degrees", "natural_patches", "horizontal_patches")
_PRESETS = {"colour": (8, 12, 15, 18), "hela": (14, 8, 22, 23)}
# For the motif and multiplex blocks, which the paper does not have.
_OTHER_COMPONENTS = 8
# Less variance than this, of a block's total, is rounding; standardising would blow it up.
_NEGLIGIBLE = 1e-12


class MultiplexPCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Reduce each block of visibility features by PCA, across channels, and standardise.

    It takes images or paths, as `VisibilityFeatures` does, or the (n, F) table that
    `VisibilityFeatures` made of them, so that cross-validation need extract only once.

    Parameters
    ----------
    n_components : {"colour", "hela"}, int or sequence of int
        Components a block: one of the paper's protocols (53 and 67 in all, and 8 for each motif
        or multiplex block), one number for all, or one for each block in the extractor's order.
        A block gives fewer when the training data span fewer dimensions.
    extractor : VisibilityFeatures, optional
        What describes the images, or made the table. By default `VisibilityFeatures()`.

    Attributes
    ----------
    mean_ : ndarray of shape (F,)
    components_ : ndarray of shape (K, F)
        The output is ``(features - mean_) @ components_.T``.
    names_ : ndarray of shape (K,)

    Examples
    --------
    >>> images = np.random.default_rng(0).integers(0, 256, (30, 32, 32, 3))
    >>> MultiplexPCA().fit_transform(images).shape
    (30, 53)
    """

    def __init__(
        self,
        n_components: Literal["colour", "hela"] | int | Sequence[int] = "colour",
        *,
        extractor: VisibilityFeatures | None = None,
    ) -> None:
        self.n_components = n_components
        self.extractor = extractor

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find each block's principal components."""
        table = self._table(X)
        if len(table) < 2:
            raise ValueError(f"PCA needs at least 2 samples, got {len(table)}")
        blocks = self._columns(table.shape[1])
        mean = table.mean(axis=0)
        varies = np.ptp(table, axis=0) > 0
        if not varies.any():
            raise ValueError(f"PCA needs samples that differ, got {len(table)} that are alike")
        components, names = [], []
        for (name, columns), count in zip(blocks.items(), self._counts(list(blocks)), strict=True):
            if not (used := columns[varies[columns]]).size:
                continue
            centred = table.take(used, axis=1)
            centred -= mean[used]
            axes = _standardising_axes(centred, count)
            components.append(np.zeros((len(axes), len(mean))))
            components[-1][:, used] = axes
            names += [f"{name}_pc{number}" for number in range(1, len(axes) + 1)]
        self.mean_, self.components_, self.names_ = mean, np.vstack(components), np.array(names)
        return self

    def transform(self, X: Any) -> Features:
        """Return the (n, K) standardised components."""
        check_is_fitted(self)
        table = self._table(X)
        if table.shape[1] != len(self.mean_):
            raise ValueError(
                f"X gives {table.shape[1]} features, but the fitted data gave {len(self.mean_)}; "
                "do the images have the same number of channels?"
            )
        return np.asarray(table @ self.components_.T - self.components_ @ self.mean_)

    def fit_transform(self, X: Any, y: Any = None) -> Features:
        """Do `fit` and `transform`, describing the images once."""
        table = self._table(X)
        return self.fit(table).transform(table)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the K names of the components, such as "natural_degrees_pc1"."""
        check_is_fitted(self)
        return self.names_.astype(object)

    def _extractor(self) -> VisibilityFeatures:
        return VisibilityFeatures() if self.extractor is None else self.extractor

    def _table(self, X: Any) -> Features:
        if getattr(X, "ndim", None) == 2 and np.asarray(X).dtype.kind in "fiu":
            return np.asarray(check_array(X, dtype=np.float64))
        return self._extractor().extract(X)[0]

    def _columns(self, width: int) -> dict[str, NDArray[np.intp]]:
        """Find each block's columns in a table of `width`."""
        extractor = self._extractor()
        sizes = {f"{b.criterion}_{b.kind}": b.n_bins for b in extractor.blocks()}
        bins = sum(sizes.values())
        n_channels = width // bins
        while n_channels and len(extractor._names_for(n_channels)) > width:
            n_channels -= 1
        if len(extractor._names_for(n_channels)) != width:
            raise ValueError(
                f"a table of {width} columns cannot come from {extractor!r}; "
                "pass the VisibilityFeatures that made it as extractor="
            )
        grid = np.arange(n_channels * bins).reshape(n_channels, bins)
        parts = np.split(grid, np.cumsum(list(sizes.values()))[:-1], axis=1)
        columns = {name: part.ravel() for name, part in zip(sizes, parts, strict=True)}
        if extractor.multiplex:
            columns["multiplex"] = np.arange(grid.size, width)
        return columns

    def _counts(self, blocks: list[str]) -> list[int]:
        wanted = self.n_components
        if isinstance(wanted, str):
            preset = _PRESETS[one_of("n_components", wanted, _PRESETS)]
            known = dict(zip(_PAPER_BLOCKS, preset, strict=True))
            return [known.get(name, _OTHER_COMPONENTS) for name in blocks]
        counts = (
            list(wanted) if isinstance(wanted, Sequence | np.ndarray) else [wanted] * len(blocks)
        )
        if len(counts) != len(blocks):
            raise ValueError(f"n_components must have a number for each of {blocks}, got {wanted}")
        return [whole_number("n_components", count, 1) for count in counts]


def _standardising_axes(centred: Features, count: int) -> Features:
    """Return up to `count` principal axes, as rows scaled to give scores of variance 1."""
    wide = centred.shape[0] < centred.shape[1]
    gram = centred @ centred.T if wide else centred.T @ centred
    size = len(gram)
    # The few leading eigenvectors take a fraction of the time of a full decomposition.
    scatter, axes = linalg.eigh(gram, subset_by_index=(max(size - count, 0), size - 1))
    kept = np.flatnonzero(scatter > _NEGLIGIBLE * np.trace(gram))[::-1]
    scatter, axes = scatter[kept], axes[:, kept]
    if wide:
        axes = centred.T @ axes / np.sqrt(scatter)
    _, rows = svd_flip(None, axes.T * np.sqrt(len(centred) / scatter)[:, None], False)
    return np.asarray(rows)
