"""TrackMate's table of spots, with one header row or four."""

import numpy as np
from numpy.typing import NDArray

from biotempo.core.phrases import counted
from biotempo.io.cells import NUMBER
from biotempo.io.headers import matching_header
from biotempo.io.table import SourceTable
from biotempo.io.tracks.formats.branches import unbranched_pieces
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.ordering import stalls
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.track_names import name_pieces

# More spots than this at one time are not the branches of a track.
_MOST_BRANCHES = 1000


def read_spots(table: SourceTable, request: Request) -> Points:
    """The spots, timed by their frames if the image had a frame interval of zero."""
    time, frame = (matching_header(table.headers, mark) for mark in ("position t|t", "frame"))
    if _first_numbers(table, time) == 1 < _first_numbers(table, frame):
        request = request.with_defaults({"frame": frame})
    return read_long_table(table, request)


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
