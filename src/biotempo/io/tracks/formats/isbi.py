"""The XML of the ISBI particle tracking challenge and of Icy, in pixels and frames."""

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.table import FrameTable
from biotempo.io.tracks.formats.base import Document, FileFormat, TableFormat
from biotempo.io.tracks.formats.xml_stream import PROLOGUE, visit_elements
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request

_DETECTIONS = TableFormat("isbi", "ISBI or Icy XML", pixels="always")


def read_detections(document: Document, request: Request) -> Recording:
    """The tracks, numbered from 1, without the positions that Icy made up to close gaps."""
    rows: list[tuple[int | str, ...]] = []
    track = 0

    def visit(tag: str, values: dict[str, str]) -> None:
        nonlocal track
        track += tag in ("particle", "track")
        if tag == "detection" and track and values.get("type") != "2":
            rows.append((track, values["t"], values["x"], values["y"], values.get("z", "0")))

    visit_elements(document, visit)
    if not rows:
        raise InputError(f"{document.name} holds no tracks. Finish tracking, and save again.")
    points = pd.DataFrame(rows, range(1, len(rows) + 1), ["track", "frame", "x", "y", "z"])
    return _DETECTIONS.read(FrameTable(points, document.name, "detection"), request)


_START = rf"{PROLOGUE}<root>.*<(TrackContestISBI|trackfile|trackgroup)"
FORMATS = (FileFormat("isbi", _START, read_detections),)
