import csv
import errno
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sightwalk as sw
from sightwalk.io import results

TEXTS = ["=1+1", "+1", "-2", "@SUM(A1)", "'=1", "'tis", "007", "NA", 'a,"b"\nc', "<b>é</b>"]
KEYS = {"file": str, "object": int}
SAVED = Path(__file__).parent / "saved"


def write(path, values):
    rows = [(text, number) for number, text in enumerate(TEXTS)]
    blocks = [(rows[:3], values[:3]), (rows[3:], values[3:])]
    sw.io.write_table(path, KEYS, ["a", "b"], blocks, {"steps": np.arange(2)}, threads=2)


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_every_name_and_number_comes_back(tmp_path, monkeypatch, name):
    monkeypatch.setattr(results, "_CSV_BLOCK_VALUES", 8)
    monkeypatch.setattr(results, "_ROWS_A_GROUP", 4)
    values = np.random.default_rng(0).normal(size=(10, 2)) ** 21
    write(tmp_path / name, values)
    table = sw.read_table(tmp_path / name)
    assert list(table.columns) == ["file", "object", "a", "b"]
    assert table["file"].tolist() == TEXTS
    assert table["object"].tolist() == list(range(10))
    assert_array_equal(table[["a", "b"]], values)
    assert table.attrs.items() >= {"format": 1, "version": sw.__version__, "steps": [0, 1]}.items()


def test_a_spreadsheet_runs_no_name_as_a_formula(tmp_path):
    write(tmp_path / "t.csv", np.full((10, 2), -0.5))
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    assert rows[0] == ["'=1+1", "0", "-0.5", "-0.5"]
    assert not any(row[0].startswith(tuple("=+-@")) for row in rows)


@pytest.mark.parametrize("name", ["format-1.csv", "format-1.parquet"])
def test_saved_tables_stay_readable(name):
    table = sw.read_table(SAVED / name)
    assert table[["file", "object"]].to_numpy().tolist() == [["=a.png", 5], ["é/b.png", 485]]
    assert table[["c0_mean", "c0_share"]].to_numpy().tolist() == [[12.5, 1 / 3], [0, 1e-9]]
    assert table.attrs["format"] == 1


def test_a_newer_format_is_refused(tmp_path):
    write(tmp_path / "t.csv", np.zeros((10, 2)))
    (tmp_path / "t.csv.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(ValueError, match="has format 2"):
        sw.read_table(tmp_path / "t.csv")


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(errno.ENOSPC, "full")])
def test_a_failed_write_leaves_the_old_table(tmp_path, name, stop):
    write(tmp_path / name, np.zeros((10, 2)))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def blocks():
        yield [("new", 1)], np.ones((1, 2))
        raise stop

    with pytest.raises(type(stop)):
        sw.io.write_table(tmp_path / name, KEYS, ["a", "b"], blocks(), {})
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
