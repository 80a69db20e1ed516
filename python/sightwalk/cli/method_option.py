"""The --method option of the commands that classify."""

from collections.abc import Callable
from typing import Any

import click

from sightwalk._options import one_of
from sightwalk.evaluation.methods import METHODS

_WIDTH = max(map(len, METHODS)) + 2
# Click leaves a paragraph that starts with \b as it is.
METHODS_HELP = "\b\nMethods:\n" + "\n".join(
    f"  {name:<{_WIDTH}}{method.summary}" for name, method in METHODS.items()
)


def method_option(text: str) -> Callable[[Any], Any]:
    """Add --method, which may be repeated or hold commas, passed on as the list `methods`."""
    return click.option(
        "-m",
        "--method",
        "methods",
        required=True,
        multiple=True,
        metavar="NAME",
        callback=_split,
        help=text,
    )


def _split(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [
        one_of("--method", name.strip(), METHODS) for text in values for name in text.split(",")
    ]
