"""`sightwalk train`: from a labelled folder to a saved model."""

from typing import Any

import click

from sightwalk import evaluation
from sightwalk.cli.feedback import progress_bar, report_problems
from sightwalk.cli.method_option import METHODS_HELP, method_option
from sightwalk.cli.options import inputs_argument, jobs_option, sampling_options, set_option
from sightwalk.cli.outputs import check_output


@click.command(epilog=METHODS_HELP)
@inputs_argument
@method_option("A method from the list below.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False),
    metavar="MODEL",
    help="The file to write.",
)
@set_option
@sampling_options()
@jobs_option
def train(inputs: tuple[str, ...], methods: list[str], output: str, **settings: Any) -> None:
    """Fit a method on labelled samples and save it for `predict`.

    INPUTS hold one folder for each class, or --labels gives the classes.
    """
    method, *others = methods
    if others:
        raise click.UsageError(f"a model has one method, got {', '.join(methods)}")
    check_output(output, inputs, settings["sampling"])
    model = evaluation.train(inputs, method=method, progress=progress_bar, **settings)
    model.save(output)
    click.echo(f"{model}\nWrote {output}.", err=True)
    report_problems(model.failures, model.skipped)
