"""The times and positions in a table's columns, and their units."""

from collections.abc import Collection, Sequence

import numpy as np

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.core.units import FRAME, SECOND, Unit
from biotempo.data.tracks import AXES, SEEDS
from biotempo.io.clocks import clock_seconds, holds_clocks
from biotempo.io.table import Columns, SourceTable
from biotempo.io.tracks.headers import DIMENSIONS, NAME_ROLES, read_header
from biotempo.io.tracks.request import CLOCKS, Request


def read_columns(
    table: SourceTable,
    numbers: Sequence[tuple[str, list[int]]],
    names: Collection[int],
    request: Request,
    units_below: list[str],
) -> Columns:
    """Read the columns of some roles as numbers, and others as names.

    Clock times become numbers of the unit that is stated for them, or else of seconds.
    """
    clocks = [
        c for role, found in numbers for c in found if role == "time" and holds_clocks(table, c)
    ]
    columns = table.read([c for _, found in numbers for c in found if c not in clocks], names)
    for column in clocks:
        unit = _stated_unit(table, "time", column, units_below) or request.calibration.time_unit
        size = unit.size if unit else None
        columns.numbers[column] = clock_seconds(table, column, size) / (size or 1)
    return columns


def refuse_blank_frames(table: SourceTable) -> None:
    """Where rows are frames, a blank one may be a missing frame or no frame at all."""
    if (row := table.first_blank_row()) is not None:
        raise InputError(
            f"{table.name}, {table.locate(row)}: this row is blank, and no column gives the times. "
            "Write NA in it if it is a missing frame, or else delete it."
        )


def only_column(table: SourceTable, columns: Columns, role: str, found: list[int]) -> int:
    """The column for a role. Copies of one column, as trackpy writes for frames, are harmless."""
    first, *others = found
    for other in others:
        same_header = table.headers[other] == table.headers[first]
        same_cells = (
            np.array_equal(columns.names[other].as_array(), columns.names[first].as_array())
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
    table: SourceTable, roles: dict[str, int], below: list[str], request: Request
) -> dict[str, Unit | None]:
    """The unit of each time and position, from its header or from the cell `below` that."""
    units = {
        "time" if role in CLOCKS else role: _stated_unit(table, role, column, below)
        for role, column in roles.items()
        if role in DIMENSIONS
    }
    for seed, axis in zip(SEEDS, AXES, strict=False):
        if seed in units and units[seed] is None:
            units[seed] = units.get(axis)
    unit = units.get("time")
    if "time" in roles:
        is_bare_clock = holds_clocks(table, roles["time"]) and not request.calibration.time_unit
        return units | {"time": unit or (SECOND if is_bare_clock else None)}
    if unit and unit.size:
        raise InputError(
            f"{table.name}: the header {table.headers[roles['frame']]!r} gives a unit of time to a "
            "column of frames. If it holds times, give `columns={'time': 'NAME'}`; if not, take "
            "the unit out."
        )
    return units | {"time": FRAME}


def _stated_unit(table: SourceTable, role: str, column: int, below: list[str]) -> Unit | None:
    unit = read_header(table.headers[column], role).unit
    return unit or DIMENSIONS[role].stated_unit(below[column])
