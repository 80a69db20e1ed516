"""What an installation holds, what it loads, and what it says when an extra is missing."""

import importlib
import re
import subprocess
import sys
import tomllib
from importlib import resources
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import sightwalk
from sightwalk.cli import main

ROOT = Path(__file__).parents[1]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
    "optional-dependencies"
]


@pytest.fixture
def without(monkeypatch):
    """Hide an extra's library, and return the command that installs it."""

    def hide(extra):
        (requirement,) = EXTRAS[extra]
        library = requirement.partition(">")[0]
        monkeypatch.setitem(sys.modules, library, None)
        monkeypatch.delitem(sys.modules, f"sightwalk.{extra}", raising=False)
        return f"pip install {library}"

    return hide


@pytest.mark.parametrize("extra", ["plot", "testing"])
def test_a_module_names_the_command_that_installs_its_extra(extra, without):
    with pytest.raises(ModuleNotFoundError, match=without(extra)):
        importlib.import_module(f"sightwalk.{extra}")


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("plot", "evaluate . --method texture --report report.html"),
        ("dask", "extract . --method texture -o table.csv --scheduler tcp://127.0.0.1:1"),
    ],
)
def test_a_command_names_the_command_that_installs_its_extra(
    extra, command, without, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(np.eye(8, dtype=np.uint8)).save("picture.png")
    advice = without(extra)
    result = CliRunner().invoke(main, command.split())
    assert result.exit_code == 1
    assert advice in result.output


@pytest.mark.parametrize(
    "code", ["import sightwalk", "from sightwalk.cli import main; main(['--help'])"]
)
def test_starting_loads_no_heavy_library(code):
    command = [sys.executable, "-X", "importtime", "-c", code]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"\| +(\w+)", imports))
    assert "sightwalk" in loaded
    assert not loaded & {"matplotlib", "pandas", "pyarrow", "scipy", "skimage", "sklearn"}


def test_type_checkers_find_the_stubs():
    assert resources.files(sightwalk).joinpath("py.typed").is_file()
    assert resources.files(sightwalk).joinpath("_core.pyi").is_file()


def test_the_citation_and_the_changelog_give_this_version():
    assert f"\nversion: {sightwalk.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {sightwalk.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_the_reference_does_not_use_the_extension():
    # import-linter holds the other layers, but sees no compiled module.
    files = list(Path(sightwalk.reference.__file__).parent.glob("*.py"))
    assert files
    assert not [file.name for file in files if "_core" in file.read_text("utf-8")]
