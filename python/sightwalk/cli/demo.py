"""`sightwalk demo`: textures and shapes classified in seconds, offline."""

import time
from typing import Any

import click

from sightwalk import evaluation
from sightwalk.cli.feedback import progress_bar
from sightwalk.cli.options import jobs_option


@click.command()
@jobs_option
def demo(n_jobs: int) -> None:
    """Classify bundled textures and generated shapes, offline."""
    _show(
        "Textures: 16 px tiles of scikit-image's brick, grass and gravel.\n"
        "Each class is one photograph, so the score is within-image.",
        evaluation.examples.texture_tiles(16),
        ["texture", "visibility"],
        n_jobs,
    )
    _show(
        "Shapes: generated leaf-like outlines of six families, turned and scaled at random.",
        evaluation.examples.generated_outlines(),
        ["shape", "dpsw"],
        n_jobs,
    )
    click.echo(
        "Now try your own pictures, with one folder for each class:\n"
        "  sightwalk evaluate FOLDER --method texture    (or --method shape)"
    )


def _show(title: str, examples: tuple[Any, Any], methods: list[str], n_jobs: int) -> None:
    click.secho(title, bold=True)
    evaluate = evaluation.evaluate  # Loading the libraries is no part of the time shown.
    start = time.perf_counter()
    result = evaluate(
        *examples, method=methods, folds=5, repeats=2, n_jobs=n_jobs, progress=progress_bar
    )
    click.echo(f"{result}\nDescribed and classified in {time.perf_counter() - start:.1f} s.\n")
