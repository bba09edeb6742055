"""Vertices that a person clicked on a kymograph, in one or more polylines a microtubule."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from biotempo.io.labels import joint_codes
from biotempo.io.table import SourceTable
from biotempo.io.tracks.headers import read_header
from biotempo.io.tracks.ordering import track_order
from biotempo.io.tracks.points import Points

_EVENT_HEADERS = {"event", "eventid", "eventnumber", "eventno"}
# A camera's steps differ from their median by less than this share of it.
_JITTER = 0.05
# Two movies that share their names and times would repeat half of the times.
_MOST_VERTICAL = 1 / 3


def event_columns(table: SourceTable, used: Collection[int]) -> list[int]:
    """Columns that may number polylines, but may as well label the frames of a tracked tip."""
    return [
        column
        for column, header in enumerate(table.headers)
        if column not in used and read_header(header, "polyline").name in _EVENT_HEADERS
    ]


def looks_traced(points: Points) -> bool:
    """Whether the polylines are numbered, and their points spaced by hand and not by a camera."""
    if not all(re.fullmatch(r"\D*\d+|", name) for name in points.labels["polyline"].names):
        return False
    points = points.take(np.isfinite(points.numbers["time"]))
    line, time = joint_codes(list(points.labels.values())), points.numbers["time"]
    order = track_order(line, time)
    return _are_uneven(np.diff(time[order])[np.diff(line[order]) == 0])


def is_one_line_each(points: Points) -> bool:
    """Whether each track's rows run forward at a hand's uneven pace, with the odd vertical leg."""
    track = points.labels["track"].codes
    order = np.argsort(track, kind="stable")
    steps = np.diff(points.numbers["time"][order])[np.diff(track[order]) == 0]
    moves = np.any([np.diff(axis[order]) != 0 for axis in points.positions], axis=0)
    is_vertical = steps == 0
    return bool(
        (steps >= 0).all()
        and 0 < is_vertical.sum() <= _MOST_VERTICAL * len(steps)
        # A row that was copied does not move.
        and moves[np.diff(track[order]) == 0][is_vertical].all()
        and _are_uneven(steps[~is_vertical])
    )


def _are_uneven(steps: NDArray[np.float64]) -> bool:
    return bool(steps.size and np.isclose(steps, np.median(steps), rtol=_JITTER).mean() < 0.5)


def vertex_order(points: Points) -> NDArray[np.intp]:
    """The rows by track, polyline and time. Vertices at one time keep the order of the clicks."""
    track, time = points.labels["track"], points.numbers["time"]
    line = joint_codes([track, points.labels["polyline"]])
    first = time[np.unique(line, return_index=True)[1]]
    last = time[::-1][np.unique(line[::-1], return_index=True)[1]]
    # A polyline may have been drawn from its last time to its first.
    click = np.where(first > last, -1, 1)[line] * np.arange(len(points))
    return np.lexsort([click, time, line, np.minimum(first, last)[line], track.codes])
