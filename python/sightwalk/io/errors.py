"""The errors of all readers: one type, which names the file and the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

StrPath = str | os.PathLike[str]


class FileContentError(ValueError):
    """A file's content cannot be used. `cause` says why, without the path."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.cause = cause

    def __str__(self) -> str:
        return ": ".join(self.args)


class OtherKindError(ValueError):
    """A sound file holds something else, such as a table without coordinates."""


@contextmanager
def reading(path: StrPath) -> Iterator[None]:
    """Turn whatever a decoder raises about the content of `path` into a FileContentError."""
    name = os.fspath(path)
    try:
        yield
    except (FileContentError, MemoryError, ImportError):
        raise
    except UnicodeDecodeError as error:
        raise FileContentError(name, "the text is not UTF-8; save it as 'CSV UTF-8'") from error
    # Decoders meet damaged files with every type of exception.
    except Exception as error:
        if type(error) in (ValueError, OtherKindError):
            raise FileContentError(name, str(error)) from error
        if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError):
            raise
        raise FileContentError(name, f"the file is truncated or damaged ({error})") from error


def cause_of(error: BaseException) -> str:
    """Say in one line what went wrong, for a message that names the file itself."""
    if isinstance(error, FileContentError):
        return error.cause
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, MemoryError):
        return f"not enough memory ({error})" if str(error) else "not enough memory"
    return str(error)
