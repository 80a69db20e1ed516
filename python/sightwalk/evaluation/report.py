"""An evaluation as one self-contained HTML page.

The page is built as a tree of elements, whose serialiser escapes all text: no name of a file or
a class can become markup.
"""

import base64
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import resources
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np

from sightwalk import io, plot
from sightwalk.evaluation.comparison import Evaluation
from sightwalk.evaluation.samples import name_of
from sightwalk.evaluation.scores import Scores
from sightwalk.evaluation.thumbnails import thumbnail
from sightwalk.io.errors import StrPath

_MOST_MISTAKES, _MOST_CONFUSIONS = 48, 10


def check_name(path: StrPath) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"the name of a report must end in .html, got {str(path)!r}")


def write_report(evaluation: Evaluation, path: StrPath) -> None:
    check_name(path)
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"sightwalk: {', '.join(evaluation.scores)}"),
        _tag("style", resources.files(__package__).joinpath("report.css").read_text("utf-8")),
    )
    page = _tag("html", head, _tag("body", *_body(evaluation)), lang="en")
    with io.replacing(path) as file:
        file.write(b"<!DOCTYPE html>\n" + tostring(page, "utf-8", "html"))


def _body(evaluation: Evaluation) -> Iterator[Element]:
    samples = evaluation.samples
    yield _tag("h1", "sightwalk evaluation")
    yield _tag("p", evaluation.summary())
    if evaluation.notes:
        yield _tag("ul", *(_tag("li", note) for note in evaluation.notes), class_="notes")
    headings, *measures = evaluation.table()
    bars = [_tag("meter", value=str(scores.accuracy)) for scores in evaluation.scores.values()]
    yield _table([*headings, ""], [[*row, bar] for row, bar in zip(measures, bars, strict=True)])
    yield _tag(
        "p",
        "Accuracy is the mean over the repeats, and spread its standard deviation. "
        "Balanced accuracy counts every class alike.",
    )

    mistakes = {name: _mistakes(scores) for name, scores in evaluation.scores.items()}
    shown = {int(evaluation[name].rows[i]) for name, found in mistakes.items() for i in found}
    pictures = {row: _uri("png", thumbnail(picture)) for row, picture in samples.pictures(shown)}
    for (name, scores), features in zip(evaluation.scores.items(), samples.features, strict=True):
        yield _tag("h2", name)
        yield _tag(
            "div",
            _chart("confusion matrix", plot.confusion_matrix, scores.confusion, scores.classes),
            _chart("ROC curves", plot.roc_curves, scores.truth, scores.margins, scores.classes),
            _chart("PCA of the features", plot.pca_scatter, features, samples.labels),
            _confusions(scores),
            class_="charts",
        )
        wrong = (scores.predicted != scores.truth).any(axis=0).sum()
        yield _tag("h3", f"Mistakes: {len(mistakes[name])} shown of {wrong}, the commonest first")
        cards = (_card(evaluation, scores, index, pictures) for index in mistakes[name])
        yield _tag("div", *cards, class_="mistakes")

    if samples.failures:
        yield _tag("h2", "Left out")
        yield _tag("ul", *(_tag("li", str(failure)) for failure in samples.failures))
    yield _tag("h2", "Settings")
    yield _table(["setting", "value"], _flattened(evaluation.settings))


def _mistakes(scores: Scores) -> list[int]:
    """The samples that were wrong most often, and of those by the widest margin."""
    misses = (scores.predicted != scores.truth).sum(axis=0)
    own_margins = scores.margins[np.arange(len(misses)), scores.truth]
    order = np.lexsort((own_margins, -misses))[:_MOST_MISTAKES]
    return [int(index) for index in order if misses[index]]


def _card(
    evaluation: Evaluation, scores: Scores, index: int, pictures: Mapping[int, str]
) -> Element:
    row, truth, answers = scores.rows[index], scores.truth[index], scores.predicted[:, index]
    name, wrong = name_of(evaluation.samples.rows[row]), answers[answers != truth]
    caption = _tag(
        "figcaption",
        _tag(
            "b", f"{scores.classes[truth]} taken for {scores.classes[np.bincount(wrong).argmax()]}"
        ),
        _tag("span", name),
        _tag("small", f"wrong in {len(wrong)} of {len(answers)} repeats"),
    )
    return _tag("figure", _tag("img", src=pictures[row], alt=name), caption)


def _confusions(scores: Scores) -> Element:
    samples = np.broadcast_to(scores.truth, scores.predicted.shape)
    wrong = samples != scores.predicted
    pairs = Counter(zip(samples[wrong].tolist(), scores.predicted[wrong].tolist(), strict=True))
    totals = np.bincount(samples.ravel())
    rows = [
        [str(scores.classes[truth]), str(scores.classes[answer]), f"{count / totals[truth]:.1%}"]
        for (truth, answer), count in pairs.most_common(_MOST_CONFUSIONS)
    ]
    return _table(["class", "often taken for", "share"], rows) if rows else _tag("div")


def _chart(title: str, draw: Callable[..., Any], *arguments: Any) -> Element:
    import matplotlib
    from matplotlib.figure import Figure

    figure, file = Figure((6.5, 5), layout="constrained"), BytesIO()
    # The browser sets the text, so names in any script show, whatever fonts Matplotlib has.
    style: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": title, "text.usetex": False}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(*arguments, ax=figure.add_subplot(title=title))
        figure.savefig(file, format="svg", dpi=150, bbox_inches="tight", metadata={"Date": None})
    return _tag("img", src=_uri("svg+xml", file.getvalue()), alt=title)


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[list[str]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}: ")
        elif value is not None:
            yield [prefix + name, str(value)]


def _table(headings: Sequence[str], rows: Iterable[Sequence[str | Element]]) -> Element:
    lines = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag("table", _tag("tr", *(_tag("th", text) for text in headings)), *lines)


def _uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _tag(name: str, /, *content: str | Element, **attributes: str) -> Element:
    element = Element(name, {key.rstrip("_"): value for key, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend([part for part in content if isinstance(part, Element)])
    return element
