"""`sightwalk extract`: from files to a table of features."""

from typing import TYPE_CHECKING, Any

import click

from sightwalk import batch
from sightwalk.cli.feedback import counted, progress_bar, report_problems
from sightwalk.cli.options import inputs_argument, jobs_option, sampling_options, set_option
from sightwalk.evaluation.methods import METHODS

if TYPE_CHECKING:
    from sightwalk.batch import Sampling


@click.command()
@inputs_argument
@click.option(
    "-m",
    "--method",
    required=True,
    type=click.Choice(list(METHODS)),
    metavar="NAME",
    help=f"One of {', '.join(METHODS)}.",
)
@click.option("-o", "--output", required=True, metavar="TABLE", help="A .csv or .parquet file.")
@set_option
@sampling_options()
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
def extract(
    inputs: tuple[str, ...],
    method: str,
    output: str,
    options: dict[str, Any],
    sampling: "Sampling",
    n_jobs: int,
    scheduler: str | None,
) -> None:
    """Write a table with one row of features for each sample.

    INPUTS are files, folders or globs. If a run is stopped, the same command resumes it.
    """
    with progress_bar("Extracting") as progress:
        (extractor,) = batch.configured([METHODS[method].extractor()], options)
        summary = batch.extract(
            inputs,
            extractor,
            output,
            sampling,
            n_jobs=n_jobs,
            scheduler=scheduler,
            progress=progress,
        )
    size = f"{counted(summary.n_rows, 'row')} of {counted(summary.n_features, 'feature')}"
    resumed = f", resuming after {counted(summary.n_resumed, 'file')}" if summary.n_resumed else ""
    click.echo(f"Wrote {size} to {output}{resumed}.", err=True)
    if summary.n_unlisted:
        click.echo(
            f"{sampling.labels} does not list {counted(summary.n_unlisted, 'row')}.", err=True
        )
    report_problems(summary.failures, summary.skipped)
