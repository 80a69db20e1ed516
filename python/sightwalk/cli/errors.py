"""Errors as a line or two that say what to do."""

import errno
import logging
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import click

from sightwalk.io.errors import cause_of

_INTERRUPTED = 130
_EXPECTED = (ValueError, TypeError, OSError, MemoryError, ModuleNotFoundError)
_CLICKS_OWN = (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError)


@contextmanager
def short_errors() -> Iterator[None]:
    # These log oddities of files that they go on to read, without naming the file.
    for library in ("tifffile", "imagecodecs", "roifile"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Corrupt EXIF")
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        hint = f"\nSee '{error.ctx.command_path} --help'." if error.ctx else ""
        raise click.UsageError(" ".join(error.format_message().split()) + hint) from error
    except _CLICKS_OWN:
        raise
    except KeyboardInterrupt:
        click.echo("Stopped. No existing output was changed.", err=True)
        if threading.active_count() > 1:
            # A normal exit would wait for the threads, and only the main one hears Ctrl-C.
            os._exit(_INTERRUPTED)
        raise click.exceptions.Exit(_INTERRUPTED) from None
    except Exception as error:
        if os.environ.get("SIGHTWALK_TRACEBACK"):
            raise
        raise click.ClickException(_message(error)) from error


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "the disk is full; free some space and run the command again"
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {cause_of(error)}"
    if isinstance(error, _EXPECTED):
        return "\n".join(cause_of(error).strip().splitlines()[:2])
    return (
        f"{type(error).__name__}: {' '.join(str(error).split())}\n"
        "To see where this happened, run again with SIGHTWALK_TRACEBACK=1."
    )
