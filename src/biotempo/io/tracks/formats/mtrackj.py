"""MTrackJ's table of points, and its data file of clusters, tracks and points."""

from dataclasses import replace

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.table import FrameTable
from biotempo.io.tracks.formats.base import Companion, Document, FileFormat, Format, TableFormat
from biotempo.io.tracks.formats.imagej import uncalibrated_as_frames
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request

_END = "End of MTrackJ Data File"
_POINT_HEADERS = ["x (px)", "y (px)", "z", "frame"]


def read_data_file(document: Document, request: Request) -> Recording:
    """The points, in pixels and frames. Track numbers restart in each cluster."""
    text, name = document.text(), document.name
    if _END not in text:
        raise InputError(
            f"{name} lacks its last line, {_END!r}, so it was cut short. Copy it again."
        )
    rows: dict[int, tuple[str, ...]] = {}
    cluster, track = "1", ""
    for number, line in enumerate(text.splitlines(), start=1):
        match line.split():
            case ["Cluster", cluster, *_]:
                track = ""
            case ["Track", track, *_]:
                pass
            case ["Point", _, x, y, z, frame, _channel] if track:
                rows[number] = (cluster, track, x, y, z, frame)
            case ["Point", *_]:
                raise InputError(
                    f"{name}, line {number}: a point needs a track above it, and its number, x, "
                    "y, z, frame and channel. Save the file again from MTrackJ."
                )
    headers = ["CID", "TID", *_POINT_HEADERS]
    points = pd.DataFrame(list(rows.values()), list(rows), headers, dtype=object)
    known = replace(_POINTS, description="an MTrackJ data file")
    return known.read(FrameTable(points, name, row_noun="line"), request)


def _refuse_untimed(points: Points) -> Points:
    if not points.numbers["time"].any():
        raise InputError(
            f"{points.source.name} has every time 0, as MTrackJ writes for a stack with no frame "
            "interval. Give its .mdf file instead."
        )
    return points


def _as_one_movie(recording: Recording, request: Request) -> Recording:
    """Clusters keep track numbers apart as movies do, but they share a stage and a clock."""
    labels = {role: names for role, names in recording.labels.items() if role != "movie"}
    return uncalibrated_as_frames(replace(recording, labels=labels), request)


_POINTS = TableFormat(
    "mtrackj",
    "an MTrackJ table of points",
    ("tid", "pid"),
    {"track": "tid", "movie": "cid"},
    untangle=_refuse_untimed,
    finish=_as_one_movie,
)
FORMATS: tuple[Format, ...] = (
    FileFormat("mtrackj", r"\s*MTrackJ \S+ Data File", read_data_file),
    _POINTS,
    Companion(
        "an MTrackJ table of tracks or clusters, which has no positions",
        ("tid|cid", "points"),
        "Save the .mdf file, or the table of points, instead.",
    ),
)
