"""The track coordinates of pylake, which gives each in the kymograph's pixels and calibrated."""

import re
from dataclasses import replace

from biotempo.core.units import LENGTH, SECOND
from biotempo.io.headers import matching_header
from biotempo.io.labels import Labels
from biotempo.io.table import SourceTable
from biotempo.io.tracks.formats.base import TableFormat
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.request import Request


def read_coordinates(table: SourceTable, request: Request) -> Points:
    """The calibrated columns, or the pixels where a pixel size is given and they are not in um."""
    time = matching_header(table.headers, "time( seconds)?")
    x = matching_header(table.headers, "position( .*)?")
    bracket = re.search(r"\(.*\)", x or "")
    unit = LENGTH.stated_unit(bracket[0]) if bracket else None
    if x is None or (request.calibration.pixel_size and not (unit and unit.size)):
        x = matching_header(table.headers, "coordinate pixels")
    clock = {"time": time} if time else {"frame": matching_header(table.headers, "time pixels")}
    request = request.with_defaults({"x": x, **clock})

    points = read_long_table(table, request)
    # The earliest files do not say that their times are seconds.
    units = {"time": points.units["time"] or SECOND, "x": points.units["x"] or unit}
    points = replace(points, units=points.units | units)
    if track := points.labels.get("track"):
        points = points.with_labels(track=Labels.merging(track.codes, [*map(_whole, track.names)]))
    return points


def _whole(name: str) -> str:
    """Some versions write track 1 as 1.000000000000000000e+00."""
    return f"{float(name):.0f}" if re.fullmatch(r"\d\.\d+e\+0\d", name) else name


FORMATS = (
    TableFormat(
        "pylake",
        "a pylake table of tracks",
        ("(track|line) index", "time pixels", "coordinate pixels"),
        {"track": "(track|line) index"},
        points=read_coordinates,
    ),
)
