"""Long tables: one row a point, with its track, time and position."""

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.units import FRAME, Unit
from biotempo.data.tracks import AXES, LABELS, SEEDS, PositionKind
from biotempo.io.headers import DIMENSIONS, NAME_ROLES, read_header
from biotempo.io.phrases import quoted
from biotempo.io.polylines import event_columns, looks_traced
from biotempo.io.recording import Recording, make_recording
from biotempo.io.roles import ColumnChoices, find_roles
from biotempo.io.table import Columns, Table
from biotempo.io.track_column import infer_track_column, possible_track_columns


def read_long_table(table: Table, choices: ColumnChoices, *, prefer_frames: bool) -> Recording:
    """The tracks of a long table, in the table's own units."""
    options = find_roles(table, choices, prefer_frames=prefer_frames)
    numbers = [column for role in options if role not in NAME_ROLES for column in options[role]]
    names = [column for role in options if role in NAME_ROLES for column in options[role]]
    seeks_track = "track" not in options and "track" not in choices
    candidates = possible_track_columns(table, numbers + names) if seeks_track else []
    seeks_polyline = "track" in options and "polyline" not in {*options, *choices}
    events = event_columns(table, numbers + names) if seeks_polyline else []
    columns = table.read(numbers, names + candidates + events)

    roles = {role: _only_column(table, columns, role, found) for role, found in options.items()}
    notes = list(table.notes)
    if seeks_track:
        moments = _points(columns, roles).filter(["time", *LABELS])
        track, note = infer_track_column(table, {c: columns.names[c] for c in candidates}, moments)
        roles = roles if track is None else {"track": track, **roles}
        notes.append(note)
    if events and looks_traced(_points(columns, roles | {"polyline": events[0]})):
        roles["polyline"] = events[0]
    notes += _describe_columns(table, roles)
    is_length = "y" not in roles and read_header(table.headers[roles["x"]], "x").is_length
    kind: PositionKind = "length" if is_length else "position"
    return make_recording(table, _points(columns, roles), _units(table, roles), notes, kind)


def _only_column(table: Table, columns: Columns, role: str, found: list[int]) -> int:
    """The column for a role. Copies of one column, as trackpy writes for frames, are harmless."""
    first, *others = found
    cells = columns.names if role in NAME_ROLES else columns.numbers
    for other in others:
        same_header = table.headers[other] == table.headers[first]
        if not (same_header and pd.Series(cells[other]).equals(pd.Series(cells[first]))):
            headers = quoted([table.headers[column] for column in found])
            remedy = "Rename all but one" if same_header else f"Choose with --columns {role}=NAME"
            raise InputError(
                f"{table.name} has several columns that could be {role}: {headers}. {remedy}. "
                "If they are different tracks, stack them, and add a track column."
            )
    return first


def _name_in_tracks(role: str) -> str:
    return "time" if role == "frame" else role


def _points(columns: Columns, roles: dict[str, int]) -> pd.DataFrame:
    points = {
        _name_in_tracks(role): columns.names[column]
        if role in NAME_ROLES
        else np.where(np.isfinite(columns.numbers[column]), columns.numbers[column], np.nan)
        for role, column in roles.items()
    }
    return pd.DataFrame(points, copy=False)


def _units(table: Table, roles: dict[str, int]) -> dict[str, Unit | None]:
    units = {
        _name_in_tracks(role): read_header(table.headers[column], role).unit
        for role, column in roles.items()
        if role in DIMENSIONS
    }
    for seed, axis in zip(SEEDS, AXES, strict=False):
        if seed in units and units[seed] is None:
            units[seed] = units.get(axis)
    if "frame" in roles:
        if units["time"] not in (None, FRAME):
            header = table.headers[roles["frame"]]
            raise InputError(
                f"{table.name}: the header {header!r} gives a unit of time to a column of frames. "
                "If it holds times, give --columns time=NAME; if not, take the unit out."
            )
        units["time"] = FRAME
    return units


def _describe_columns(table: Table, roles: dict[str, int]) -> list[str]:
    used = ", ".join(f"{role} from {table.headers[column]!r}" for role, column in roles.items())
    notes = [f"Read {used}. Change this with --columns ROLE=NAME."]
    used_headers = {table.headers[column] for column in roles.values()}
    if unused := [header for header in table.headers if header and header not in used_headers]:
        notes.append(f"Columns not used: {quoted(unused)}.")
    return notes
