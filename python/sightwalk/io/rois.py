"""ImageJ's regions of interest: .roi files, and the ROI Manager's zips of them."""

import zipfile
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from roifile import ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from sightwalk.io.errors import OtherKindError
from sightwalk.io.limits import MAX_POINTS, check_points
from sightwalk.io.outline import Outline, distinct

_OPEN = (ROI_TYPE.FREELINE, ROI_TYPE.POLYLINE)
_CLOSED = (ROI_TYPE.POLYGON, ROI_TYPE.RECT, ROI_TYPE.OVAL, ROI_TYPE.FREEHAND, ROI_TYPE.TRACED)
_NOT_SHAPES = (ROI_SUBTYPE.TEXT, ROI_SUBTYPE.IMAGE)
_MOST_BYTES = 32 * MAX_POINTS
_QUARTER_TURN = np.linspace(0, np.pi / 2, 101)


def parse_roi_zip(source: Path | BinaryIO) -> list[Outline]:
    with zipfile.ZipFile(source) as archive:
        members = [
            (member, path.stem)
            for member in archive.infolist()
            if (path := PurePosixPath(member.filename)).suffix.lower() == ".roi"
            and not path.name.startswith(".")
        ]
        if not members:
            raise OtherKindError("the zip holds no ImageJ .roi file")
        outlines = []
        for (member, _), name in zip(members, distinct([stem for _, stem in members]), strict=True):
            try:
                if member.file_size > _MOST_BYTES:
                    raise ValueError(f"it is too large for the limit of {MAX_POINTS:,} points")
                with archive.open(member) as file:
                    outlines.append(parse_roi(file.read(member.file_size), name))
            except ValueError as error:
                raise ValueError(f"{member.filename}: {error}") from error
    return outlines


def parse_roi(data: bytes, name: str) -> Outline:
    if not data.startswith(b"Iout"):
        raise ValueError("not an ImageJ ROI")
    try:
        roi = ImagejRoi.frombytes(data)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the ROI is truncated or damaged ({error})") from error
    if roi.roitype not in _OPEN + _CLOSED or roi.subtype in _NOT_SHAPES:
        kind = roi.subtype if roi.subtype in _NOT_SHAPES else roi.roitype
        raise ValueError(f"a {kind.name.lower()} ROI is not an outline; draw around the object")
    with np.errstate(invalid="ignore"):
        points = _corners(roi)[:, ::-1]
    check_points(len(points))
    if not (len(points) and np.isfinite(points).all()):
        raise ValueError("the ROI is damaged: it has no points, or some that are not numbers")
    return Outline(name, points, roi.roitype in _CLOSED)


def _corners(roi: ImagejRoi) -> NDArray[np.float64]:
    """Return (N, 2) x, y. Of a composite ROI, as of a silhouette, the largest piece counts."""
    if roi.roitype not in (ROI_TYPE.RECT, ROI_TYPE.OVAL) or roi.multi_coordinates is not None:
        pieces = [
            np.array(piece, np.float64).reshape(-1, 2) for piece in roi.coordinates(multi=True)
        ]
        return max(pieces, key=_area, default=np.empty((0, 2)))
    corner, size = np.array([[roi.left, roi.top], [roi.right - roi.left, roi.bottom - roi.top]])
    if roi.widthd and roi.heightd:
        corner, size = np.array([[roi.xd, roi.yd], [roi.widthd, roi.heightd]])
    radii = size / 2
    if roi.roitype == ROI_TYPE.RECT:
        radii = np.minimum(radii, max(roi.rounded_rect_arc_size, 0) / 2)
    # Four quarters of an ellipse, pushed apart for a rectangle. Mirroring keeps them symmetric.
    turn = _QUARTER_TURN if radii.any() else _QUARTER_TURN[:1]
    quarter = size / 2 - radii + radii * np.column_stack([np.sin(turn[::-1]), np.sin(turn)])
    half = np.vstack([quarter, quarter[::-1] * [-1, 1]])
    return np.array(corner + size / 2 + np.vstack([half, -half]), np.float64)


def _area(corners: NDArray[np.float64]) -> float:
    x, y = corners.T
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)))
