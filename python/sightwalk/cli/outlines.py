"""`sightwalk outlines`: a contact sheet of what the shape methods see."""

from typing import TYPE_CHECKING

import click

from sightwalk import batch
from sightwalk.cli.feedback import progress_bar, report_problems
from sightwalk.cli.options import inputs_argument, jobs_option, sampling_options

if TYPE_CHECKING:
    from sightwalk.batch import Sampling


@click.command()
@inputs_argument
@click.option("-o", "--output", required=True, metavar="SHEET", help="A .png or .jpg file.")
@sampling_options("masks", "pages", "kind")
@jobs_option
def outlines(inputs: tuple[str, ...], output: str, sampling: "Sampling", n_jobs: int) -> None:
    """Draw each outline over its picture, to check the tracing.

    INPUTS are files, folders or globs. A sheet holds 160 outlines; further ones go to SHEET-2.png
    and so on.
    """
    with progress_bar("Tracing") as progress:
        sheets = batch.contact_sheets(inputs, output, sampling, n_jobs=n_jobs, progress=progress)
    more = (
        f" and {len(sheets.paths) - 1} more, up to {sheets.paths[-1]}" if sheets.paths[1:] else ""
    )
    click.echo(f"Wrote {output}{more}.", err=True)
    report_problems(sheets.failures, sheets.skipped)
