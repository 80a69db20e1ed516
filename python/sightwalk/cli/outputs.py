"""A check that comes before long work, so that a slip of the hand costs no data."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sightwalk.batch import Sampling


def check_output(output: str, inputs: Sequence[str], sampling: "Sampling") -> None:
    """Refuse an `output` that is one of the images, outlines or masks, or the labels table."""
    from sightwalk.batch.plan import check_not_an_input, list_files

    # A table with a record beside it is an earlier output, not a table of outlines.
    if Path(output).exists() and not Path(f"{output}.json").exists():
        pairs, _, _ = list_files(inputs, sampling, for_shapes=True)
        check_not_an_input(output, pairs, sampling.labels)
