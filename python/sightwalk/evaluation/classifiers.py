"""The methods' default classifiers, as unfitted scikit-learn pipelines."""

from typing import Literal

from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from sightwalk import features
from sightwalk.evaluation.discriminant import ShrinkageLDA
from sightwalk.evaluation.svm import KernelSVM
from sightwalk.evaluation.weighting import RelevanceScaler

FeatureSet = Literal["both", "global", "local"]


def linear_svm() -> Pipeline:
    """Standardise, then a linear one-vs-one SVM: the protocol of Ribas and Bruno."""
    return make_pipeline(StandardScaler(), KernelSVM("linear", "one-vs-one"))


def shrinkage_lda() -> Pipeline:
    """Standardise, then linear discriminant analysis with Ledoit-Wolf shrinkage."""
    return make_pipeline(StandardScaler(), ShrinkageLDA())


def weighted_lda() -> Pipeline:
    """Weight the features by their relevance, then shrinkage LDA: the classifier for shapes."""
    return make_pipeline(RelevanceScaler(), ShrinkageLDA(0.2))


def adcn_protocol() -> Pipeline:
    """Choose ADCN's thresholds from the training weights, then as `linear_svm`."""
    return make_pipeline(features.ADCNThresholds(), *linear_svm())


def colour_protocol(feature_set: FeatureSet = "both") -> Pipeline:
    """PCA to 53 components, then a quadratic one-vs-all SVM, as Iacovacci and Lacasa do.

    It takes the table of ``VisibilityFeatures(feature_set)``; the global set has 20 of the
    components and the local set 33.
    """
    pca = features.MultiplexPCA("colour", extractor=features.VisibilityFeatures(feature_set))
    return make_pipeline(pca, KernelSVM("quadratic", "one-vs-all"))


def hela_protocol(feature_set: FeatureSet = "both") -> Pipeline:
    """PCA to 67 components, then a linear one-vs-one SVM, as Iacovacci and Lacasa do for cells.

    It takes the table of ``VisibilityFeatures(feature_set)``.
    """
    pca = features.MultiplexPCA("hela", extractor=features.VisibilityFeatures(feature_set))
    return make_pipeline(pca, KernelSVM("linear", "one-vs-one"))
