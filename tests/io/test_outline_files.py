import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose
from roifile import ROI_TYPE, ImagejRoi

import sightwalk as sw

CLEAN = "id,x,y\nleaf é,0.5,1\nleaf é,1200.5,-3.75\nleaf é,7,24\n007,1,2\n007,3,4\n007,5,9\n"
EXPECTED = [
    ("leaf é", [[1, 0.5], [-3.75, 1200.5], [24, 7]]),
    ("007", [[2, 1], [4, 3], [9, 5]]),
]
ROWS = CLEAN.splitlines()[1:]


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="a.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return sw.read_outlines(tmp_path / name)

    return read_text


def listed(outlines):
    return [(name, points.tolist()) for name, points, _ in outlines]


SAVED_AS = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "european": CLEAN.replace(",", ";").replace(".", ","),
    "european thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "title and gaps": "Leaves, 2024, north plot\n,,\n" + CLEAN.replace("007,1", ",,\n\n007,1"),
    "titles": CLEAN.replace("id,x,y", " Specimen ID ,X (mm),Y [mm],,"),
    "unknown id title": CLEAN.replace("id,", "tree,"),
    "units row": CLEAN.replace("x,y\n", "x,y\n-,mm,mm\n"),
    "merged cells": CLEAN.replace("leaf é,1200", ",1200").replace("007,3", ",3"),
    "typography": CLEAN.replace("leaf é", "leaf\xa0e\u0301 ", 1).replace("-3", "\u22123"),
    "pasted together": CLEAN.replace("007,1", "id,x,y\n007,1"),
    "index column": ",id,x,y\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS)),
    "sorted otherwise": "point,id,x,y\n"
    + "".join(f"{n % 3},{ROWS[n]}\n" for n in (1, 5, 0, 3, 2, 4)),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_long_csv_as_people_save_it(read, way):
    assert listed(read(SAVED_AS[way])) == EXPECTED


def test_a_table_without_ids_is_one_outline(read):
    assert listed(read("X,Y\n1,2\n3,4\n5,9\n", "wing.CSV")) == [("wing", EXPECTED[1][1])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("7,24", "7,"), "line 4: expected a number .* an empty cell"),
        (CLEAN.replace("7,24", "NaN,24"), "line 4: .*'NaN'"),
        (CLEAN.replace("0.5,1", "0,5,1", 1), "line 2 has 4 cells"),
        (CLEAN + "Total,1217,36\n", "line 8: outline 'Total' has only 1"),
        (CLEAN + "\n".join(ROWS[:3]), "line 8: outline 'leaf é' starts a second time"),
        ("id,point,x,y\na,1,0,0\na,2,1,0\na,1,0,1\n", "line 4: .* point 1 twice"),
        ("id;x;y\na;1,200;5\na;980;7\na;3;4\n", "line 2: '1,200' may have decimals or thousands"),
        ("site,tree,x,y\n" + "s,t,1,2\n" * 4, "could name the outlines"),
        ("id,x (px),x (mm),y\n", "several columns could be 'x'"),
        ("id,x1,y1,x2,y2\n", "needs columns id, x, y"),
        ("id,x,y\n", "no points"),
        ("", "empty"),
    ],
)
def test_a_doubtful_csv_gets_its_cause(read, text, cause):
    with pytest.raises(ValueError, match=rf"a\.csv: .*{cause}"):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_not_guessed(read, encoding):
    with pytest.raises(ValueError, match="save it as 'CSV UTF-8'"):
        read(CLEAN, encoding=encoding)


TPS = """LM=1
50 50
OUTLINES=1
POINTS=3
0 0
4.0 0
0 8
IMAGE=é.jpg
ID=first
SCALE=0.5
LM=0
CURVES=1
POINTS=4
0 0
1 0
1 1
0 1
ID=second
"""


@pytest.mark.parametrize(
    "text", [TPS, TPS.lower().replace("\n", " \r\n\r\n"), TPS.replace(".", ",").replace(" ", "\t")]
)
def test_tps_outlines_curves_and_scale(read, text):
    outlines = read(text, "a.TPS", "cp1252")
    assert listed(outlines) == [
        ("first", [[0, 0], [0, 2], [-4, 0]]),
        ("second", [[0, 0], [0, 1], [-1, 1], [-1, 0]]),
    ]
    assert all(outline.closed for outline in outlines)


def curves(*all_points):
    runs = (f"POINTS={len(p)}\n" + "".join(f"{x} {-y}\n" for y, x in p) for p in all_points)
    return f"LM=0\nCURVES={len(all_points)}\n{''.join(runs)}"


def test_tps_curves_join_where_they_meet(read):
    upper = [[0, 0], [1, 1], [1, 2], [1, 3], [0, 4]]
    lower = [[0, 0], [-1, 1], [-1, 2], [-1, 3], [0, 4]]
    apart = [[50, x] for x in range(6)]
    ring, line = read(curves(upper, lower, apart), "a.tps")
    assert (ring.points.tolist(), ring.closed) == (upper + lower[::-1], True)
    assert (line.points.tolist(), line.closed) == (apart, False)


def test_tps_specimens_get_distinct_names(read):
    one = curves([[0, 0], [1, 1], [0, 2]]) + "ID=0\n"
    assert [outline.name for outline in read(one + one, "a.tps")] == ["0 #1", "0 #2"]
    both = f"{one}IMAGE=a.jpg\n{one}IMAGE=b.jpg\n"
    assert [outline.name for outline in read(both, "a.tps")] == ["a.jpg", "b.jpg"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("LM=2\n1 1\n2 2\nID=a\n", "'a' .* landmarks only"),
        (TPS.replace("POINTS=3", "POINTS=4"), "line 4: 4 points are announced but 3 follow"),
        (TPS.replace("CURVES=1", "CURVES=2"), "line 12: CURVES=2 is announced but 1"),
        (TPS.replace("POINTS=3", "POINTS=999999999"), "over the limit of 250,000"),
        (TPS.replace("0.5", "0"), "line 10: SCALE must be positive"),
        (TPS.replace("0 8", "0 8 3"), "line 7: expected x and y"),
        ("LM3=1\n1 2 3\n", "LM3= is not supported"),
        ("hello", "not a TPS file"),
    ],
)
def test_a_faulty_tps_gets_its_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, "a.tps")


BOX = {"left": 10, "top": 20, "right": 50, "bottom": 40}


def read_roi(tmp_path, roi):
    (tmp_path / "cell.roi").write_bytes(roi.tobytes())
    (outline,) = sw.read_outlines(tmp_path / "cell.roi")
    return outline


def test_roi_polygons_lines_rectangles_and_ovals(tmp_path):
    roi = ImagejRoi.frompoints([[1.5, 2], [30, 4], [9, 20]])
    assert listed([read_roi(tmp_path, roi)]) == [("cell", [[2, 1.5], [4, 30], [20, 9]])]
    assert read_roi(tmp_path, roi).closed
    roi.roitype = ROI_TYPE.POLYLINE
    assert not read_roi(tmp_path, roi).closed

    corners = read_roi(tmp_path, ImagejRoi(roitype=ROI_TYPE.RECT, **BOX)).points
    assert corners.tolist() == [[40, 50], [40, 10], [20, 10], [20, 50]]
    oval = read_roi(tmp_path, ImagejRoi(roitype=ROI_TYPE.OVAL, **BOX)).points
    assert_allclose(np.hypot(*((oval - [30, 30]) / [10, 20]).T), 1)
    assert np.hypot(*np.diff(oval, axis=0).T).max() < 0.5


def test_a_composite_roi_gives_its_largest_piece(tmp_path):
    hole = [0, 2, 2, 1, 3, 2, 1, 4, 2, 1, 4, 3, 1, 3, 3, 4]
    path = np.float32([*hole, 0, 0, 0, 1, 20, 0, 1, 0, 20, 4])
    roi = ImagejRoi(roitype=ROI_TYPE.RECT, multi_coordinates=path, shape_roi_size=len(path), **BOX)
    assert read_roi(tmp_path, roi).points.tolist() == [[0, 0], [0, 20], [20, 0], [0, 0]]


def test_roi_zips(tmp_path):
    roi = ImagejRoi.frompoints([[1, 2], [30, 4], [9, 20]])
    with zipfile.ZipFile(path := tmp_path / "RoiSet.zip", "w") as archive:
        for name in ("b.roi", "set/a.ROI"):
            archive.writestr(name, roi.tobytes())
        archive.writestr("__MACOSX/._b.roi", b"junk")
    points = [[2, 1], [4, 30], [20, 9]]
    assert listed(sw.read_outlines(path)) == [("b", points), ("a", points)]

    roi.roitype = ROI_TYPE.POINT
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("c.roi", roi.tobytes())
    with pytest.raises(ValueError, match=r"c\.roi: a point ROI is not an outline"):
        sw.read_outlines(path)


def test_a_zip_with_a_damaged_member_header(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.roi", ImagejRoi(roitype=ROI_TYPE.OVAL, **BOX).tobytes())
    path.write_bytes(b"PK\0\0" + path.read_bytes()[4:])
    with pytest.raises(ValueError, match=r"a\.zip: the file is truncated or damaged"):
        sw.read_outlines(path)
