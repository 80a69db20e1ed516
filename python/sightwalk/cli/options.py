"""The options that several commands share."""

import ast
import functools
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., None]

inputs_argument = click.argument("inputs", nargs=-1, required=True)

jobs_option = click.option(
    "-j",
    "--jobs",
    "n_jobs",
    type=int,
    default=-1,
    metavar="N",
    help="Threads. [default: all cores]",
)

_SAMPLING = {
    "tiles": (click.IntRange(1), "N", "Cut each image into N x N tiles, one row each."),
    "tile_size": (click.IntRange(3), "PIXELS", "Cut each image into square tiles of this size."),
    "masks": (
        click.Path(exists=True),
        "FOLDER",
        "Masks or label images, named like the images. Each object gets a row.",
    ),
    "pages": (click.Choice(["channels", "samples"]), None, "What a multi-page file's pages are."),
    "kind": (
        click.Choice(["auto", "drawing", "silhouette"]),
        None,
        "How shape methods trace a picture. [default: auto]",
    ),
    "labels": (
        click.Path(exists=True, dir_okay=False),
        "TABLE",
        "A CSV with the columns file (or id), class and perhaps group.",
    ),
    "class_column": (str, "TITLE", "The column of --labels that holds the class."),
    "group_column": (str, "TITLE", "The column of --labels that holds the group."),
}


def sampling_options(*only: str) -> Callable[[Command], Command]:
    """Add --tiles, --masks and the like (or `only` those named), passed on as one `sampling`."""
    names = only or tuple(_SAMPLING)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_sampling(**arguments: Any) -> None:
            from sightwalk.batch import Sampling

            given = {name: value for name in names if (value := arguments.pop(name)) is not None}
            command(sampling=Sampling(**given), **arguments)

        decorated: Command = with_sampling
        for name in reversed(names):
            kind, metavar, text = _SAMPLING[name]
            flag = f"--{name.replace('_', '-')}"
            decorated = click.option(flag, type=kind, metavar=metavar, help=text)(decorated)
        return decorated

    return decorate


def _parse_options(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    options = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"expected NAME=VALUE, got {pair!r}")
        values = [_value(part.strip()) for part in text.strip("[]() ").removesuffix(",").split(",")]
        is_list = "," in text or text.startswith(("[", "("))
        options[name.strip().replace("-", "_")] = values if is_list else values[0]
    return options


def _value(text: str) -> Any:
    words = {"true": True, "yes": True, "false": False, "no": False, "none": None}
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


set_option = click.option(
    "--set",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_options,
    help="Set a parameter of the method's transformer; may be repeated. Lists are 1,2,3.",
)
