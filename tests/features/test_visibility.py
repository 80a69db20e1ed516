import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import sightwalk as sw

IMAGES = np.random.default_rng(0).integers(0, 256, (40, 14, 15, 3), dtype=np.uint8)
IMAGES[::2].sort(axis=1)


def test_each_name_stands_over_its_value():
    extractor = sw.VisibilityFeatures(motifs=True, multiplex=True).set_output(transform="pandas")
    row, image = extractor.transform(IMAGES[:2]).iloc[1], IMAGES[1]
    for criterion in ("natural", "horizontal"):
        for channel in range(3):
            for kind, function in {
                "degree": sw.visibility.degree_distribution,
                "patch": sw.visibility.patch_profile,
                "motif": sw.visibility.motif_profile,
            }.items():
                found = row.filter(like=f"c{channel}_{criterion}_{kind}_")
                np.testing.assert_array_equal(
                    found, function(image[..., channel], criterion).ravel()
                )
        for name, value in sw.visibility.multiplex_measures(image, criterion).items():
            assert row[f"{criterion}_{name}"] == value


@pytest.mark.parametrize(
    ("options", "width"),
    [
        ({}, 81 + 41 + 512),
        ({"features": "global"}, 81 + 41),
        ({"features": "local", "criterion": "natural"}, 256),
        ({"features": "global", "max_degree": 9}, 20),
    ],
)
def test_feature_sets(options, width):
    assert sw.VisibilityFeatures(**options).transform(IMAGES[:2, ..., 0]).shape == (2, width)


def test_bad_options_are_named():
    with pytest.raises(ValueError, match=r"features must be .* got 'all'"):
        sw.VisibilityFeatures("all").transform(IMAGES)
    with pytest.raises(ValueError, match="at least 2 channels, got 1"):
        sw.VisibilityFeatures(multiplex=True).transform(IMAGES[..., 0])


@pytest.mark.parametrize("count", [40, 10], ids=["tall", "wide"])
def test_components_are_each_blocks_standardised_pca(count):
    extractor = sw.VisibilityFeatures("global", max_degree=12)
    table, names = extractor.extract(IMAGES[:count])
    found = sw.MultiplexPCA([3, 2], extractor=extractor).fit_transform(table)
    expected = [
        scale(PCA(size, svd_solver="full").fit_transform(table[:, [block in n for n in names]]))
        for block, size in [("natural", 3), ("horizontal", 2)]
    ]
    np.testing.assert_allclose(found, np.hstack(expected), atol=1e-7)


@pytest.mark.parametrize(
    ("preset", "options", "width"),
    [
        ("colour", {}, 53),
        ("hela", {}, 67),
        ("colour", {"features": "global"}, 20),
        ("colour", {"features": "local", "motifs": True, "multiplex": True}, 33 + 3 * 8),
    ],
)
def test_presets_take_images_or_their_table(preset, options, width):
    extractor = sw.VisibilityFeatures(**options)
    pca = sw.MultiplexPCA(preset, extractor=extractor).set_output(transform="pandas")
    found = pca.fit_transform(list(IMAGES))
    assert found.shape == (40, width)
    assert found.columns.is_unique
    chained = make_pipeline(extractor, clone(pca)).set_output(transform="pandas").fit(IMAGES)
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(chained)).transform(IMAGES), found, atol=1e-8
    )


def test_few_samples_give_fewer_components_and_no_blown_up_rounding():
    pca = sw.MultiplexPCA().fit(IMAGES[[0, 1, 2, 2]])
    assert pca.get_feature_names_out()[:3].tolist() == [
        "natural_degrees_pc1",
        "natural_degrees_pc2",
        "horizontal_degrees_pc1",
    ]
    assert np.abs(pca.transform(IMAGES)).max() < 100


def test_grid_search_over_the_components():
    pipeline = make_pipeline(sw.MultiplexPCA(), SVC())
    search = GridSearchCV(pipeline, {"multiplexpca__n_components": [1, 2]}, cv=2)
    assert search.fit(IMAGES, [0, 1] * 20).best_score_ == 1


def test_pca_mistakes_are_named():
    with pytest.raises(NotFittedError):
        sw.MultiplexPCA().transform(IMAGES)
    with pytest.raises(ValueError, match="at least 2 samples, got 1"):
        sw.MultiplexPCA().fit(IMAGES[:1])
    with pytest.raises(ValueError, match="samples that differ"):
        sw.MultiplexPCA().fit(IMAGES[[0, 0]])
    with pytest.raises(ValueError, match=r"a number for each .* got \[1, 2\]"):
        sw.MultiplexPCA([1, 2]).fit(IMAGES)
    with pytest.raises(ValueError, match=r"366 columns.*extractor="):
        sw.MultiplexPCA().fit(sw.VisibilityFeatures("global").transform(IMAGES))
    with pytest.raises(ValueError, match=r"634 features.* 1902"):
        sw.MultiplexPCA().fit(IMAGES).transform(IMAGES[..., 0])
