"""What commands say on standard error while and after they work."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import click


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function of (done, total) that draws a bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn(description, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def report_problems(failures: Sequence[object], skipped: Mapping[str, int]) -> None:
    """Name what was passed over and what failed; exit with status 1 if anything failed."""
    if skipped:
        total = counted(sum(skipped.values()), "file")
        click.echo(f"Skipped {total} of other kinds: {', '.join(sorted(skipped))}", err=True)
    for failure in failures:
        click.echo(f"Failed: {failure}", err=True)
    if failures:
        raise click.exceptions.Exit(1)
