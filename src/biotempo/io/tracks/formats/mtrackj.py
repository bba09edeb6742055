"""MTrackJ's data file: lines that open a cluster or a track, and lines of points."""

import re

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.table import FrameTable, SourceTable

START = re.compile(r"\s*MTrackJ \S+ Data File")
_END = "End of MTrackJ Data File"
_POINT_HEADERS = ["x (px)", "y (px)", "z", "frame"]


def as_table(text: str, name: str) -> SourceTable:
    """A row for each point. Track numbers restart in each cluster, as they would in a movie."""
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
    headers = ["movie", "track", *_POINT_HEADERS]
    points = pd.DataFrame(list(rows.values()), list(rows), headers, dtype=object)
    return FrameTable(points, name, row_noun="line")
