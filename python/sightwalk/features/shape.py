"""The recommended shape descriptor as a transformer."""

from sightwalk.contour.shape import shape_descriptor_names, shape_descriptors
from sightwalk.features.base import Features
from sightwalk.features.outline_base import OutlineFeatures, Points


class ShapeFeatures(OutlineFeatures):
    """The recommended description of a shape: 2,780 features of its contour network.

    Items are (N, 2) or (N, 1, 2) points, images, or paths of images. The points may be unordered,
    broken or scattered; their place, size and heading do not matter. The features suit
    `sightwalk.evaluation.classifiers.weighted_lda`. See `sightwalk.contour.shape_descriptors`.

    Parameters
    ----------
    n_jobs : int
        The number of threads; -1 is all cores.

    Examples
    --------
    >>> ShapeFeatures().transform([[(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)]]).shape
    (1, 2780)
    """

    def __init__(self, n_jobs: int | None = -1) -> None:
        self.n_jobs = n_jobs

    def _describe(self, outlines: list[Points]) -> Features:
        return shape_descriptors(outlines, n_jobs=self.n_jobs)

    def _feature_names(self) -> list[str]:
        return list(shape_descriptor_names())
