"""KymoButler's table, and its JSON: a list of tracks, or one for each direction."""

import json
from typing import Any

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.table import FrameTable
from biotempo.io.tracks.errors import CompanionError
from biotempo.io.tracks.formats.base import Document, FileFormat, Format, TableFormat
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request

_LISTS = ("tracks", "ant", "ret", "anterograde", "retrograde")


def read_json(document: Document, request: Request) -> Recording:
    """Tracks keep their IDs, or are numbered from 1, after their direction if they have one."""
    name = document.name
    lists = _track_lists(_parse(document.text(), name))
    if not lists:
        raise CompanionError(
            name, "JSON other than KymoButler's tracks", "Export the tracks as a CSV table."
        )
    try:
        rows = [
            (f"{key}{_id_of(track, number)}".removeprefix("tracks"), *_time_and_space(point))
            for key, tracks in lists.items()
            for number, track in enumerate(tracks, start=1)
            for point in _points_of(track)
        ]
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} has a track that is not a list of points with a time and a space, as "
            "KymoButler's are. Export the tracks again, or as a CSV table."
        ) from error
    points = pd.DataFrame(rows, range(1, len(rows) + 1), ["track", "time", "space"])
    return _TABLE.read(FrameTable(points, name, row_noun="point"), request)


def _parse(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is damaged or incomplete JSON ({error}). Copy it again."
        ) from error


def _track_lists(document: Any) -> dict[str, Any]:
    if isinstance(document, dict):
        return {key: tracks for key, tracks in document.items() if key in _LISTS}
    match document:
        case [[{"time": _, "space": _}, *_] | {"points": _}, *_]:
            return {"tracks": document}
    return {}


def _time_and_space(point: Any) -> tuple[float, float]:
    match point:
        case {"time": time, "space": space} | [time, space]:
            return float(time), float(space)
    raise ValueError(point)


def _id_of(track: Any, number: int) -> object:
    return track.get("id", number) if isinstance(track, dict) else number


def _points_of(track: Any) -> Any:
    return track["points"] if isinstance(track, dict) else track


_TABLE = TableFormat(
    "kymobutler",
    "KymoButler's tracks",
    ("track( id)?", "time", "space"),
    {"frame": "time", "x": "space"},
    pixels="always",
)
FORMATS: tuple[Format, ...] = (
    FileFormat("kymobutler", r'\s*(\{\s*["}]|\[\s*[\[{\]])', read_json),
    _TABLE,
)
