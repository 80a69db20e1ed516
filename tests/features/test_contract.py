"""scikit-learn's contract, for every extractor in the package."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

from sightwalk import features
from sightwalk.features import Extractor

EXPORTED = [getattr(features, name) for name in features.__all__]
EXTRACTORS = [
    kind
    for kind in EXPORTED
    if isinstance(kind, type) and issubclass(kind, Extractor) and kind is not Extractor
]
LABELS = [0, 1] * 2

pytestmark = pytest.mark.parametrize("kind", EXTRACTORS, ids=lambda kind: kind.__name__)


def samples(kind):
    """Two classes of RGB noise, or of silhouettes, in mixed sizes."""
    rng = np.random.default_rng(0)
    pictures = []
    for size, label in enumerate(LABELS, 24):
        if kind.takes == "image":
            picture = rng.integers(0, 256, (size, 30, 3), dtype=np.uint8)
            pictures.append(np.sort(picture, axis=1) if label else picture)
        else:
            rows, cols = np.indices((size + 8, 34)) - 16
            pictures.append((np.hypot(rows * (1 + 2 * label), cols) < size / 2) * np.uint8(255))
    for picture in pictures:
        picture.flags.writeable = False
    return pictures


def test_constructors_only_store(kind):
    estimator_checks.check_no_attributes_set_in_init(kind.__name__, kind())
    estimator_checks.check_parameters_default_constructible(kind.__name__, kind())
    estimator_checks.check_set_params(kind.__name__, kind())
    assert kind().n_jobs == -1


def test_no_fit_is_needed(kind):
    X, extractor = samples(kind), kind()
    check_is_fitted(extractor)
    assert len(extractor.get_feature_names_out()) > 0
    table = extractor.transform(X)
    names = extractor.get_feature_names_out()
    assert table.shape == (len(X), len(set(names)))
    assert table.dtype == np.float64
    assert np.isfinite(table).all()
    np.testing.assert_array_equal(kind().fit(X).transform(X), table)
    np.testing.assert_array_equal(kind().fit_transform(X, LABELS), table)
    np.testing.assert_array_equal(kind().fit(X).get_feature_names_out(), names)


def test_extract_changes_nothing_and_is_safe_in_threads(kind):
    X, extractor = samples(kind), kind()
    before = dict(vars(extractor))
    table, names = extractor.extract(X)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda item: extractor.extract([item]), X))
    np.testing.assert_allclose(np.vstack([row for row, _ in alone]), table, atol=1e-12)
    assert all(found == names for _, found in alone)
    assert vars(extractor) == before


def test_copies_and_thread_counts_agree(kind):
    X = samples(kind)
    extractor = kind(n_jobs=1).fit(X)
    for copy in (clone(extractor), pickle.loads(pickle.dumps(extractor)), kind(n_jobs=2)):
        np.testing.assert_array_equal(copy.transform(X), extractor.transform(X))


def test_paths_stacks_and_pandas_columns_give_the_same_rows(kind, tmp_path):
    X = [picture[:24, :30] for picture in samples(kind)]
    paths = [tmp_path / f"{index}.png" for index in range(len(X))]
    for picture, path in zip(X, paths, strict=True):
        Image.fromarray(picture).save(path)
    strings = list(map(str, paths))
    expected = kind().transform(X)
    for batch in (np.stack(X), paths, np.array(strings), pd.DataFrame({"file": strings}), iter(X)):
        np.testing.assert_array_equal(kind().transform(batch), expected)
    np.testing.assert_array_equal(kind().transform([X[0], *paths[1:]]), expected)


def test_pandas_output_needs_no_fit(kind):
    X = pd.Series(samples(kind), index=list("wxyz"))
    table, names = kind().extract(X)
    expected = pd.DataFrame(table, index=X.index, columns=names)
    for method in ("transform", "fit_transform"):
        found = getattr(kind().set_output(transform="pandas"), method)(X)
        pd.testing.assert_frame_equal(found, expected, check_column_type=False)


def test_grid_search_over_a_pipeline(kind):
    steps = [("extract", kind()), ("scale", StandardScaler()), ("classify", RidgeClassifier())]
    search = GridSearchCV(Pipeline(steps), {"extract__n_jobs": [1, 2]}, cv=2, error_score="raise")
    assert search.fit(samples(kind), LABELS).predict(samples(kind)).tolist() == LABELS
    assert len(search.best_estimator_[:-1].get_feature_names_out()) > 0


def test_bad_batches_are_named(kind, tmp_path):
    good = samples(kind)[0]
    with pytest.raises(ValueError, match=r"item 1: .*\(5,\)"):
        kind().transform([good, np.arange(5)])
    (tmp_path / "broken.png").write_text("no picture")
    with pytest.raises(ValueError, match=r"item 2: .*broken\.png"):
        kind().transform([good, good, tmp_path / "broken.png"])
    with pytest.raises(ValueError, match="at least one item"):
        kind().transform([])
    with pytest.raises(TypeError, match=r"pass \[X\]"):
        kind().transform("one.png")
    with pytest.raises(ValueError, match="n_jobs"):
        kind(n_jobs=0).transform([good])
