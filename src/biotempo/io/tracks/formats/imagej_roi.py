"""Lines that were clicked on a kymograph in ImageJ: one `.roi` file, or a `RoiSet.zip` of them."""

import re
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.limits import check_size, unpacked_limit
from biotempo.io.table import FrameTable
from biotempo.io.tracks.errors import CompanionError
from biotempo.io.tracks.formats.base import Document, FileFormat, Format, TableFormat
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request

if TYPE_CHECKING:
    from roifile import ImagejRoi

ROI_SUFFIXES = frozenset({".roi", ".zip"})
# In the first, each line is a track. In the second, a file's lines are all of one microtubule.
EACH_LINE, ONE_TIP = "imagej-roi", "imagej-roi-tip"
_START = r"Iout|PK\x03\x04.{0,300}\.roi"
_LINES = ("LINE", "POLYLINE", "FREELINE")
# The lines of one tip may overlap by this share of their time, since clicks are not exact.
_MOST_OVERLAP = 0.1
_TABLE = TableFormat(EACH_LINE, "ImageJ's ROIs", columns={"frame": "row"}, pixels="always")


def read_rois(document: Document, request: Request, *, is_one_tip: bool) -> Recording:
    """Each line's vertices, with x across the image and time down it."""
    rois = _open(document)
    lines = {name: roi.coordinates() for name, roi in rois.items() if roi.roitype.name in _LINES}
    if not lines:
        raise CompanionError(
            document.name, "ROIs other than lines", "Trace with the segmented line tool."
        )
    # Named as the tip of the image beside it is, so that the two can be paired.
    stem = re.sub(r"(?i)[ _.-]*roiset[ _.-]*", "", PurePath(document.name).stem) or "tip"
    vertices = pd.DataFrame(
        [
            (stem if is_one_tip else name, name, float(x), float(y))
            for name, line in lines.items()
            for x, y in line
        ],
        columns=["track", "polyline", *(("row", "x") if request.is_sideways else ("x", "row"))],
    )
    if is_one_tip:
        _require_one_at_a_time(vertices, document.name)
    table = FrameTable(vertices.set_axis(vertices.index + 1), document.name, row_noun="vertex")
    recording = _TABLE.read(table, replace(request, choices={"polyline": "polyline"}))
    others = {name: "the ROI is not a line" for name in rois if name not in lines}
    return replace(recording, is_traced=True, excluded=recording.excluded | others)


def _open(document: Document) -> dict[str, "ImagejRoi"]:
    from roifile import ImagejRoi

    try:
        if not zipfile.is_zipfile(document.path):
            return {document.path.stem: ImagejRoi.frombytes(b"".join(document.chunks()))}
        with zipfile.ZipFile(document.path) as archive:
            members = [each for each in archive.infolist() if each.filename.endswith(".roi")]
            limit = unpacked_limit(document.path.stat().st_size)
            check_size(sum(each.file_size for each in members), document.name, limit)
            return {
                each.filename.removesuffix(".roi"): ImagejRoi.frombytes(archive.read(each))
                for each in members
                if not each.filename.startswith("__MACOSX")
            }
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and struct each fail in their own way
        raise InputError(
            f"{document.name} cannot be read as ImageJ's ROIs ({error}). Save them again."
        ) from error


def _require_one_at_a_time(vertices: pd.DataFrame, name: str) -> None:
    spans = vertices.groupby("polyline")["row"].agg(["min", "max"]).sort_values("min")
    overlaps = spans["max"].cummax().shift().clip(upper=spans["max"]) - spans["min"]
    if overlaps.clip(lower=0).sum() > _MOST_OVERLAP * (spans["max"] - spans["min"]).sum():
        raise InputError(
            f"{name} has lines that overlap in time, so they are not all of one tip. Save a set "
            f"for each tip, or give `format={EACH_LINE!r}` to make each line a microtubule."
        )


FORMATS: tuple[Format, ...] = (
    FileFormat(EACH_LINE, _START, partial(read_rois, is_one_tip=False)),
    FileFormat(ONE_TIP, _START, partial(read_rois, is_one_tip=True)),
)
