"""Files of digitised outlines."""

from pathlib import Path

from sightwalk.io.errors import StrPath, reading
from sightwalk.io.long_csv import parse_long_csv
from sightwalk.io.outline import Outline
from sightwalk.io.rois import parse_roi, parse_roi_zip
from sightwalk.io.tps import parse_tps

OUTLINE_SUFFIXES = frozenset({".csv", ".roi", ".tps", ".tsv", ".txt", ".zip"})


def read_outlines(path: StrPath) -> list[Outline]:
    """Read a TPS file, a long CSV of id, x, y, or an ImageJ ROI file or zip.

    The points are those that the file lists; `contour.fill_polygon` fills in the sides.

    Parameters
    ----------
    path : str or path
        Ends in .tps, .csv, .tsv, .txt, .roi or .zip, in any letter case.

    Returns
    -------
    list of Outline
        In the file's order, each with its `name`, (N, 2) `points` and whether it is `closed`.

    Raises
    ------
    ValueError
        Naming the file, the line and the cause, if it is damaged, ambiguous or has no outline.
    """
    file = Path(path)
    suffix = file.suffix.lower()
    with reading(path):
        if suffix == ".tps":
            # tpsDig writes names in Windows' code page; no coordinate depends on them.
            return parse_tps(file.read_text(encoding="utf-8-sig", errors="backslashreplace"))
        if suffix in (".csv", ".tsv", ".txt"):
            return parse_long_csv(file.read_text(encoding="utf-8-sig"), file.stem)
        if suffix == ".roi":
            return [parse_roi(file.read_bytes(), file.stem)]
        if suffix == ".zip":
            return parse_roi_zip(file)
        raise ValueError(f"an outline file's name ends in {', '.join(sorted(OUTLINE_SUFFIXES))}")
