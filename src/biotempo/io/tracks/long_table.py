"""Long tables: one row a point, with its track, time and position."""

from dataclasses import replace

import numpy as np

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.core.units import FRAME, Unit
from biotempo.data.tracks import AXES, SEEDS, PositionKind
from biotempo.io.table import Columns, SourceTable
from biotempo.io.tracks.headers import DIMENSIONS, NAME_ROLES, read_header, usual_role
from biotempo.io.tracks.labels import Labels
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.polylines import event_columns, looks_traced
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.roles import find_roles, require_time_and_position
from biotempo.io.tracks.subheaders import split_units
from biotempo.io.tracks.track_column import infer_track_column, possible_track_columns


def read_long_table(table: SourceTable, request: Request) -> Points:
    """The points of a long table, in the table's own units."""
    table, units_below = split_units(table)
    choices = request.choices
    options = find_roles(table, choices, prefer_frames=request.calibration.expects_frames)
    require_time_and_position(table, options)
    numbers = [column for role in options if role not in NAME_ROLES for column in options[role]]
    names = [column for role in options if role in NAME_ROLES for column in options[role]]
    seeks_track = "track" not in options and "track" not in choices
    is_length = "y" not in options and read_header(table.headers[options["x"][0]], "x").is_length
    # With neither a track column nor a length, an "event" is more likely a cargo's track.
    seeks_polyline = ("track" in options or is_length) and "polyline" not in {*options, *choices}
    candidates = possible_track_columns(table, numbers + names) if seeks_track else []
    events = event_columns(table, numbers + names) if seeks_polyline else []
    columns = table.read(numbers, {*names, *candidates, *events})

    roles = {role: only_column(table, columns, role, found) for role, found in options.items()}
    if events and looks_traced(_points(table, columns, roles | {"polyline": events[0]})):
        roles["polyline"] = events[0]
    notes = list(table.notes)
    if seeks_track:
        labels = {
            column: Labels.of(columns.names[column])
            for column in candidates
            if column not in roles.values()
        }
        track, note = infer_track_column(_points(table, columns, roles), labels)
        roles = roles if track is None else {"track": track, **roles}
        notes.append(note)
    return replace(
        _points(table, columns, roles),
        units=stated_units(table, roles, units_below),
        notes=(*notes, *_describe_columns(table, roles)),
        position_kind="length" if is_length else _kind_of_position(table, request),
    )


def _kind_of_position(table: SourceTable, request: Request) -> PositionKind:
    """Cargo needs x and y, but beside a length they may be a filament's middle, not its tip."""
    has_length = any(
        usual_role(text) == "x" and read_header(text, "x").is_length for text in table.headers
    )
    return "position beside length" if has_length and "x" not in request.choices else "position"


def only_column(table: SourceTable, columns: Columns, role: str, found: list[int]) -> int:
    """The column for a role. Copies of one column, as trackpy writes for frames, are harmless."""
    first, *others = found
    for other in others:
        same_header = table.headers[other] == table.headers[first]
        same_cells = (
            np.array_equal(columns.names[other], columns.names[first])
            if role in NAME_ROLES
            else np.array_equal(columns.numbers[other], columns.numbers[first], equal_nan=True)
        )
        if not (same_header and same_cells):
            headers = quoted([table.headers[column] for column in found])
            remedy = (
                "Rename all but one"
                if same_header
                else f"Choose with `columns={{'{role}': 'NAME'}}`"
            )
            raise InputError(
                f"{table.name} has several columns that could be {role}: {headers}. {remedy}. "
                "If they are different tracks, stack them, and add a track column."
            )
    return first


def stated_units(
    table: SourceTable, roles: dict[str, int], below: list[str]
) -> dict[str, Unit | None]:
    """The unit of each time and position, from its header or from the cell `below` that."""
    units = {
        _name_in_tracks(role): read_header(table.headers[column], role).unit
        or DIMENSIONS[role].stated_unit(below[column])
        for role, column in roles.items()
        if role in DIMENSIONS
    }
    for seed, axis in zip(SEEDS, AXES, strict=False):
        if seed in units and units[seed] is None:
            units[seed] = units.get(axis)
    if "frame" in roles:
        if units["time"] and units["time"].size:
            header = table.headers[roles["frame"]]
            raise InputError(
                f"{table.name}: the header {header!r} gives a unit of time to a column of frames. "
                "If it holds times, give `columns={'time': 'NAME'}`; if not, take the unit out."
            )
        units["time"] = FRAME
    return units


def _name_in_tracks(role: str) -> str:
    return "time" if role == "frame" else role


def _points(table: SourceTable, columns: Columns, roles: dict[str, int]) -> Points:
    numbers = {
        _name_in_tracks(role): columns.numbers[column]
        for role, column in roles.items()
        if role not in NAME_ROLES
    }
    labels = {role: Labels.of(columns.names[roles[role]]) for role in NAME_ROLES if role in roles}
    return Points(
        table, np.arange(len(numbers["time"]), dtype=np.uint32), numbers, labels, units={}
    )


def _describe_columns(table: SourceTable, roles: dict[str, int]) -> list[str]:
    used = ", ".join(f"{role} from {table.headers[column]!r}" for role, column in roles.items())
    notes = [f"Read {used}. Change this with `columns={{'ROLE': 'NAME'}}`."]
    used_headers = {table.headers[column] for column in roles.values()}
    if unused := [header for header in table.headers if header and header not in used_headers]:
        notes.append(f"Columns not used: {quoted(unused)}.")
    return notes
