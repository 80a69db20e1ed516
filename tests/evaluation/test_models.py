import csv
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler

import sightwalk as sw
from sightwalk.evaluation import KernelSVM, ShrinkageLDA
from sightwalk.evaluation.scorer import as_scorer
from sightwalk.evaluation.scoring_classifier import class_scores

SAVED = Path(__file__).with_name("saved")


@pytest.fixture
def model(folder, tmp_path):
    sw.train(folder, method="visibility", sampling=sw.Sampling(tiles=2)).save(tmp_path / "model")
    return tmp_path / "model"


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("name", ["texture", "visibility", "shape", "dpsw"])
def test_models_saved_by_the_first_release_give_the_same_answers(name):
    model = sw.load_model(SAVED / f"{name}.model")
    answers = model.predict(SAVED / model.extractor.takes)
    expected = json.loads((SAVED / f"{name}.json").read_text())
    assert answers.labels.tolist() == [Path(row.file).stem for row in answers.rows]
    np.testing.assert_allclose(answers.probabilities, expected, atol=1e-3)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "steps",
    [
        [StandardScaler(), KernelSVM()],
        [StandardScaler(), PCA(5, whiten=True), KernelSVM("quadratic", "one-vs-all")],
        [MinMaxScaler(), RidgeClassifier()],
        [KernelSVM()],
        [ShrinkageLDA()],
    ],
)
def test_plain_arrays_score_as_the_pipeline_does(steps, classes):
    known, new = np.random.default_rng(0).normal(5, np.geomspace(1e-3, 10, 300), (2, 40, 300))
    fitted = make_pipeline(*steps).fit(known, np.arange(40) % classes)
    found = as_scorer(fitted, known).scores(new)
    np.testing.assert_allclose(np.diff(found), np.diff(class_scores(fitted, new)), atol=1e-7)


@pytest.mark.parametrize("steps", [[Normalizer(), ShrinkageLDA()], [KNeighborsClassifier()]])
def test_a_curved_pipeline_is_refused(steps):
    known = np.random.default_rng(0).normal(size=(40, 5))
    with pytest.raises(TypeError, match="can hold linear steps"):
        as_scorer(make_pipeline(*steps).fit(known, np.arange(40) % 3), known)


@pytest.mark.parametrize("method", ["visibility", "visibility-hela"])
def test_confidence_is_the_share_of_right_answers(method, texture):
    images = np.array([texture(kind % 3, 6) for kind in range(900)])
    labels = np.arange(900) % 3
    answers = sw.train(images[:300], labels[:300], method=method).predict(images[300:])
    right, sure = answers.labels == labels[300:], answers.confidences > 0.8
    assert 0.5 < right.mean() < 0.97
    for part in (sure, ~sure):
        assert answers.confidences[part].mean() == pytest.approx(right[part].mean(), abs=0.1)


def test_meaningless_labels_give_low_confidence(texture):
    images = [texture(0) for _ in range(100)]
    model = sw.train(images[:80], np.arange(80) % 4, method="visibility")
    assert model.predict(images[80:]).confidences.mean() < 0.4


def test_train_and_predict_commands(folder, tmp_path, texture, save, run):
    model, output = tmp_path / "m.model", tmp_path / "out.csv"
    (folder / "down").rename(folder / "=1+1")
    assert run("train", folder, "-m", "visibility", "--tiles", 2, "-o", model).exit_code == 0
    save("new/a.png", texture(2, 48))
    save("new/b.png", np.dstack([texture(1, 48)] * 3))
    (tmp_path / "new/c.png").write_bytes(b"not a picture")

    result = run("predict", model, tmp_path / "new", "-o", output)
    assert result.exit_code == 1
    assert "Failed: c.png" in result.stderr
    assert list(table(output)[0]) == ["file", "class", "confidence"]
    assert [row["class"] for row in table(output)] == ["across", "'=1+1"]
    assert all(0.5 < float(row["confidence"]) <= 1 for row in table(output))

    run("predict", model, tmp_path / "new/a.png", "-o", output, "--per-tile")
    assert [row["tile"] for row in table(output)] == ["r1c1", "r1c2", "r2c1", "r2c2"]
    run("predict", model, tmp_path / "new/a.png", "-o", output, "--per-tile", "--tile-size", 40)
    assert [row["tile"] for row in table(output)] == ["r1c1"]


def test_a_model_of_masked_objects_asks_for_masks(folder, tmp_path, save):
    labels = np.zeros((48, 48), np.uint16)
    labels[:22], labels[26:] = 2, 485
    sampling = sw.Sampling(masks=save("mask.png", labels))
    sw.train(folder, method="visibility", sampling=sampling).save(tmp_path / "model")
    model = sw.load_model(tmp_path / "model")
    assert [row.object for row in model.predict(folder / "down/0.png", sampling).rows] == [2, 485]
    with pytest.raises(ValueError, match="--masks"):
        model.predict(folder)


def test_answers_line_up_with_a_list_of_files(model, folder):
    classes = ["plain", "across", "down"]
    answers = sw.load_model(model).predict([folder / name / "0.png" for name in classes])
    assert answers.labels.tolist() == classes


def test_a_model_of_colour_arrays_reads_a_grey_file(texture, folder):
    images = [np.dstack([texture(kind % 2, 48)] * 3) for kind in range(12)]
    model = sw.train(images, ["plain", "down"] * 6, method="visibility")
    assert model.predict(folder / "down/0.png").labels.tolist() == ["down"]


def test_other_channels_are_refused(model, texture):
    with pytest.raises(ValueError, match="number of channels"):
        sw.load_model(model).predict([np.dstack([texture(0), texture(1)])])


def test_the_model_does_not_depend_on_threads(folder, model, tmp_path):
    again = sw.train(folder, method="visibility", sampling=sw.Sampling(tiles=2), n_jobs=1)
    again.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_a_failed_save_keeps_the_old_model(model, monkeypatch):
    def full_disk(*arguments, **keywords):
        raise OSError(28, "No space left on device")

    before, loaded = model.read_bytes(), sw.load_model(model)
    monkeypatch.setattr(np.lib.format, "write_array", full_disk)
    with pytest.raises(OSError, match="No space"):
        loaded.save(model)
    assert model.read_bytes() == before


def test_train_does_not_write_over_a_picture(folder, run):
    result = run("train", folder, "-m", "visibility", "-o", folder / "down/0.png")
    assert "is also an input" in result.stderr
    assert sw.read_image(folder / "down/0.png").shape == (48, 48)


def edited(model, header=None, slopes=None):
    copy = model.with_name("edited")
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            with new.open(name, "w") as member:
                if name == "model.json":
                    member.write(json.dumps(json.loads(old.read(name)) | (header or {})).encode())
                elif name == "slopes.npy" and slopes is not None:
                    np.save(member, slopes)
                else:
                    member.write(old.read(name))
    return copy


def test_files_that_are_not_sound_models_are_refused(model, folder):
    for change, message in [
        ({"header": {"format": 2}}, "format 2.*upgrade"),
        ({"header": {"extractor": "MultiplexPCA"}}, "no extractor 'MultiplexPCA'"),
        ({"header": {"classes": ["a"]}}, "do not fit"),
        ({"slopes": np.array([{}])}, "allow_pickle"),
        ({"slopes": np.array([np.nan])}, "not all finite"),
    ]:
        with pytest.raises(ValueError, match=message):
            sw.load_model(edited(model, **change))
    model.write_bytes(model.read_bytes()[:5000])
    for path in (model, folder / "down/0.png"):
        with pytest.raises(ValueError, match="not a whole sightwalk model"):
            sw.load_model(path)
