"""TrackMate's table of spots, with one header row or four."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from biotempo.core.phrases import counted
from biotempo.io.cells import MISSING_NAMES, NUMBER
from biotempo.io.headers import matching_header
from biotempo.io.table import SourceTable
from biotempo.io.tracks.formats.base import Companion, Format, TableFormat
from biotempo.io.tracks.formats.branches import unbranched_pieces
from biotempo.io.tracks.formats.imagej import uncalibrated_as_frames
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.ordering import stalls
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.track_names import name_pieces

# More spots than this at one time are not the branches of a track.
_MOST_BRANCHES = 1000
FILTERED = "filtered out in TrackMate"


def read_spots(table: SourceTable, request: Request) -> Points:
    """The spots of the tracks that were kept, timed by their frames if the interval is zero."""
    time, frame = (matching_header(table.headers, mark) for mark in ("position t|t", "frame"))
    if _first_numbers(table, time) == 1 < _first_numbers(table, frame):
        request = request.with_defaults({"frame": frame})
    points = read_long_table(table, request)
    if "track" not in points.labels:
        return points
    track = points.labels["track"]
    if visibility := matching_header(table.headers, "track visib(le|ility)"):
        return _without_filtered(points, visibility)
    if (track.is_in(MISSING_NAMES) & np.isfinite(points.numbers["x"])).any():
        return points.with_notes(
            "This table lists untracked spots, as the one from TrackMate's Spots button does, "
            "which ignores track filters. If you set any, give TrackMate's XML file instead."
        )
    return points


def _without_filtered(points: Points, header: str) -> Points:
    visibility = points.source.names(points.source.headers.index(header))
    is_hidden = visibility.is_in({"0", "0.0", "false", "False", "FALSE"})
    names = [name for name in points.labels["track"][is_hidden].used() if name not in MISSING_NAMES]
    return replace(points.take(~is_hidden), rejected=dict.fromkeys(names, FILTERED))


def separate_branches(points: Points) -> Points:
    """Cut tracks that split or merge wherever their number of spots changes.

    The table does not say which spot follows which. While a track's number of spots holds, they
    are paired as TrackMate's trackers pair them: for the least sum of squared steps.
    """
    from scipy.optimize import linear_sum_assignment

    track, positions = points.labels["track"], np.column_stack(points.positions)
    repeats = stalls(track.codes, points.numbers["time"])
    starts = np.flatnonzero(~repeats)
    sizes = np.diff(starts, append=len(points))
    is_copy = repeats[1:] & (positions[1:] == positions[:-1]).all(axis=1)
    if is_copy.sum() > repeats.sum() / 2 or sizes.max() > _MOST_BRANCHES:
        return points

    continues = (np.diff(sizes) == 0) & (np.diff(track.codes[starts]) == 0)
    starts, sizes = starts[:-1][continues], sizes[:-1][continues]
    sources: list[NDArray[np.intp]] = [starts[sizes == 1]]
    targets = [sources[0] + 1]
    for start, size in zip(starts[sizes > 1], sizes[sizes > 1], strict=True):
        before, after = positions[start : start + size], positions[start + size : start + 2 * size]
        source, target = linear_sum_assignment(((before[:, None] - after) ** 2).sum(axis=2))
        sources.append(start + source)
        targets.append(start + size + target)
    pieces = unbranched_pieces(len(points), np.concatenate(sources), np.concatenate(targets))
    return name_pieces(points, pieces).with_notes(
        f"Cut {counted(len(track[repeats].used()), 'track')} with splits or merges into pieces, "
        "pairing the nearest spots. For TrackMate's own links, read its XML file instead."
    )


def _first_numbers(table: SourceTable, header: str | None) -> int:
    """How many different numbers a column starts with."""
    cells = table.preview(table.headers.index(header)) if header else []
    return len(set(filter(NUMBER.fullmatch, set(cells))))


SPOTS = TableFormat(
    "trackmate",
    "a TrackMate spots table",
    ("track id", "position x|spot id", "position t|t", "frame"),
    {"track": "track id"},
    points=read_spots,
    untangle=separate_branches,
    finish=uncalibrated_as_frames,
)
_SUMMARIES = {
    "tracks": ("track id", "number spots|number of spots in track|n spots"),
    "edges": ("spot source id|source spot id", "spot target id|target spot id"),
    "branches": ("n predecessors", "n successors"),
}
_REMEDY = "Export the spots table instead, from the Spots tab behind the Tracks button."
FORMATS: tuple[Format, ...] = (
    SPOTS,
    *(
        Companion(f"a TrackMate table of {kind}, which has no positions", marks, _REMEDY)
        for kind, marks in _SUMMARIES.items()
    ),
)
