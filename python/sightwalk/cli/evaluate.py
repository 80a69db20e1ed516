"""`sightwalk evaluate`: how well methods tell a folder's classes apart."""

import json
from pathlib import Path
from typing import Any

import click

from sightwalk import evaluation
from sightwalk._extras import require
from sightwalk.cli.feedback import progress_bar, report_problems
from sightwalk.cli.method_option import METHODS_HELP, method_option
from sightwalk.cli.options import inputs_argument, jobs_option, sampling_options, set_option


@click.command(epilog=METHODS_HELP)
@inputs_argument
@method_option("A method from the list below; several, as a,b, get the same folds.")
@click.option("--folds", default=10, show_default=True, metavar="N", help="Parts to split into.")
@click.option("--repeats", default=10, show_default=True, metavar="N", help="Random splits to try.")
@click.option("--seed", default=0, show_default=True, metavar="N", help="Decides the splits.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not a table.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PAGE.html",
    help="Also write a page with charts and the mistakes.",
)
@set_option
@sampling_options()
@jobs_option
def evaluate(
    inputs: tuple[str, ...], methods: list[str], as_json: bool, report: Path | None, **settings: Any
) -> None:
    """Measure the accuracy of methods by cross-validation.

    INPUTS hold one folder for each class, or --labels gives the classes. Parts of one image,
    identical files and the table's groups stay on one side of each split.
    """
    if report:
        require("plot")
        evaluation.report.check_name(report)
    result = evaluation.evaluate(inputs, method=methods, progress=progress_bar, **settings)
    click.echo(json.dumps(result.to_dict()) if as_json else result)
    if as_json:
        for note in result.notes:
            click.echo(note, err=True)
    if report:
        result.write_report(report)
        click.echo(f"Wrote {report}.", err=True)
    report_problems(result.samples.failures, result.samples.skipped)
