"""The table of methods that every command reads. Importing it loads no heavy library."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sightwalk import evaluation, features

if TYPE_CHECKING:
    from sightwalk.features.base import Extractor


@dataclass(frozen=True)
class Method:
    """An extractor paired with its classifier.

    Attributes
    ----------
    summary : str
        One line that says what the method is.
    extractor : callable
        Makes the extractor, which describes each sample on its own and so cannot leak.
    classifier : callable
        Makes an unfitted scikit-learn classifier or pipeline for the extractor's features. It
        holds all that is fitted, such as scaling and PCA. A step's parameter named `extractor`
        is set to the extractor.
    """

    summary: str
    extractor: Callable[[], Extractor]
    classifier: Callable[[], Any]


METHODS: dict[str, Method] = {
    "texture": Method(
        "textures (recommended): visibility at several scales",
        lambda: features.TextureFeatures(),
        lambda: evaluation.classifiers.kernel_lda(),
    ),
    "visibility": Method(
        "textures: the paper's degrees and patch profiles",
        lambda: features.VisibilityFeatures(),
        lambda: evaluation.classifiers.colour_protocol(),
    ),
    "visibility-global": Method(
        "textures: the degree distributions alone",
        lambda: features.VisibilityFeatures("global"),
        lambda: evaluation.classifiers.colour_protocol(),
    ),
    "visibility-local": Method(
        "textures: the patch profiles alone",
        lambda: features.VisibilityFeatures("local"),
        lambda: evaluation.classifiers.colour_protocol(),
    ),
    "visibility-hela": Method(
        "textures: the paper's protocol for cells",
        lambda: features.VisibilityFeatures(),
        lambda: evaluation.classifiers.hela_protocol(),
    ),
    "visibility-search": Method(
        "textures: searches for the numbers of components (slow)",
        lambda: features.VisibilityFeatures(),
        lambda: evaluation.ComponentSearch(),
    ),
    "lbp": Method(
        "textures: local binary patterns",
        lambda: features.LBPFeatures(),
        lambda: evaluation.classifiers.kernel_lda(),
    ),
    "glcm": Method(
        "textures: Haralick's co-occurrence measures",
        lambda: features.GLCMFeatures(),
        lambda: evaluation.classifiers.shrinkage_lda(),
    ),
    "shape": Method(
        "shapes (recommended): neighbourhoods along the outline",
        lambda: features.ShapeFeatures(),
        lambda: evaluation.classifiers.weighted_lda(),
    ),
    "dpsw": Method(
        "shapes: the paper's walks on the contour network",
        lambda: features.DPSWFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
    "cn-degree": Method(
        "shapes: the contour network's mean and greatest degrees",
        lambda: features.CNDegreeFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
    "adcn": Method(
        "shapes: the angles between the contour network's links",
        lambda: features.ADCNFeatures(),
        lambda: evaluation.classifiers.adcn_protocol(),
    ),
    "segments": Method(
        "shapes: the chords of arcs of many lengths",
        lambda: features.SegmentFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
    "fourier": Method(
        "shapes: the outline's lowest harmonics",
        lambda: features.FourierFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
    "curvature": Method(
        "shapes: the spectrum of the outline's curvature",
        lambda: features.CurvatureFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
    "zernike": Method(
        "shapes: the filled shape's Zernike moments",
        lambda: features.ZernikeFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
    "fractal": Method(
        "shapes: the multiscale fractal dimension",
        lambda: features.FractalFeatures(),
        lambda: evaluation.classifiers.linear_svm(),
    ),
}
