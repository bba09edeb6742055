"""The tables that programs export, each known by its headers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from biotempo.core.units import PIXEL
from biotempo.io.headers import matching_header
from biotempo.io.table import SourceTable
from biotempo.io.tracks.errors import CompanionError
from biotempo.io.tracks.formats import imaris, manual_tracking, pylake, trackmate_table
from biotempo.io.tracks.formats.imagej import uncalibrated_as_frames
from biotempo.io.tracks.headers import usual_role
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.points import Points, Untangler
from biotempo.io.tracks.recording import Recording, make_recording
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.wide_table import read_wide_table


@dataclass(frozen=True)
class TableFormat:
    """A program's table. Patterns match a header's words, in lower case and one space apart.

    Attributes
    ----------
    description
        What notes and errors call the table.
    marks
        Patterns that must each match a header.
    columns
        A pattern for each role whose header is not a usual one.
    pixels
        Whether positions with no unit are pixels always, or unless the user gives a unit.
    is_imagej
        Whether the program writes seconds for the frames of an uncalibrated image.
    refusal
        If the table holds no tracks, what to do instead.
    """

    description: str
    marks: tuple[str, ...]
    columns: Mapping[str, str] = field(default_factory=dict)
    pixels: Literal["always", "by default", "unknown"] = "unknown"
    is_imagej: bool = False
    read: Callable[[SourceTable, Request], Points] = read_long_table
    untangle: Untangler | None = None
    refusal: str = ""


_SPOTS_INSTEAD = "Export the spots table instead."
TRACKMATE_SPOTS = TableFormat(
    "a TrackMate spots table",
    ("track id", "position x|spot id", "position t|t", "frame"),
    is_imagej=True,
    read=trackmate_table.read_spots,
    untangle=trackmate_table.separate_branches,
)
# The first whose marks are all found is the table's format.
FORMATS = (
    TRACKMATE_SPOTS,
    TableFormat(
        "a TrackMate table of tracks, which has no positions",
        ("track id", "number spots|number of spots in track|n spots"),
        refusal=_SPOTS_INSTEAD,
    ),
    TableFormat(
        "a TrackMate table of edges, not of positions",
        ("spot source id|source spot id", "spot target id|target spot id"),
        refusal=_SPOTS_INSTEAD,
    ),
    TableFormat(
        "a TrackMate table of branches, which has no positions",
        ("n predecessors", "n successors"),
        refusal=_SPOTS_INSTEAD,
    ),
    TableFormat(
        "an Imaris table of positions",
        ("position x( .*)?", "category|collection|birth.*|time index", "track ?id|parent|unit"),
        {"track": "track ?id|parent"},
        read=imaris.read_positions,
    ),
    *(
        TableFormat(
            "an Imaris statistic other than the positions",
            marks,
            refusal="Export the statistic Position instead.",
        )
        for marks in [("unit", "category", "id"), ("variable", "value", "unit")]
    ),
    TableFormat(
        "an ImageJ Manual Tracking table",
        ("x", "y", "distance", "velocity", r"slice n\w{0,2}( \w+)?|pixel value"),
        {"track": r"track n\w{0,2}( \w+)?", "frame": r"slice n\w{0,2}( \w+)?"},
        pixels="always",
        untangle=manual_tracking.separate_reused_numbers,
    ),
    TableFormat(
        "an MTrackJ table of points",
        ("tid", "pid"),
        {"track": "tid", "movie": "cid"},
        is_imagej=True,
    ),
    TableFormat(
        "an MTrackJ table of tracks or clusters, which has no positions",
        ("tid|cid", "points"),
        refusal="Save the .mdf file, or the table of points, instead.",
    ),
    TableFormat(
        "a pylake table of tracks",
        ("(track|line) index", "time pixels", "coordinate pixels"),
        {"track": "(track|line) index"},
        read=pylake.read_coordinates,
    ),
    TableFormat("a Mosaic table", ("trajectory", "frame", "m0", "npscore"), pixels="by default"),
    TableFormat(
        "a trackpy table", ("particle", "frame", "mass", "raw mass|ecc|ep"), pixels="by default"
    ),
    TableFormat(
        "a design sheet, which counts only if it is given with `design=`",
        ("file( ?name)?", "condition|replicate|pixel size.*|frame interval.*"),
        refusal="Name the files of tracks too.",
    ),
)


def read_table(table: SourceTable, request: Request) -> Recording:
    """The tracks of a table of any program, or of none."""
    known = _recognise(tuple(table.headers))
    if known is None or (known.refusal and request.choices.get("x")):
        wide = read_wide_table(table, request)
        return make_recording(read_long_table(table, request) if wide is None else wide)
    if known.refusal:
        raise CompanionError(table.name, known.description, known.refusal)
    return read_as(known, table, request)


def read_as(known: TableFormat, table: SourceTable, request: Request) -> Recording:
    """The tracks of a table whose format is known."""
    columns = {
        role: matching_header(table.headers, pattern) for role, pattern in known.columns.items()
    }
    request = request.with_defaults({role: header for role, header in columns.items() if header})
    points = known.read(table, request)
    points = replace(points, notes=(f"Recognised {known.description}.", *points.notes))
    if "y" in points.numbers:
        # A tracker's own length, such as MTrackJ's Len, is that of the path so far.
        points = replace(points, position_kind="position")
    is_overruled = known.pixels == "by default" and request.calibration.length_unit
    if known.pixels != "unknown" and not is_overruled:
        pixels = {axis: points.units[axis] or PIXEL for axis in "xy" if axis in points.units}
        points = replace(points, units=points.units | pixels)
    recording = make_recording(points, known.untangle)
    return uncalibrated_as_frames(recording, request) if known.is_imagej else recording


@lru_cache(maxsize=64)
def _recognise(headers: tuple[str, ...]) -> TableFormat | None:
    # A table that the user has made from an export may keep its marks, yet hold tracks.
    has_tracks = {"x", "time"} <= {
        "time" if role == "frame" else role for role in map(usual_role, headers)
    }
    for known in FORMATS:
        if all(matching_header(headers, mark) for mark in known.marks):
            return None if known.refusal and has_tracks else known
    return None
