import os
import sys

import numpy as np
import pytest
import tifffile

import sightwalk as sw
from sightwalk.batch import Sampling, collect


def files_and_classes(inputs, extractor, **sampling):
    return [
        (row.file, row.label) for row in collect(inputs, [extractor], Sampling(**sampling)).rows
    ]


def test_a_folder_in_natural_order_without_hidden_files(tmp_path, save, sums):
    wanted = ["Chêne vert/IMG 2.PNG", "Chêne vert/img 10.Tiff", "elm [1]/deep/a.bmp"]
    for name in [*wanted, "elm [1]/._a.png", ".git/a.png", "__MACOSX/a.png"]:
        save(name)
    for name in ("Thumbs.db", ".DS_Store", "notes.txt", "photo.HEIC"):
        (tmp_path / name).write_text("x")
    dataset = collect(tmp_path, [sums])
    assert [row.file for row in dataset.rows] == wanted
    assert [row.label for row in dataset.rows] == ["Chêne vert", "Chêne vert", "elm [1]"]
    assert (dataset.failures, dataset.skipped) == ([], {".txt": 1, ".heic": 1})
    assert files_and_classes(tmp_path / "elm [1]", sums) == [("deep/a.bmp", "deep")]


def test_files_globs_and_folders_agree(tmp_path, save, sums, monkeypatch):
    paths = [save("data/oak/a.png"), save("data/elm/a.png")]
    monkeypatch.chdir(tmp_path)
    for inputs in (
        "data",
        paths,
        "data/*/*.png",
        "data/**",
        ["data/oak", "data/elm"],
        ["data", *paths],
    ):
        assert files_and_classes(inputs, sums) == [("elm/a.png", "elm"), ("oak/a.png", "oak")]
    assert files_and_classes(paths[0], sums) == [("a.png", None)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, and names that are not UTF-8")
def test_odd_entries(tmp_path, save, sums):
    save(os.fsdecode(b"oak/\xe9.png"))
    (tmp_path / "oak/loop").symlink_to(tmp_path)
    (tmp_path / "gone.png").symlink_to("nowhere")
    summary = sw.extract(tmp_path, sums, tmp_path / "t.parquet")
    assert sw.read_table(tmp_path / "t.parquet")["file"].tolist() == ["oak/\\xe9.png"]
    assert list(map(str, summary.failures)) == ["gone.png: No such file or directory"]


def test_nothing_to_read(tmp_path, sums):
    with pytest.raises(FileNotFoundError):
        collect(tmp_path / "missing", [sums])
    (tmp_path / "a.czi").touch()
    with pytest.raises(ValueError, match=r"found no file .* only \.czi"):
        collect(tmp_path, [sums])


def test_a_labels_table_replaces_the_folders(tmp_path, save, sums):
    for name in "abc":
        save(f"day1/{name}.png")
    (table := tmp_path / "labels.csv").write_text("file,class,group\na,oak,1\nb.png,=elm,2\n")
    summary = sw.extract(tmp_path, sums, tmp_path / "t.csv", Sampling(labels=table))
    assert summary.n_unlisted == 1
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        "file,class,group,pixels,sum0",
        "day1/a.png,oak,1,48,48",
        "day1/b.png,'=elm,2,48,48",
        "day1/c.png,,,48,48",
    ]


def test_grey_saved_partly_as_rgb_is_grey(tmp_path, save, sums):
    save("a.png", (3, 3, 3))
    save("b.png", 3)
    dataset = collect(tmp_path, [sums])
    assert dataset.features[0].tolist() == [[48, 144], [48, 144]]
    assert dataset.rows[0].digest == dataset.rows[1].digest


@pytest.mark.parametrize("name", ["0.png", "z.png"])
def test_one_colour_picture_makes_the_batch_colour(tmp_path, save, sums, name):
    for grey in "abc":
        save(f"{grey}.png", 1)
    save(name, (1, 2, 3))
    expected = {f"{grey}.png": [48] * 4 for grey in "abc"} | {name: [48, 48, 96, 144]}
    dataset = collect(tmp_path, [sums])
    assert {
        r.file: f.tolist() for r, f in zip(dataset.rows, dataset.features[0], strict=True)
    } == expected
    sw.extract(tmp_path, sums, tmp_path / "t.csv")
    assert sw.read_table(tmp_path / "t.csv").set_index("file").T.to_dict("list") == expected


def test_other_channel_counts_are_named(tmp_path, save, sums):
    save("a.png", 1)
    save("b.png", (1, 2, 3))
    tifffile.imwrite(tmp_path / "c.tif", np.ones((6, 8, 5)), planarconfig="contig")
    assert list(map(str, collect(tmp_path, [sums], channels=1).failures)) == [
        "b.png: it has 3 channel(s), where the other images have 1",
        "c.tif: it has 5 channel(s), where the other images have 1",
    ]


def test_equal_pictures_share_a_digest_and_tiles_a_source(tmp_path, save, sums):
    save("a.png", 1)
    save("b.tif", 1)
    save("c.png", 2)
    rows = collect(tmp_path, [sums], Sampling(tiles=2)).rows
    assert [row.source for row in rows] == ["a.png"] * 4 + ["b.tif"] * 4 + ["c.png"] * 4
    assert [row.digest == rows[0].digest for row in rows] == [True] * 8 + [False] * 4


def test_outline_files_beside_pictures_and_other_tables(tmp_path, save):
    save("disc.png", np.hypot(*np.ogrid[-9:9, -9:9]) < 7)
    square = [(0, 0), (0, 9), (9, 9), (9, 0)]
    turned = [*square[::-1][1:], square[-1], square[-2]]
    lines = [f"{name},{x},{y}" for name, path in [("a", square), ("b", turned)] for x, y in path]
    (tmp_path / "squares.csv").write_text("\n".join(["id,x,y", *lines]))
    (tmp_path / "weights.csv").write_text("id,grams\na,1\n")
    (tmp_path / "README.txt").write_text("notes")
    dataset = collect(tmp_path, [sw.DPSWFeatures()])
    assert [row.source for row in dataset.rows] == ["disc.png", "squares.csv/a", "squares.csv/b"]
    assert (dataset.failures, dataset.skipped) == ([], {".csv": 1, ".txt": 1})
    filled = sw.DPSWFeatures().transform([sw.contour.fill_polygon(square)])[0]
    assert (dataset.features[0][1:] == filled).all()
    with pytest.raises(ValueError, match=r"weights\.csv: .*needs columns id, x, y"):
        collect(tmp_path / "weights.csv", [sw.DPSWFeatures()])
