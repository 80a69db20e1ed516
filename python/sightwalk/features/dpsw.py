"""The DPSW signature as a transformer."""

from functools import lru_cache
from itertools import product

from numpy.typing import ArrayLike

from sightwalk.contour.signature import RULES, dpsw_signatures, settings
from sightwalk.features.base import Features
from sightwalk.features.outline_base import OutlineFeatures, Points


class DPSWFeatures(OutlineFeatures):
    """Ribas and Bruno's signature of walks on a contour network, flattened to one row a shape.

    Items are (N, 2) or (N, 1, 2) points, images, or paths of images. The defaults are the paper's,
    and give 1,824 features. See `sightwalk.contour.dpsw_signature`.

    Parameters
    ----------
    thresholds : sequence of floats from 0 to 1, optional
        By default 0.025, 0.05, ..., 0.95.
    max_memory : int
        Walk with each memory from 0 to this.
    n_bins : int
        The lengths of walk kept for each memory.
    n_jobs : int
        The number of threads; -1 is all cores.

    Examples
    --------
    >>> features = DPSWFeatures()
    >>> features.transform([[(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]]).shape
    (1, 1824)
    >>> features.get_feature_names_out()[0]
    'memory0_t0.025_degree_min_length1'
    """

    def __init__(
        self,
        thresholds: ArrayLike | None = None,
        max_memory: int = 2,
        n_bins: int = 4,
        n_jobs: int | None = -1,
    ) -> None:
        self.thresholds = thresholds
        self.max_memory = max_memory
        self.n_bins = n_bins
        self.n_jobs = n_jobs

    def _describe(self, outlines: list[Points]) -> Features:
        signatures = dpsw_signatures(
            outlines, self.thresholds, self.max_memory, self.n_bins, n_jobs=self.n_jobs
        )
        return signatures.reshape(len(outlines), -1)

    def _feature_names(self) -> list[str]:
        fractions, max_memory, n_bins = settings(self.thresholds, self.max_memory, self.n_bins)
        return list(_names(tuple(fractions), max_memory, n_bins))


@lru_cache(maxsize=8)  # Writing the names takes as long as a small signature.
def _names(fractions: tuple[tuple[int, int], ...], max_memory: int, n_bins: int) -> tuple[str, ...]:
    axes = product(range(max_memory + 1), fractions, RULES, range(n_bins))
    return tuple(
        f"memory{memory}_t{above / below}_{criterion}_{rule}_length{memory + 1 + index}"
        for memory, (above, below), (criterion, rule), index in axes
    )
