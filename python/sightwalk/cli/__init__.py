"""The command line. Commands import heavy libraries only when they run, so --help is quick."""

import atexit
import gc
import importlib
from typing import Any

import click

from sightwalk import _core
from sightwalk.cli.errors import short_errors

# Each names a module of this package, and the command in it.
COMMANDS = [
    "demo",
    "evaluate",
    "train",
    "predict",
    "extract",
    "filter",
    "outlines",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name
        )
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with short_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with short_errors():
            return super().invoke(ctx)


@click.group("sightwalk", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(_core.__version__, message="%(version)s")
def main() -> None:
    """Describe and classify textures and shapes, from folders of images or outlines."""
    # Searching scikit-learn's modules for garbage, as they load and again on exit, takes 0.2 s.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
