import base64
from html.parser import HTMLParser
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import sightwalk as sw
from sightwalk.evaluation.thumbnails import thumbnail


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def pictures(self, kind):
        sources = [attrs["src"].split(",") for tag, attrs in self.tags if tag == "img"]
        assert all(head.startswith("data:image/") for head, _ in sources)
        return [base64.b64decode(content) for head, content in sources if kind in head]


def test_names_stay_text_and_the_mistake_is_shown(tmp_path, texture):
    names = ["<i>&amp;", r"$\broken$", "_苔 \x01"]
    images = [texture(kind) for kind in range(3) for _ in range(8)]
    labels = np.repeat(names, 8)
    images[0] = texture(2)
    result = sw.evaluate(images, labels, method="visibility-global", folds=4, repeats=1)
    result.write_report(tmp_path / "report.html")

    page = Page(tmp_path / "report.html")
    assert not {"i", "script", "link", "a"} & {tag for tag, _ in page.tags}
    assert f"{names[0]} taken for {names[2]}" in page.texts
    charts = [list(ElementTree.fromstring(svg).itertext()) for svg in page.pictures("svg")]
    assert len(charts) == 3
    assert all({names[0], names[1], "_苔"} <= set(texts) for texts in charts)
    shown = [np.asarray(Image.open(BytesIO(png)))[:, :, 0] for png in page.pictures("png")]
    assert any(np.array_equal(picture, images[0]) for picture in shown)


def test_the_command_reports_methods_side_by_side(folder, tmp_path, run, texture, save):
    save("data/down/misfiled.png", texture(2, 48))
    report = tmp_path / "report.html"
    methods = "visibility-local,visibility-hela"
    result = run(
        "evaluate", folder, "-m", methods, "--tiles", 2, "--repeats", 1, "--report", report
    )
    assert result.exit_code == 0
    page = Page(report)
    assert {*methods.split(","), "down/misfiled.png (tile r1c2)", "sampling: tiles"} <= set(
        page.texts
    )
    assert len(page.pictures("svg")) == 6


@pytest.mark.parametrize(
    "picture",
    [
        np.arange(4000, dtype=np.uint16).reshape(40, 100) % 50,
        np.eye(300, dtype=bool),
        np.eye(9, dtype=np.uint8),
        np.ma.masked_less(np.linspace(-1, 1, 500).reshape(10, 10, 5), -0.5),
        np.array([[[0, 0]], [[3, 4]], [[9, 1]]]),
    ],
)
def test_thumbnails_of_any_sample_are_small_and_not_blank(picture):
    image = Image.open(BytesIO(thumbnail(picture)))
    assert max(image.size) <= 128
    assert np.ptp(np.asarray(image.convert("L"))) > 60
