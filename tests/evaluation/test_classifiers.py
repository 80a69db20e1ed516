import numpy as np
import pytest
from sklearn.covariance import ledoit_wolf
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from sightwalk.evaluation import KernelSVM, ShrinkageLDA, svm


def blobs(classes, size, width, distance=1.0):
    generator = np.random.default_rng(0)
    labels = np.repeat(np.arange(classes), size + np.arange(classes))
    centres = distance * generator.normal(size=(classes, width))
    train, test = centres[labels] + generator.normal(size=(2, len(labels), width)) + 3
    return train, labels, test


@pytest.mark.parametrize("classes", [2, 6])
@pytest.mark.parametrize("cost", [0.1, 10])
def test_quadratic_one_vs_all_equals_scikit_learn(classes, cost, backend):
    train, labels, test = blobs(classes, 25, 8, distance=0.6)
    train[-1] = train[0]  # One sample in two classes.
    theirs = OneVsRestClassifier(SVC(kernel="poly", degree=2, gamma=4 / 8, coef0=1, C=cost))
    expected = theirs.fit(train - 3, labels).decision_function(test - 3)
    ours = KernelSVM("quadratic", "one-vs-all", C=cost).fit(train - 3, labels)
    scale = 2 if classes == 2 else 1
    np.testing.assert_allclose(
        ours.decision_function(test - 3), scale * expected, rtol=0.01, atol=0.02
    )


def test_one_vs_one_of_two_classes_equals_scikit_learn():
    train, labels, test = blobs(2, 20, 5)
    expected = SVC(kernel="linear").fit(train, labels).decision_function(test)
    found = KernelSVM().fit(train, labels).decision_function(test)
    np.testing.assert_allclose(found, 2 * expected, atol=0.02)


@pytest.mark.parametrize("most_precomputed", [0, 1000])
def test_linear_one_vs_one_follows_the_votes_of_scikit_learn(most_precomputed, monkeypatch):
    monkeypatch.setattr(svm, "_MOST_PRECOMPUTED", most_precomputed)
    train, labels, test = blobs(9, 15, 6, distance=0.5)
    theirs = SVC(kernel="linear").fit(train, labels)
    votes = theirs.decision_function(test).round()
    predicted = KernelSVM().fit(train, labels).predict(test)
    assert (votes.max(axis=1) < 8).any(), "some samples must have no class that wins every duel"
    np.testing.assert_array_equal(votes[np.arange(len(test)), predicted], votes.max(axis=1))


@pytest.mark.parametrize("width", [5, 90])
@pytest.mark.parametrize("shrinkage", ["auto", 0.3, 1.0])
def test_lda_equals_its_definition(width, shrinkage):
    train, labels, test = blobs(4, 8, width)
    train *= np.linspace(0.2, 3, width)
    means = np.array([train[labels == index].mean(axis=0) for index in range(4)])
    residuals = train - means[labels]
    amount = ledoit_wolf(residuals, assume_centered=True)[1] if shrinkage == "auto" else shrinkage
    scatter = residuals.T @ residuals / len(train)
    covariance = (1 - amount) * scatter + amount * np.trace(scatter) / width * np.eye(width)
    offsets = test[:, None] - means
    distances = np.einsum("ncf,fg,ncg->nc", offsets, np.linalg.inv(covariance), offsets)
    expected = np.log(np.bincount(labels)) - distances / 2
    scores = ShrinkageLDA(shrinkage).fit(train, labels).decision_function(test)
    np.testing.assert_allclose(scores - scores[:, :1], expected - expected[:, :1], atol=1e-7)


def test_lda_of_one_sample_a_class_picks_the_nearest():
    model = ShrinkageLDA().fit(np.eye(3), ["a", "b", "c"])
    assert model.predict([[0, 0.2, 0.9], [0.6, 0.1, 0]]).tolist() == ["c", "a"]


@pytest.mark.parametrize("multiclass", ["one-vs-one", "one-vs-all"])
def test_svm_stops_and_warns_on_unscaled_features(multiclass):
    noise = np.random.default_rng(0).normal(100, size=(80, 2))
    with pytest.warns(ConvergenceWarning, match="StandardScaler"):
        KernelSVM("quadratic", multiclass, C=100).fit(noise, np.arange(80) % 2)


def test_svm_refuses_features_that_would_overflow():
    with pytest.raises(ValueError, match="too large"):
        KernelSVM("quadratic", "one-vs-all").fit([[1e20], [0]], [0, 1])


@pytest.mark.parametrize("classifier", [KernelSVM("linear", "one-vs-all"), ShrinkageLDA()])
def test_scikit_learn_contract(classifier):
    check_estimator(classifier, on_skip=None)


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (KernelSVM("cubic"), "'cubic'"),
        (KernelSVM(multiclass="ovr"), "'ovr'"),
        (KernelSVM(C=0), "C must be positive, got 0"),
        (ShrinkageLDA(1.5), "got 1.5"),
    ],
)
def test_bad_options_are_named(classifier, message):
    with pytest.raises(ValueError, match=message):
        classifier.fit([[0], [1]], [0, 1])
