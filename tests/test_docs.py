"""The examples in the manual and the docstrings run, and the manual's links lead somewhere."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import sightwalk

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
CODE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
MODULES = [module.name for module in pkgutil.walk_packages(sightwalk.__path__, "sightwalk.")]


def python_blocks(page):
    """Each is padded, so that a traceback gives the page's own line numbers."""
    text = page.read_text("utf-8")
    blocks = [block for block in CODE.finditer(text) if block[1] == "python"]
    return ["\n" * text.count("\n", 0, block.start(2)) + block[2] for block in blocks]


def prose(page):
    return CODE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    yield
    plt.close("all")


# The tutorials mix Python with commands, and evaluation/test_tutorials.py runs them.
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if python_blocks(page) and not page.name.startswith("tutorial-")],
    ids=lambda page: page.name,
)
def test_a_page_runs_from_top_to_bottom(page, empty_folder):
    names = {}
    for block in python_blocks(page):
        exec(compile(block, page, "exec"), names)


def test_the_docstrings_examples_give_what_they_show(empty_folder):
    results = [
        doctest.testmod(importlib.import_module(name), extraglobs={"np": np}, verbose=False)
        for name in MODULES
    ]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    for link in re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"\s]+)', text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_api_reference_is_current():
    page = runpy.run_path(ROOT / "docs/build_api.py")["page"]()
    current = (ROOT / "docs/api.md").read_text("utf-8") == page
    assert current, "the docstrings have changed; run: python docs/build_api.py"
