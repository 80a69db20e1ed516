import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import KNeighborsClassifier

import sightwalk as sw
from sightwalk.evaluation import METHODS, ComponentSearch, Method, ShrinkageLDA, cross_validate
from sightwalk.evaluation.examples import generated_outlines


def noisy_table():
    labels = np.repeat(np.arange(4), [10, 15, 20, 25])
    return np.random.default_rng(0).normal(size=(70, 6)) + np.eye(6)[labels], labels


@pytest.mark.parametrize("classifier", [ShrinkageLDA(), KNeighborsClassifier(3)])
def test_measures_equal_scikit_learns(classifier):
    table, labels = noisy_table()
    scores = cross_validate(table, labels, classifier, folds=3, repeats=2)
    twice, predicted = np.tile(labels, 2), scores.predicted.ravel()
    assert 0.3 < scores.accuracy < 0.9
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(twice, predicted))
    assert scores.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(twice, predicted)
    )
    np.testing.assert_array_equal(scores.confusion, metrics.confusion_matrix(twice, predicted))
    assert scores.aucs[-1] == pytest.approx(
        metrics.roc_auc_score(np.eye(4)[labels], scores.margins)
    )


def test_no_sample_is_scored_by_a_model_that_saw_it():
    class Memory(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_, self.seen_ = np.unique(y), X
            return self

        def decision_function(self, X):
            assert not np.isin(X, self.seen_).any()
            tested.extend(X.ravel())
            return np.zeros((len(X), 4))

    tested = []
    cross_validate(np.arange(70)[:, None], noisy_table()[1], Memory(), folds=4, repeats=1)
    assert sorted(tested) == list(range(70))


def test_a_class_missing_from_training_is_never_predicted():
    labels, groups = list("aabbaabbc"), [0, 0, 0, 0, 1, 1, 1, 1, 1]
    table = np.array([[0, 1, 10, 11, 0.5, 1.5, 10.5, 11.5, 50]]).T
    scores = cross_validate(table, labels, ShrinkageLDA(), groups=groups, repeats=2)
    assert scores.confusion.tolist() == [[8, 0, 0], [0, 8, 0], [0, 0, 0]]


def test_threads_change_nothing(folder):
    one, three = (
        sw.evaluate(folder, method="visibility", sampling=sw.Sampling(tiles=3), repeats=2, n_jobs=n)
        for n in (1, 3)
    )
    np.testing.assert_array_equal(one["visibility"].margins, three["visibility"].margins)
    assert one.to_dict() == three.to_dict()


def test_random_labels_on_tiled_images_score_at_chance(tmp_path, save):
    generator = np.random.default_rng(1)
    tiles, labels = [], []
    for number in range(40):
        # Each image repeats a pattern of its own, so its tiles resemble each other.
        image = np.tile(generator.integers(0, 200, (4, 4)), (12, 12))
        image = (image + generator.integers(0, 30, image.shape)).astype(np.uint8)
        save(f"{'ab'[number % 2]}/{number}.png", image)
        tiles += [tile for half in np.split(image, 2) for tile in np.split(half, 2, axis=1)]
        labels += [number % 2] * 4
    settings = {"method": "visibility", "folds": 5, "repeats": 2}
    assert sw.evaluate(tiles, labels, **settings).accuracy > 0.95, "ungrouped tiles must leak"
    grouped = sw.evaluate(tmp_path, sampling=sw.Sampling(tiles=2), **settings)
    assert 0.3 < grouped.accuracy < 0.7
    assert not grouped.within_image


def test_copies_cannot_vouch_for_each_other(tmp_path, save, texture):
    images = [texture(0) for _ in range(30)]
    for number, image in enumerate(images):
        for suffix in ("png", "bmp", "tif"):
            save(f"{'ab'[number % 2]}/{number}.{suffix}", image)
    settings = {"method": "visibility", "folds": 5, "repeats": 2}
    for result in (
        sw.evaluate(tmp_path, **settings),
        sw.evaluate(images * 3, [0, 1] * 45, **settings),
    ):
        assert result.accuracy < 0.72
        assert "30 of 90 are distinct" in str(result)


def test_one_image_a_class_is_called_within_image(tmp_path, save, texture, run):
    for kind in range(3):
        save(f"{kind}/only.png", texture(kind, 96))
    result = run("evaluate", tmp_path, "-m", "visibility", "--tiles", 3, "--repeats", 1, "--json")
    found = json.loads(result.stdout)
    assert (found["within_image"], found["samples"], found["folds"]) == (True, 27, 9)
    assert found["accuracy"] > 0.9
    assert "within-image" in result.stderr


def test_a_table_gives_classes_and_groups(folder, tmp_path):
    lines = [
        f"{name}/{n}.png,{name},{name}{n // 2}" for name in ("down", "plain") for n in range(4)
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["file,class,group", *lines]))
    sampling = sw.Sampling(labels=tmp_path / "labels.csv")
    result = sw.evaluate(folder, method="visibility", sampling=sampling, repeats=1)
    assert (result.folds, len(result.samples.rows)) == (2, 8)
    assert "want of a class: 'across/0.png'" in result.notes[0]


def test_several_methods_share_their_folds(folder, run):
    def methods(*options):
        result = run("evaluate", folder, "--tiles", 6, "--repeats", 2, "--json", *options)
        return json.loads(result.stdout)["methods"]

    together = methods("-m", "visibility-global,visibility-hela")
    assert list(together) == ["visibility-global", "visibility-hela"]
    assert together["visibility-hela"] == methods("-m", "visibility-hela")["visibility-hela"]
    assert (
        together["visibility-hela"]
        != methods("-m", "visibility-hela", "--seed", 1)["visibility-hela"]
    )


def test_an_unreadable_file_is_named_and_the_rest_are_scored(folder, run):
    (folder / "plain/broken.png").write_bytes((folder / "plain/0.png").read_bytes()[:200])
    result = run("evaluate", folder, "-m", "visibility", "--repeats", 1)
    assert result.exit_code == 1
    assert "12 samples in 3 classes; 4 folds" in result.stdout
    assert "Failed: plain/broken.png" in result.stderr


def test_options_reach_the_extractor_and_its_pca(folder):
    result = sw.evaluate(folder, method="visibility", options={"motifs": True}, repeats=1)
    assert result.samples.features[0].shape == (12, 634 + 64)
    assert result.settings["extractors"]["visibility"]["motifs"] is True


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"visibility-search"}))
def test_every_method_learns_and_its_model_reloads(name, texture, tmp_path):
    if METHODS[name].extractor().takes == "image":
        items, labels = [texture(kind % 2, 64) for kind in range(20)], [0, 1] * 10
    else:
        outlines, labels = generated_outlines(10)
        items, labels = outlines[:10] + outlines[-10:], labels[:10] + labels[-10:]
    model = sw.train(items[1:-1], labels[1:-1], method=name)
    assert model.training.accuracy > 0.85
    model.save(tmp_path / "model")
    before, after = (
        each.predict(items[::19]) for each in (model, sw.load_model(tmp_path / "model"))
    )
    np.testing.assert_array_equal(before.probabilities, after.probabilities)
    assert after.labels.tolist() == labels[::19]


def test_the_search_finds_how_many_components_are_needed():
    generator = np.random.default_rng(0)
    labels = np.arange(90) % 2
    table = np.zeros((90, 122))
    table[:, :12] = generator.normal(size=(90, 12)) * 0.5 ** np.arange(12)
    # Only the seventh widest direction tells the classes apart.
    table[:, 6] = (2 * labels - 1) * 0.5**6
    search = ComponentSearch(extractor=sw.VisibilityFeatures("global"), candidates=range(5, 10))
    assert search.fit(table, labels).n_components_["natural_degrees"] == 7
    assert search.score(table, labels) == 1


@pytest.mark.parametrize("images", ["*/[01].png", "*/*.png"])
def test_the_search_runs_as_a_method(folder, images):
    method = Method("", sw.VisibilityFeatures, lambda: ComponentSearch(candidates=[3, 5], folds=2))
    assert (
        sw.train(folder / images, method=method, sampling=sw.Sampling(tiles=2)).training.accuracy
        > 0.9
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-m", "nonesuch"], "'nonesuch'"),
        (["-m", "visibility", "--folds", 1], "folds must be at least 2, got 1"),
        (["-m", "visibility", "--report", "0.png"], "must end in .html"),
        (["-m", "visibility", "--set", "colour=1"], "'colour'"),
        (["-m", "visibility"], "put each class in a folder"),
    ],
)
def test_mistakes_get_a_short_message(folder, run, options, message):
    result = run("evaluate", folder / "plain", *options)
    assert result.exit_code != 0
    assert message in result.stderr
    assert len(result.stderr.splitlines()) <= 2


def test_arrays_need_as_many_labels(texture):
    with pytest.raises(ValueError, match="need labels"):
        sw.evaluate([texture(0)] * 4, method="visibility")
    with pytest.raises(ValueError, match=r"\(4,\), got shape \(3,\)"):
        sw.evaluate([texture(0)] * 4, [0, 1, 1], method="visibility")


def test_demo(run):
    lines = [line.split() for line in run("demo").stdout.splitlines()]
    accuracies = {
        line[0]: float(line[1].rstrip("%")) for line in lines if line and line[0] in METHODS
    }
    assert list(accuracies) == ["texture", "visibility", "shape", "dpsw"]
    assert min(accuracies.values()) > 85
