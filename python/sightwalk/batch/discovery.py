"""Finding the files that folders, globs and names stand for."""

import errno
import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from sightwalk.io.errors import StrPath
from sightwalk.io.spreadsheets import composed

Inputs = StrPath | Iterable[StrPath]

_SYSTEM_NAMES = {
    "__macosx",
    "$recycle.bin",
    "@eadir",
    "desktop.ini",
    "thumbs.db",
    "system volume information",
}
_WILDCARD = re.compile(r"[*?[]")


class Stamp(NamedTuple):
    """What tells that a file has changed."""

    size: int = 0
    modified: int = 0
    changed: int = 0


class File(NamedTuple):
    path: str
    name: str
    """The path below the input folder."""
    label: str | None
    """The class that its folder stands for."""
    named: bool
    """Whether the user named it, so that it may not be passed over."""
    stamp: Stamp


class Listing(NamedTuple):
    files: list[File]
    skipped: Counter[str]
    """How many files of each other suffix were passed over."""


def find_files(
    inputs: Inputs, suffixes: Collection[str], ignored: Iterable[StrPath] = ()
) -> Listing:
    """List the files in a stable order, each once, leaving out `ignored` files and folders."""
    given = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not given:
        raise ValueError("give at least one file or folder")
    left_out = {absolute(path) for path in ignored}
    found: dict[str, tuple[str, bool]] = {}
    skipped: Counter[str] = Counter()
    for item in given:
        named = Path(item).is_file()
        base, paths = _expand(os.fspath(item), left_out)
        for path in paths:
            if named or (suffix := suffix_of(path)) in suffixes:
                found.setdefault(path, (base, named))
            else:
                skipped[suffix or "no suffix"] += 1
    if not found:
        others = f", only {', '.join(sorted(skipped))}" if skipped else ""
        raise ValueError(f"found no file that this method reads in {os.fspath(given[0])}{others}")
    root = os.path.commonpath({base for base, _ in found.values()})
    files = [_file(path, base, root, named) for path, (base, named) in found.items()]
    return Listing(sorted(files, key=lambda file: _natural_order(file.name)), skipped)


def suffix_of(path: str) -> str:
    # Here and in _stamp, pathlib would cost more than decoding a small picture.
    return os.path.splitext(path)[1].lower()  # noqa: PTH122


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return Stamp()
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def absolute(path: StrPath) -> str:
    """Unlike `Path.resolve`, keep the names of links: they may be the names of classes."""
    return os.path.normpath(Path(path).absolute())


def _expand(item: str, left_out: Collection[str]) -> tuple[str, Iterable[str]]:
    """Return the folder that an input's names start from, and its files."""
    path = absolute(item)
    if Path(path).is_dir():
        return path, _walk(path, left_out, frozenset())
    if Path(path).exists():
        return str(Path(path).parent), [path]
    matches = sorted(glob.glob(item, recursive=True))  # noqa: PTH207 (it skips hidden files)
    if not matches:
        raise FileNotFoundError(errno.ENOENT, "No such file or folder", item)
    base = absolute(PurePath(*takewhile(lambda part: not _WILDCARD.search(part), Path(item).parts)))
    paths: dict[str, None] = {}
    for match in map(absolute, matches):
        if match in left_out or any(map(_is_hidden, PurePath(match).relative_to(base).parts)):
            continue
        below = _walk(match, left_out, frozenset()) if Path(match).is_dir() else [match]
        paths.update(dict.fromkeys(below))
    return base, paths


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_NAMES


def _walk(folder: str, left_out: Collection[str], above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if _is_hidden(entry.name) or entry.path in left_out:
                continue
            if entry.is_dir():
                yield from _walk(entry.path, left_out, above | {real})
            # A broken link is listed, to be reported; a pipe would block its reader.
            elif entry.is_file() or entry.is_symlink():
                yield entry.path


def _file(path: str, base: str, root: str, named: bool) -> File:
    below_base = _parts_below(path, base)
    if len(below_base) > 1:
        label: str | None = below_base[0]
    else:
        label = None if base == root else _printable(PurePath(base).name)
    return File(path, "/".join(_parts_below(path, root)), label, named, _stamp(path))


def _parts_below(path: str, folder: str) -> list[str]:
    return _printable(path[len(folder) :].lstrip(os.sep)).split(os.sep)  # noqa: PTH206


def _printable(name: str) -> str:
    return composed(os.fsencode(name).decode(errors="backslashreplace"))


def _natural_order(name: str) -> str:
    """Sort img2 before img10, the same on every system."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(12), name.casefold()) + "\0" + name
