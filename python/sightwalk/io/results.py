"""Tables of results, as CSV or Parquet, with a record of how they were made."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sightwalk import _core
from sightwalk._ordered import ordered_map
from sightwalk.io.atomic import replacing
from sightwalk.io.errors import StrPath, reading
from sightwalk.io.spreadsheets import as_typed, kept_as_text

TABLE_FORMAT = 1

Key = str | int | None
Block = tuple[Sequence[Sequence[Key]], NDArray[np.float64]]

# Parquet keeps a note in memory for each column of each group, so groups must not be small.
_ROWS_A_GROUP = 2000
_CSV_BLOCK_VALUES = 1 << 17
_ARROW_TYPES = {str: "string", int: "int64"}


def is_parquet(path: StrPath) -> bool:
    """Tell a table's format from its name."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise ValueError(f"the name of a table must end in .csv or .parquet, got {str(path)!r}")
    return suffix == ".parquet"


def write_table(
    path: StrPath,
    keys: Mapping[str, type],
    names: Sequence[str],
    blocks: Iterable[Block],
    record: Mapping[str, Any],
    *,
    threads: int = 1,
    workspace: Path | None = None,
) -> None:
    """Write a CSV or Parquet table, block by block, replacing an old one only when it is whole.

    Parameters
    ----------
    path : str or path
        Ends in .csv or .parquet.
    keys : mapping
        The leading columns: name -> `str` or `int`. In CSV, text that a spreadsheet would run as
        a formula gets a leading apostrophe.
    names : sequence of str
        The F columns of numbers.
    blocks : iterable of (rows, values)
        For each of n rows a sequence of its keys (None is blank), and an (n, F) array.
    record : mapping
        How the table was made. It goes, with the version, into Parquet's metadata or into
        ``<path>.json``.
    threads : int
        How many threads turn numbers into text.
    workspace : path, optional
        A folder for the drafts, on the same file system.
    """
    header = {"format": TABLE_FORMAT, "version": _core.__version__}
    columns = {"keys": {name: _ARROW_TYPES[kind] for name, kind in keys.items()}}
    metadata = json.dumps({**header, **columns, **record}, indent=2, default=_as_json)
    if is_parquet(path):
        with replacing(path, workspace) as file:
            _write_parquet(file, keys, names, blocks, metadata)
        return
    with replacing(f"{path}.json", workspace) as beside, replacing(path, workspace) as file:
        # On disk first, so that a full disk cannot leave the new table with the old record.
        beside.write(f"{metadata}\n".encode())
        beside.flush()
        file.write(_csv_line([*keys, *names]) + b"\n")
        groups = _regrouped(blocks, max(_CSV_BLOCK_VALUES // len(names), 1), "C")
        file.writelines(ordered_map(_csv_lines, groups, threads))


def read_table(path: StrPath) -> Any:
    """Read a table that sightwalk wrote, with every name and number exactly as it was.

    Returns
    -------
    pandas.DataFrame
        Its `attrs` hold the record: format, version, method and parameters.
    """
    import pyarrow.parquet

    with reading(path):
        if is_parquet(path):
            record = (pyarrow.parquet.read_schema(path).metadata or {}).get(b"sightwalk", "{}")
        else:
            record = Path(f"{os.fspath(path)}.json").read_bytes()
        attrs = json.loads(record)
        if attrs.get("format") != TABLE_FORMAT:
            raise ValueError(
                f"the table has format {attrs.get('format')}, and this sightwalk reads format "
                f"{TABLE_FORMAT}"
            )
        table = (
            pyarrow.parquet.read_table(path) if is_parquet(path) else _read_csv(path, attrs["keys"])
        )
    frame = table.to_pandas()
    frame.attrs = attrs
    return frame


def _read_csv(path: StrPath, keys: Mapping[str, str]) -> Any:
    import pyarrow.csv

    table = pyarrow.csv.read_csv(
        path,
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=keys, null_values=[""], strings_can_be_null=True
        ),
    )
    columns = [
        [cell and as_typed(cell) for cell in column.to_pylist()]
        if keys.get(name) == "string"
        else column
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    types = [(name, keys.get(name, "float64")) for name in table.column_names]
    return pa.table(columns, names=table.column_names).cast(pa.schema(types), safe=False)


def _as_json(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _regrouped(blocks: Iterable[Block], n_rows: int, order: Literal["C", "F"]) -> Iterator[Block]:
    """Yield the rows `n_rows` at a time, so that the file does not depend on how they came."""
    rows: list[Sequence[Key]] = []
    for new_rows, values in blocks:
        start = 0
        while start < len(values):
            if not rows:
                group = np.empty((n_rows, values.shape[1]), order=order)
            stop = min(start + n_rows - len(rows), len(values))
            group[len(rows) : len(rows) + stop - start] = values[start:stop]
            rows += new_rows[start:stop]
            start = stop
            if len(rows) == n_rows:
                yield rows, group
                rows = []
                del group
    if rows:
        yield rows, group[: len(rows)]


def _write_parquet(
    file: BinaryIO,
    keys: Mapping[str, type],
    names: Sequence[str],
    blocks: Iterable[Block],
    metadata: str,
) -> None:
    import pyarrow.parquet

    fields = [(name, _ARROW_TYPES[kind]) for name, kind in keys.items()]
    schema = pa.schema(fields + [(name, pa.float64()) for name in names], {"sightwalk": metadata})
    with pyarrow.parquet.ParquetWriter(
        file, schema, use_dictionary=list(keys), write_statistics=False
    ) as writer:
        for rows, values in _regrouped(blocks, _ROWS_A_GROUP, "F"):
            writer.write_table(pa.table([*zip(*rows, strict=True), *values.T], schema=schema))
            # Freed before the next group is made, which then takes its place in memory.
            del values


def _csv_line(cells: Sequence[Key]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow([kept_as_text(c) if isinstance(c, str) else c for c in cells])
    return text.getvalue().removesuffix("\r\n").encode()


def _csv_lines(block: Block) -> bytes:
    import pyarrow.compute

    rows, values = block
    # Shares of a count repeat often, and finding a number again is ten times quicker than
    # printing it.
    distinct = pa.array(values.ravel(), pa.float64()).dictionary_encode()
    cells = distinct.dictionary.cast(pa.string()).take(distinct.indices)
    numbers = pyarrow.compute.binary_join(
        pa.FixedSizeListArray.from_arrays(cells, values.shape[1]).cast(pa.list_(pa.string())), ","
    )
    lines = zip(map(_csv_line, rows), numbers.cast(pa.binary()).to_pylist(), strict=True)
    return b"".join(b"%b,%b\n" % line for line in lines)
