import csv
import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("name", "table", "classes"),
    [("otoliths", "stocks.csv", ["south", "north"]), ("microscopy", "calls.csv", ["treated"] * 4)],
)
def test_a_tutorial_runs_from_top_to_bottom(name, table, classes, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    page, names = (DOCS / f"tutorial-{name}.md").read_text("utf-8"), {}
    for kind, block in re.findall(r"```(python|console)\n(.*?)```", page, re.DOTALL):
        if kind == "python":
            exec(block, names)
        for command in re.findall(r"^\$ sightwalk (.*)", block, re.MULTILINE):
            result = run(*command.split())
            assert result.exit_code == 0, result.output
    assert [row["class"] for row in csv.DictReader(Path(table).read_text().splitlines())] == classes
