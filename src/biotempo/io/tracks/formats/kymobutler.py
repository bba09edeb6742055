"""KymoButler's JSON: a list of tracks, or one list each of anterograde and retrograde tracks."""

import json
import re
from typing import Any

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.table import FrameTable, SourceTable
from biotempo.io.tracks.errors import CompanionError

START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_LISTS = ("tracks", "ant", "ret", "anterograde", "retrograde")


def as_table(text: str, name: str) -> SourceTable:
    """A row for each point. Tracks are numbered from 1, after their direction if they have one."""
    lists = _track_lists(_parse(text, name))
    if not lists:
        raise CompanionError(
            name, "JSON other than KymoButler's tracks", "Export the tracks as a CSV table."
        )
    try:
        rows = [
            (str(number) if key == "tracks" else f"{key}{number}", *_time_and_space(point))
            for key, tracks in lists.items()
            for number, track in enumerate(tracks, start=1)
            for point in track
        ]
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} has a track that is not a list of points with a time and a space, as "
            "KymoButler's are. Export the tracks again, or as a CSV table."
        ) from error
    points = pd.DataFrame(rows, range(1, len(rows) + 1), ["track", "frame", "x (px)"])
    return FrameTable(points, name, row_noun="point")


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
        case [[{"time": _, "space": _}, *_], *_]:
            return {"tracks": document}
    return {}


def _time_and_space(point: Any) -> tuple[float, float]:
    match point:
        case {"time": time, "space": space} | [time, space]:
            return float(time), float(space)
    raise ValueError(point)
