"""Fuzz one parser of outline files with atheris.

    python tests/fuzz/outline_files.py {csv,tps,roi} [libFuzzer options, e.g. -max_total_time=600]

A parser must return finite points or raise ValueError, with no warning, quickly and in little
memory. Keep each finding in tests/io/test_outline_files.py.
"""

import io
import logging
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["sightwalk.io", "roifile"]):
    from roifile import ROI_TYPE, ImagejRoi

    from sightwalk.io.errors import reading
    from sightwalk.io.long_csv import parse_long_csv
    from sightwalk.io.rois import parse_roi, parse_roi_zip
    from sightwalk.io.tps import parse_tps


def roi_or_zip(data):
    # zipfile and roifile raise all sorts of errors, which `reading` reports as damage.
    with reading("name"):
        return (
            parse_roi_zip(io.BytesIO(data)) if data.startswith(b"PK") else [parse_roi(data, "name")]
        )


def roi_seeds():
    path = np.float32([0, 1, 1, 1, 9, 1, 1, 5, 7, 4, 0, 3, 3, 1, 4, 3, 1, 4, 4, 4])
    box = {"left": 1, "top": 2, "right": 30, "bottom": 20}
    rois = [
        ImagejRoi.frompoints([[1, 2], [30, 4], [9, 20]]),
        ImagejRoi.frompoints([[1.5, 2], [30, 4.25], [9, 20]], name="cell"),
        ImagejRoi(roitype=ROI_TYPE.OVAL, **box),
        ImagejRoi(roitype=ROI_TYPE.RECT, rounded_rect_arc_size=4, **box),
        ImagejRoi(roitype=ROI_TYPE.RECT, multi_coordinates=path, shape_roi_size=len(path), **box),
    ]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("a.roi", rois[0].tobytes())
    return [*(roi.tobytes() for roi in rois), archive.getvalue()]


TARGETS = {
    "csv": (
        lambda data: parse_long_csv(data.decode(errors="replace"), "name"),
        [
            b"id,x,y\na,1,2\na,3.5,4\na,-5e3,6\n",
            b'title\n\nid;point;x (mm);y\n;;mm;mm\n"a";p1;1,5;2\n;p3;1.200,5;4\n;p2;5;6\n',
            b"who\tx\ty\na\t1\t2\na\t1,234\t4\na\t1e308\t6\nb\t1\t2\nb\t3\t4\nb\t5\t6\n",
        ],
    ),
    "tps": (
        lambda data: parse_tps(data.decode(errors="replace")),
        [
            b"LM=1\n1 2\nOUTLINES=1\nPOINTS=3\n1 2\n3,5 4\n5 1e3\nIMAGE=a\nID=1\nSCALE=0.5\n",
            b"LM=0\nCURVES=2\nPOINTS=2\n0 0\n1 1\nPOINTS=3\n1 1\n2 0\n1e300 0\nCOMMENT=a\nb\n",
        ],
    ),
    "roi": (roi_or_zip, roi_seeds()),
}


def main():
    parse, seeds = TARGETS[sys.argv[1]]

    def check(data):
        try:
            outlines = parse(data)
        except ValueError as error:
            if isinstance(error.__cause__, Warning):
                raise
            return
        assert outlines
        for name, points, _ in outlines:
            assert name
            assert points.dtype == np.float64
            assert points.shape == (len(points), 2)
            assert len(points)
            assert np.isfinite(points).all()

    warnings.simplefilter("error")
    logging.disable()
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, "-malloc_limit_mb=256", *sys.argv[2:]], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
