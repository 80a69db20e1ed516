"""`sightwalk predict`: a class and a confidence for each new sample."""

from typing import TYPE_CHECKING

import click

from sightwalk import evaluation
from sightwalk.cli.feedback import counted, progress_bar, report_problems
from sightwalk.cli.options import inputs_argument, jobs_option, sampling_options
from sightwalk.cli.outputs import check_output

if TYPE_CHECKING:
    from sightwalk.batch import Sampling


@click.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False))
@inputs_argument
@click.option("-o", "--output", required=True, metavar="TABLE", help="A .csv or .parquet file.")
@click.option("--per-tile", is_flag=True, help="Give each tile a row, not each image.")
@sampling_options("masks", "tiles", "tile_size", "pages", "kind")
@jobs_option
def predict(
    model: str,
    inputs: tuple[str, ...],
    output: str,
    per_tile: bool,
    sampling: "Sampling",
    n_jobs: int,
) -> None:
    """Classify new samples with a model from `train`.

    INPUTS are files, folders or globs. They are cut as in training, unless an option says
    otherwise. The table has the columns file, class and confidence.
    """
    from sightwalk.io.results import is_parquet

    is_parquet(output)
    check_output(output, inputs, sampling)
    answers = evaluation.load_model(model).predict(
        inputs, sampling, per_tile=per_tile, n_jobs=n_jobs, progress=progress_bar
    )
    answers.save(output)
    click.echo(f"Wrote {counted(len(answers.rows), 'prediction')} to {output}.", err=True)
    report_problems(answers.failures, answers.skipped)
