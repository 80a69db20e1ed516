import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from skimage.draw import ellipse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from sightwalk import DPSWFeatures, contour


def silhouette(rows, columns):
    image = np.zeros((80, 80), np.uint8)
    image[ellipse(40, 40, rows, columns)] = 255
    return image


def test_points_images_and_paths_give_the_signature(tmp_path):
    image = silhouette(30, 12)
    Image.fromarray(image).save(tmp_path / "shape.png")
    points = contour.outline(image)
    rows = DPSWFeatures().transform([points, points[:, None], image, tmp_path / "shape.png"])
    assert_array_equal(rows, [contour.dpsw_signature(points).ravel()] * 4)


def test_columns_are_named_for_their_entries():
    points = contour.outline(silhouette(30, 12))
    features = DPSWFeatures([0.2, 0.5], max_memory=3, n_bins=2).set_output(transform="pandas")
    table = pickle.loads(pickle.dumps(clone(features))).fit_transform([points])
    assert table.shape == (1, 4 * 2 * 4 * 2)
    assert table.columns.is_unique
    transients, periods = contour.walks(points, 0.5, 1, "weight", "max")
    expected = np.mean(transients + periods == 3)
    assert table["memory1_t0.5_weight_max_length3"].item() == expected > 0


def test_grid_search_tells_round_from_long():
    images = [silhouette(size, size * aspect) for aspect in (0.9, 0.3) for size in range(28, 36)]
    outlines = [contour.outline(image) for image in images]
    pipeline = make_pipeline(DPSWFeatures(), StandardScaler(), SVC(kernel="linear"))
    search = GridSearchCV(pipeline, {"dpswfeatures__max_memory": [0, 2]}, cv=2)
    assert search.fit(outlines, [0] * 8 + [1] * 8).best_score_ == 1


def test_errors_name_the_item():
    with pytest.raises(ValueError, match=r"^item 1: .* 2 distinct points"):
        DPSWFeatures().transform([np.eye(2), np.ones((4, 2))])
