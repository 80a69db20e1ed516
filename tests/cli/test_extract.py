import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal
from PIL import Image

import sightwalk as sw
from sightwalk.cli import main

NOISE = np.random.default_rng(0).integers(0, 256, (24, 24), dtype=np.uint8)
DISC = np.hypot(*np.ogrid[-20:20, -30:30]) < 15


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, image in {"in/noise.png": NOISE, "in/flat.png": NOISE * 0, "disc.png": DISC}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(image).save(name)


def run(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def test_extract_equals_the_transformer(tmp_path):
    result = run("extract in --method visibility -o out/t.csv")
    assert (result.exit_code, result.stdout) == (0, "")
    features, names = sw.VisibilityFeatures().extract([NOISE * 0, NOISE])
    table = sw.read_table("out/t.csv")
    assert list(table.columns) == ["file", *names]
    assert_array_equal(table[names], features)
    assert json.loads((tmp_path / "out/t.csv.json").read_text())["version"] == sw.__version__


def test_set_reaches_the_transformer():
    run("extract disc.png -m dpsw -o t.parquet --set thresholds=0.1,0.5 --set n-bins=3")
    expected = sw.DPSWFeatures(thresholds=[0.1, 0.5], n_bins=3).transform([DISC])
    assert_array_equal(sw.read_table("t.parquet").drop(columns="file"), expected)


def test_a_failure_is_named_and_sets_the_status(tmp_path):
    (tmp_path / "in/cut.png").write_bytes((tmp_path / "in/noise.png").read_bytes()[:300])
    result = run("extract in -m visibility -o t.csv --tiles 2")
    assert result.exit_code == 1
    wrote, failed = result.stderr.splitlines()
    assert wrote.startswith("Wrote 8 rows")
    assert failed.startswith("Failed: cut.png: the file is truncated")
    assert len(sw.read_table("t.csv")) == 8


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("extract nowhere -m dpsw -o t.csv", "nowhere: No such file or folder"),
        ("extract in -m dpsv -o t.csv", "'dpsv' is not one of"),
        ("extract in -o t.csv", "Missing option"),
        ("extract in -m dpsw -o t.xlsx", "must end in .csv or .parquet"),
        ("extract in -m dpsw -o disc.png/t.csv", "disc.png"),
        ("extract in -m dpsw -o t.csv --tiles 2", "needs the whole outline"),
        ("extract in -m dpsw -o t.csv --set bins=2", "'n_bins'"),
        ("extract in -m dpsw -o t.csv --set n_bins=0", "n_bins must be at least 1, got 0"),
        ("extract in -m dpsw -o t.csv --set n_bins", "NAME=VALUE"),
        ("extract in -m dpsw -o t.csv --jobs 0", "n_jobs must be positive"),
        ("extract in -m visibility -o t.csv --tiles 9", "too small for 9 x 9 tiles"),
        ("outlines in -o sheet.pdf", "must end in .png"),
        ("outlines disc.png -o disc.png", "also an input"),
        ("extrakt", "No such command"),
        ("--verbose", "No such option"),
    ],
)
def test_an_error_is_a_line_or_two(line, cause):
    result = run(line)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2


def test_the_contact_sheet_draws_the_outline_on_the_rim():
    assert run("outlines disc.png -o sheet.png").exit_code == 0
    drawn = np.argwhere((sw.read_image("sheet.png") == (255, 64, 0)).all(axis=2))
    radii = np.hypot(*(drawn - drawn.mean(axis=0)).T) / (224 / 60)
    assert 13 < radii.min() < radii.max() < 15.5


def test_contact_sheets_go_on_and_name_what_has_no_outline(tmp_path, monkeypatch):
    monkeypatch.setattr("sightwalk.batch.sheet._CELLS_A_SHEET", 2)
    (tmp_path / "a.csv").write_text("x,y\n0,0\n1,0\n0,1\n")
    result = run("outlines in/flat.png disc.png a.csv -o sheet.png")
    assert (result.exit_code, "Failed: in/flat.png: " in result.stderr) == (1, True)
    assert sorted(path.name for path in tmp_path.glob("sheet*")) == ["sheet-2.png", "sheet.png"]


def test_help_loads_no_heavy_library():
    script = """import sys, sightwalk.cli
sightwalk.cli.main(["--help"], standalone_mode=False)
sys.exit(" ".join({"matplotlib", "numpy", "pandas", "PIL", "scipy"} & set(sys.modules)) or 0)"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stderr, "extract" in result.stdout) == ("", True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and named pipes")
def test_ctrl_c_does_not_wait_for_the_threads(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    # The thread that opens this file waits for ever.
    os.mkfifo("z.png")
    command = [sys.executable, "-m", "sightwalk", "extract", "disc.png", "z.png", "-m", "dpsw"]
    with subprocess.Popen(
        [*command, "-o", "t.csv", "-j", "2"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not list(tmp_path.glob(".t.csv.partial/*")):
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            _, message = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, message[:8]) == (130, b"Stopped.")
    assert (tmp_path / "t.csv").read_text() == "old"
