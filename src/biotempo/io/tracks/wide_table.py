"""Wide tables: one column or more for each track, with times that all share or of its own."""

import numpy as np

from biotempo.core.arrays import Flags, Floats
from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.data.tracks import AXES
from biotempo.io.table import SourceTable
from biotempo.io.tracks.headers import read_header, usual_role
from biotempo.io.tracks.measured import only_column, read_columns, refuse_blank_frames, stated_units
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.request import CLOCKS, Request
from biotempo.io.tracks.roles import find_roles
from biotempo.io.tracks.subheaders import split_units
from biotempo.io.tracks.track_names import distinct_labels
from biotempo.io.tracks.wide_columns import (
    TrackColumns,
    are_tracks,
    paired_columns,
    single_columns,
)

# One or two zeros at the end of a column may have been measured.
_FEWEST_PADDING_ZEROS = 3


def read_wide_table(table: SourceTable, request: Request) -> Points | None:
    """The points of a wide table, or None if the table is not one."""
    is_chosen = any(header for role, header in request.choices.items() if role not in CLOCKS)
    is_long = is_chosen or "track" in map(usual_role, table.headers)
    points = None if is_long else _read(*split_units(table), request)
    if points is None and request.format == "wide":
        raise InputError(
            f"{table.name} cannot be read with `format='wide'`. That takes a column of times that "
            "do not repeat, or else `frame_interval=`; no track column; and no `columns=` but time."
        )
    return points


def _find_tracks(table: SourceTable, request: Request) -> tuple[TrackColumns, dict[str, list[int]]]:
    """The tracks, if the table is wide; and any columns of the time that they share."""
    is_certain = request.format == "wide"
    pairs = paired_columns(table, is_certain=is_certain)
    if pairs and not CLOCKS.isdisjoint(pairs[0][1]):
        spare = "frame" if "time" in pairs[0][1] else None
        return [(name, {r: c for r, c in own.items() if r != spare}) for name, own in pairs], {}
    roles = find_roles(table, request) if table.has_header or request.choices else {}
    shared = {role: roles[role] for role in CLOCKS & roles.keys()}
    if not (shared or request.calibration.expects_frames):
        return [], {}
    if pairs:
        return ([], {}) if roles.keys() - {*CLOCKS, *AXES} else (pairs, shared)
    if not is_certain and (roles.keys() - CLOCKS or not (shared or table.has_header)):
        return [], {}
    singles = single_columns(table, [column for each in shared.values() for column in each])
    is_wide = is_certain or are_tracks(table, singles, has_clock=bool(shared))
    return (singles, shared) if is_wide else ([], {})


def _read(table: SourceTable, units_below: list[str], request: Request) -> Points | None:
    tracks, shared = _find_tracks(table, request)
    if not tracks:
        return None
    wanted = [*shared.items(), *((role, [c]) for _, own in tracks for role, c in own.items())]
    columns = read_columns(table, wanted, (), request, units_below)
    clock = {role: only_column(table, columns, role, found) for role, found in shared.items()}
    for time in (columns.numbers[column] for column in clock.values()):
        if len(np.unique(timed := time[np.isfinite(time)])) < len(timed):
            return None
    units = [stated_units(table, clock | own, units_below, request) for _, own in tracks]
    if any(each != units[0] for each in units):
        raise InputError(
            f"{table.name} has columns for each track, but they do not all state the same unit. "
            "Give every header the same one, or none."
        )
    blocks = {
        "time" if role in CLOCKS else role: np.array(
            [columns.numbers[(clock | own)[role]] for _, own in tracks]
        )
        for role in clock | tracks[0][1]
    }
    if "time" not in blocks:
        refuse_blank_frames(table)
        blocks["time"] = np.indices(blocks["x"].shape, float)[1]
    # Tracks start and end at different times, so an empty cell is no loss. An empty track keeps
    # its first, to be listed as left out.
    padding = np.logical_and.reduce([_padding(blocks[axis]) for axis in "xy" if axis in blocks])
    if "y" in blocks:  # A length may well start at zero, but no spot waits in the image's corner.
        padding |= (_padding(blocks["x"][:, ::-1]) & _padding(blocks["y"][:, ::-1]))[:, ::-1]
    present = np.isfinite(blocks["x"]) & ~padding
    present[~present.any(axis=1), :1] = True
    track, rows = np.nonzero(present)
    is_length = all(read_header(table.headers[own["x"]], "x").is_length for _, own in tracks)
    return Points(
        table,
        rows,
        {name: block[present] for name, block in blocks.items()},
        {"track": distinct_labels(track, [name for name, _ in tracks], table.name)},
        units[0],
        (*table.notes, *_describe(table, tracks, clock, int(padding.any(axis=1).sum()))),
        "length" if is_length and "y" not in blocks else "position",
    )


def _describe(
    table: SourceTable, tracks: TrackColumns, clock: dict[str, int], padded: int
) -> list[str]:
    first = clock | tracks[0][1]
    parts = [f"{role} from {table.headers[column]!r}" for role, column in first.items()]
    parts += ["a frame from each row"] * CLOCKS.isdisjoint(first)
    notes = [
        f"Read as a wide table of {counted(len(tracks), 'track')}: "
        f"{quoted([name for name, _ in tracks])}. The first has {', '.join(parts)}. "
        "If the table is one track, give `columns={'x': 'NAME'}`."
    ]
    if padded:
        notes.append(
            f"Dropped the zeros that start or end {counted(padded, 'track')}, as padding. "
            "If they were measured, stack the tracks in a long table."
        )
    used = {column for _, own in tracks for column in (clock | own).values()}
    return notes + table.describe_unused(used)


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
