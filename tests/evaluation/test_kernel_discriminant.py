import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import sightwalk as sw
from sightwalk.evaluation import KernelLDA, ShrinkageLDA, kernel_discriminant, load_model


def quadrants(count, seed):
    """Two classes of two clusters each, which no line separates."""
    rng = np.random.default_rng(seed)
    corners = rng.choice([-1, 1], (count, 2))
    return corners + rng.normal(0, 0.2, (count, 2)), corners.prod(axis=1)


@parametrize_with_checks([KernelLDA()])
def test_scikit_learns_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("landmarks", [3000, 30])
def test_classes_of_several_clusters_are_told_apart(landmarks, monkeypatch):
    monkeypatch.setattr(kernel_discriminant, "_MOST_LANDMARKS", landmarks)
    table, labels = quadrants(100, 0)
    fitted = KernelLDA().fit(np.vstack([table, table]), np.tile(labels, 2))
    assert len(fitted.machine_.vectors) == min(landmarks, 200)
    assert fitted.score(*quadrants(200, 1)) == 1


def test_a_flat_kernel_is_the_linear_discriminant():
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 3
    table = rng.normal(size=(60, 5)) + labels[:, None] * rng.normal(size=5)
    # The ridge is shared among 5 features or 60 landmarks, and shrinking rescales the scores.
    linear = ShrinkageLDA(5 / 62).fit(table, labels).decision_function(table) / 62
    found = KernelLDA(2e-3, ridge=1).fit(table, labels).decision_function(table) / 117
    np.testing.assert_allclose(np.diff(found), np.diff(linear), atol=0.02 * np.ptp(linear))


def test_a_saved_texture_model_predicts_as_before(tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (12, 16, 16))
    images[::2].sort(axis=1)
    model = sw.train(images, ["a", "b"] * 6, method="texture")
    model.save(tmp_path / "model")
    before, after = (m.predict(images) for m in (model, load_model(tmp_path / "model")))
    np.testing.assert_array_equal(after.probabilities, before.probabilities)
    assert after.probabilities.argmax(axis=1).tolist() == [0, 1] * 6


@pytest.mark.parametrize("classes", [3, 30])
def test_the_exact_shortcut_equals_lda_in_the_kernels_coordinates(classes):
    points = np.random.default_rng(0).normal(size=(30, 8))
    gram, truth = np.exp(points @ points.T / 8), np.arange(30) % classes
    expected = kernel_discriminant._on_landmarks(gram.copy(), gram.copy(), truth, 0.1)
    found = kernel_discriminant._exact(gram.copy(), truth, 0.1)
    np.testing.assert_allclose(np.column_stack(found), np.column_stack(expected), atol=1e-8)
