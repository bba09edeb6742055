"""Wide tables: a column of times, and a column of positions for each track."""

import re

import numpy as np

from biotempo.core.arrays import Flags, Floats
from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.io.cells import is_fractional, is_text
from biotempo.io.headers import plain_header
from biotempo.io.table import SourceTable
from biotempo.io.tracks.headers import MEASUREMENTS, read_header, usual_role, without_unit
from biotempo.io.tracks.labels import Labels
from biotempo.io.tracks.long_table import only_column, stated_units
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.roles import find_roles
from biotempo.io.tracks.subheaders import split_units
from biotempo.io.tracks.track_names import distinct_labels

# Columns that sit beside the tracks: a row number, or a summary of the tracks.
_BESIDE = re.compile(
    r"|unnamed \d+|index|row|n|(sd|std|sem?|sum|total)( \D*)?"
    r"|(.* )?(mean|average|avg|median|(std?|standard) ?(dev|deviation|err|error))( .*)?"
)
# Words that give a table away as something other than a position for each track.
_NOT_TRACKS = MEASUREMENTS | {"y", "z", "time", "frame", "id", "speed", "velocity"}
# Words that do so unless the headers form a series, with a number or a letter each.
_MEASURES = {"distance", "displacement", "length", "width", "height", "radius", "angle", "error"}
_SERIAL = re.compile(r"\d|(^|[\W_])[a-z]$")
_FEWEST_PADDING_ZEROS = 3


def read_wide_table(table: SourceTable, request: Request) -> Points | None:
    """The points of a wide table, or None if the table is not one."""
    if any(header for role, header in request.choices.items() if role not in ("time", "frame")):
        return None
    roles = find_roles(table, request.choices, prefer_frames=request.calibration.expects_frames)
    if set(roles) not in ({"time"}, {"frame"}):
        return None
    [(clock, clocks)] = roles.items()
    table, units_below = split_units(table)
    others = [
        column
        for column, header in enumerate(table.headers)
        if column not in clocks and usual_role(header) not in ("time", "frame")
    ]
    beside = [column for column in others if _is_beside(table, column)]
    tracks = sorted(set(others) - set(beside))
    if not _are_tracks(table, tracks):
        return None

    columns = table.read(clocks + tracks, [])
    clock_column = only_column(table, columns, clock, clocks)
    time = columns.numbers[clock_column]
    if len(np.unique(timed := time[np.isfinite(time)])) < len(timed):
        return None
    units = [stated_units(table, {clock: clock_column, "x": c}, units_below) for c in tracks]
    if any(each != units[0] for each in units):
        raise InputError(
            f"{table.name} has a column for each track, but they do not all state the same unit. "
            "Give every header the same one, or none."
        )

    positions = np.array([columns.numbers[column] for column in tracks])
    # Tracks start and end at different times, so an empty cell is no loss. An empty track keeps
    # its first, to be listed as left out.
    padding = _padding(positions)
    present = np.isfinite(positions) & ~padding
    present[~present.any(axis=1), :1] = True
    track, rows = np.nonzero(present)
    names = [without_unit(table.headers[column]) for column in tracks]
    labels: dict[str, Labels] = {"track": distinct_labels(track, names, table.name)}
    notes = [
        f"Read as a wide table: {clock} from {table.headers[clock_column]!r}, and "
        f"{counted(len(tracks), 'track')} from {quoted(names)}. If one column is the position, "
        "give `columns={'x': 'NAME'}`."
    ]
    if padding.any():
        notes.append(
            f"Took the zeros that end {counted(int(padding.any(axis=1).sum()), 'track')} for "
            "padding, and dropped them. If they were measured, stack the tracks in a long table."
        )
    if unused := [table.headers[column] for column in beside if table.headers[column]]:
        notes.append(f"Columns not used: {quoted(unused)}.")
    is_length = all(read_header(table.headers[column], "x").is_length for column in tracks)
    return Points(
        table,
        rows,
        {"time": time[rows], "x": positions[present]},
        labels,
        units[0],
        (*table.notes, *notes),
        "length" if is_length else "position",
    )


def _padding(positions: Floats) -> Flags:
    """The zeros that fill a short track's column to its foot, and would seem a fall to the seed.

    The first of them stays if the track could have reached it in a step like its others.
    """
    ending = np.logical_and.accumulate(np.nan_to_num(positions[:, ::-1]) == 0, axis=1)[:, ::-1]
    padding = ending & (positions == 0)
    is_padded = (padding.sum(axis=1) >= _FEWEST_PADDING_ZEROS) & ~ending.all(axis=1)
    for track in np.flatnonzero(is_padded):
        measured = positions[track, ~ending[track] & np.isfinite(positions[track])]
        if len(measured) and abs(measured[-1]) <= np.abs(np.diff(measured)).max(initial=0):
            padding[track, padding[track].argmax()] = False
    return np.asarray(padding & is_padded[:, None], bool)


def _is_beside(table: SourceTable, column: int) -> bool:
    """Whether a column is a row number, a summary of the tracks, or remarks."""
    header = plain_header(without_unit(table.headers[column]))
    cells = [cell for cell in table.preview(column) if cell]
    is_remarks = cells and not _SERIAL.search(header) and all(map(is_text, cells))
    return bool(_BESIDE.fullmatch(header) or is_remarks)


def _are_tracks(table: SourceTable, columns: list[int]) -> bool:
    """Whether columns hold numbers under headers that name things, rather than measures."""
    headers = [without_unit(table.headers[column]).casefold() for column in columns]
    words = {word for header in headers for word in re.findall(r"[^\W\d_]+", header)}
    # Wells and lettered tracks reach Y and Z too, but only after the other letters.
    if not words.isdisjoint(_NOT_TRACKS - {"y", "z"} if "w" in words else _NOT_TRACKS):
        return False
    if all(map(_SERIAL.search, headers)):
        return len(columns) > 1 or bool(re.search(r"\d", "".join(headers)))
    # Under other headers, a column of whole numbers is more likely to name tracks than to be one.
    are_measured = all(is_fractional(table.preview(column)) for column in columns)
    return len(columns) > 1 and are_measured and words.isdisjoint(_MEASURES)
