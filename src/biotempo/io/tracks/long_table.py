"""Long tables: one row a point, with its track, time and position."""

from dataclasses import replace

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data.tracks import PositionKind
from biotempo.io.cells import NUMBER
from biotempo.io.labels import Labels, joint_codes
from biotempo.io.table import Columns, SourceTable
from biotempo.io.tracks.errors import NoTracksError
from biotempo.io.tracks.headers import NAME_ROLES, read_header, usual_role
from biotempo.io.tracks.measured import only_column, read_columns, refuse_blank_frames, stated_units
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.polylines import event_columns, looks_traced
from biotempo.io.tracks.request import CLOCKS, Request
from biotempo.io.tracks.roles import find_roles, require_time_and_position
from biotempo.io.tracks.subheaders import split_units
from biotempo.io.tracks.track_column import infer_track_column, possible_track_columns


def read_long_table(table: SourceTable, request: Request) -> Points:
    """The points of a long table, in the table's own units."""
    table, units_below = split_units(table)
    choices = request.choices
    options = find_roles(table, request)
    require_time_and_position(table, options, request)
    measured = [(role, found) for role, found in options.items() if role not in NAME_ROLES]
    numbers = [column for _, found in measured for column in found]
    has_clock = not CLOCKS.isdisjoint(options)
    if not has_clock and CLOCKS.isdisjoint(choices):
        used = {column for found in options.values() for column in found}
        unused = [column for column in range(len(table.headers)) if column not in used]
        _refuse_unnamed_clock(table, unused, request.calibration.frame_interval)
    names = [column for role in options if role in NAME_ROLES for column in options[role]]
    seeks_track = "track" not in options and "track" not in choices
    is_length = "y" not in options and read_header(table.headers[options["x"][0]], "x").is_length
    # With neither a track column nor a length, an "event" is more likely a cargo's track.
    seeks_polyline = ("track" in options or is_length) and "polyline" not in {*options, *choices}
    candidates = possible_track_columns(table, numbers + names) if seeks_track else []
    events = event_columns(table, numbers + names) if seeks_polyline else []
    columns = read_columns(table, measured, {*names, *candidates, *events}, request, units_below)

    roles = {role: only_column(table, columns, role, found) for role, found in options.items()}
    if events and looks_traced(_points(table, columns, roles | {"polyline": events[0]})):
        roles["polyline"] = events[0]
    notes = [*table.notes, *["Took each row as the next frame of its track."] * (not has_clock)]
    points = _points(table, columns, roles)
    if not has_clock and not points.numbers["time"].any():
        raise NoTracksError(
            f"{table.name} has no times, and no track with a second row. Give a row for each point."
        )
    if seeks_track:
        labels = {c: columns.names[c] for c in candidates if c not in roles.values()}
        track, note = infer_track_column(points, labels, has_clock=has_clock)
        if isinstance(track, int):
            roles = {"track": track, **roles}
            points = _points(table, columns, roles)
        elif track:
            points = points.with_labels(track=track)
        notes.append(note)
    if not (has_clock or points.labels):
        refuse_blank_frames(table)
    return replace(
        points,
        units=stated_units(table, roles, units_below, request),
        notes=(*notes, *_describe_columns(table, roles)),
        position_kind="length" if is_length else _kind_of_position(table, request),
    )


def _kind_of_position(table: SourceTable, request: Request) -> PositionKind:
    """Cargo needs x and y, but beside a length they may be a filament's middle, not its tip."""
    has_length = any(
        usual_role(text) == "x" and read_header(text, "x").is_length for text in table.headers
    )
    return "position beside length" if has_length and "x" not in request.choices else "position"


def _points(table: SourceTable, columns: Columns, roles: dict[str, int]) -> Points:
    numbers = {
        "time" if role in CLOCKS else role: columns.numbers[column]
        for role, column in roles.items()
        if role not in NAME_ROLES
    }
    labels = {role: columns.names[roles[role]] for role in NAME_ROLES if role in roles}
    if "time" not in numbers:
        numbers["time"] = _frames_of_rows(len(numbers["x"]), list(labels.values()))
    return Points(table, np.arange(len(numbers["x"]), dtype=np.uint32), numbers, labels, units={})


def _frames_of_rows(rows: int, labels: list[Labels]) -> Floats:
    if not labels:
        return np.arange(rows, dtype=float)
    track = joint_codes(labels)
    return np.asarray(pd.Series(track).groupby(track).cumcount(), float)


def _refuse_unnamed_clock(table: SourceTable, columns: list[int], interval: float | None) -> None:
    """A column that counts up, but not by a frame a row, shows that rows are not just frames."""
    for column in columns:
        cells = [cell.replace(",", ".") for cell in table.preview(column) if NUMBER.fullmatch(cell)]
        steps = np.diff(np.array([cell.replace("−", "-") for cell in cells], float))
        if len(steps) < 2 or (usual := np.median(steps)) <= 0:
            continue
        is_regular = np.isclose(steps, usual, rtol=0.05)
        is_clock = is_regular.mean() > 0.5 or ((steps > 0) & (steps % 1 == 0)).all()
        agrees = is_regular.all() and np.isclose(usual, [1, interval or 1], rtol=0.05).any()
        if is_clock and not agrees:
            header = table.headers[column]
            raise InputError(
                f"{table.name} has no column recognised as time, but {header!r} may be one. Give "
                f"`columns={{'frame': {header!r}}}`, or time in place of frame; or "
                "`columns={'time': None}` if each row is the next frame."
            )


def _describe_columns(table: SourceTable, roles: dict[str, int]) -> list[str]:
    used = ", ".join(f"{role} from {table.headers[column]!r}" for role, column in roles.items())
    note = f"Read {used}. Change this with `columns={{'ROLE': 'NAME'}}`."
    return [note, *table.describe_unused(roles.values())]
