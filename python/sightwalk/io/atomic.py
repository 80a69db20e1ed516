"""Writing a file so that Ctrl-C, a kill or a full disk cannot damage an older one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sightwalk.io.errors import StrPath


@contextmanager
def replacing(path: StrPath, workspace: Path | None = None) -> Iterator[BinaryIO]:
    """Give a binary file that takes the place of `path` only once it is whole and on disk.

    The draft is kept beside `path`, or in the folder `workspace` on the same file system.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"the output must be a file, but {path} is a folder or a device")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = (workspace or target.parent) / f".sightwalk-{os.urandom(6).hex()}.draft"
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, os.strerror(error.errno), os.fspath(path)) from error
        raise
    finally:
        draft.unlink(missing_ok=True)
