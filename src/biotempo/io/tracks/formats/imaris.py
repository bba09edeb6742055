"""The statistic Position of Imaris, whose Time is an index and whose unit is a column."""

import re
from dataclasses import replace

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.core.units import LENGTH
from biotempo.data.tracks import AXES
from biotempo.io.headers import matching_header, plain_header
from biotempo.io.labels import Labels
from biotempo.io.table import SourceTable
from biotempo.io.tracks.errors import CompanionError
from biotempo.io.tracks.formats.base import Companion, Format, TableFormat
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.request import Request

_REMEDY = "Export the statistic Position instead, which has X, Y and Z in one table."
_TIMES = r"(birth|time) \w{1,3}"
# Each image, and each set of spots or surfaces in it, numbers its tracks afresh.
_MOVIES = r"(original )?(image|component|file|movie|dataset) ?(name|id)?|surpass object"


def read_positions(table: SourceTable, request: Request) -> Points:
    """The points, with their unit, and with the movie that each is from."""
    columns = {axis: matching_header(table.headers, f"position {axis}( .*)?") for axis in AXES}
    time = matching_header(table.headers, _TIMES)
    frame = matching_header(table.headers, "time index") or matching_header(table.headers, "time")
    is_time_wanted = time and not (frame and request.calibration.expects_frames)
    columns |= {"time": time} if is_time_wanted else {"frame": frame}
    if not columns["y"] and "y" not in request.choices:
        raise CompanionError(table.name, "one axis of Imaris's positions", _REMEDY)
    if "track" not in request.choices:
        raise InputError(
            f"{table.name} has Imaris positions but no TrackID. Track, and export again."
        )
    points = read_long_table(
        table, request.with_defaults({role: header for role, header in columns.items() if header})
    )
    return _with_unit(points if "movie" in request.choices else _with_movies(points))


def _with_unit(points: Points) -> Points:
    table = points.source
    header = matching_header(table.headers, "unit")
    if header is None:
        return points
    names = table.names(table.headers.index(header)).used()
    units = {LENGTH.stated_unit(f"({name})") for name in names if name}
    if len(units) > 1:
        raise InputError(
            f"{table.name} has rows in different units: {quoted(names)}. Give each its own file."
        )
    unit = next(iter(units), None)
    axes = {axis: points.units[axis] or unit for axis in AXES if axis in points.units}
    return replace(points, units=points.units | axes)


def _with_movies(points: Points) -> Points:
    table = points.source
    found = [c for c, text in enumerate(table.headers) if re.fullmatch(_MOVIES, plain_header(text))]
    names = table.read([], found).names if found else {}
    parts = {column: part for column, part in names.items() if len(part.used()) > 1}
    if not parts:
        return points
    headers = quoted([table.headers[column] for column in parts])
    return points.with_labels(movie=Labels.joined(list(parts.values()))).with_notes(
        f"Told movies apart by {headers}. Change this with `columns={{'movie': 'NAME'}}`."
    )


_OTHER = "an Imaris statistic other than the positions"
FORMATS: tuple[Format, ...] = (
    TableFormat(
        "imaris",
        "an Imaris table of positions",
        ("position x( .*)?", "category|collection|birth.*|time index", "track ?id|parent|unit"),
        {"track": "track ?id|parent"},
        points=read_positions,
    ),
    Companion(_OTHER, ("unit", "category", "id"), _REMEDY),
    Companion(_OTHER, ("variable", "value", "unit"), _REMEDY),
)
