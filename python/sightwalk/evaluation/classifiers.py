"""The methods' default classifiers, unfitted, for scikit-learn."""

from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from sightwalk import features
from sightwalk.evaluation.discriminant import ShrinkageLDA
from sightwalk.evaluation.kernel_discriminant import KernelLDA
from sightwalk.evaluation.svm import KernelSVM
from sightwalk.evaluation.weighting import RelevanceScaler


def linear_svm() -> Pipeline:
    """Standardise, then a linear one-vs-one SVM: the protocol of Ribas and Bruno."""
    return make_pipeline(StandardScaler(), KernelSVM("linear", "one-vs-one"))


def shrinkage_lda() -> Pipeline:
    """Standardise, then linear discriminant analysis with Ledoit-Wolf shrinkage."""
    return make_pipeline(StandardScaler(), ShrinkageLDA())


def weighted_lda() -> Pipeline:
    """Weight the features by their relevance, then shrinkage LDA: the classifier for shapes."""
    return make_pipeline(RelevanceScaler(), ShrinkageLDA(0.1))


def kernel_lda() -> Pipeline:
    """Weight the features by their relevance, then kernel LDA: the classifier for textures."""
    return make_pipeline(RelevanceScaler(emphasis=1.0), KernelLDA())


def adcn_protocol() -> Pipeline:
    """Choose ADCN's thresholds from the training weights, then as `linear_svm`."""
    return make_pipeline(features.ADCNThresholds(), *linear_svm())


def quadratic_svm() -> KernelSVM:
    """A quadratic one-vs-all SVM. With C = 1, a class of a few samples is lost among the rest."""
    return KernelSVM("quadratic", "one-vs-all", C=10.0)


def colour_protocol() -> Pipeline:
    """PCA to 53 components, then a quadratic one-vs-all SVM, as Iacovacci and Lacasa do."""
    return make_pipeline(features.MultiplexPCA("colour"), quadratic_svm())


def hela_protocol() -> Pipeline:
    """PCA to 67 components, then a linear one-vs-one SVM: the same paper's protocol for cells."""
    return make_pipeline(features.MultiplexPCA("hela"), KernelSVM("linear", "one-vs-one"))
