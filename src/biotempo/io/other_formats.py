"""Files that are recognised but have no reader, and that the long-table reader would get wrong."""

import re
from typing import NamedTuple

from biotempo.core.errors import InputError
from biotempo.io.headers import words_of
from biotempo.io.roles import ColumnChoices
from biotempo.io.table import Table

_EXPORT = "Export the tracks as a CSV table with one row a point: track, time, x, y."

# What the text starts with, and what that makes it.
_TEXT_FORMATS = {
    r"<\?xml|<TrackMate|<Tracks": f"XML, which is not read. {_EXPORT}",
    r"<!DOCTYPE|<html": f"a web page, not a table. {_EXPORT}",
    r'\{\s*["{]|\[\s*[\[{]': f"JSON, which is not read. {_EXPORT}",
    r"MTrackJ \S+ Data File": f"an MTrackJ data file, which is not read. {_EXPORT}",
    r"!Series_": "a GEO series matrix, which holds no tracks. Check the file's name.",
}


class _TableFormat(NamedTuple):
    """Headers that mark a program's export, and the role to name in order to read it anyway."""

    headers: set[str]
    description: str
    readable_with: str | None = None


_TABLE_FORMATS = (
    _TableFormat(
        {"track id", "number spots"},
        "a TrackMate table of tracks, which has no positions. Export the spots table instead.",
    ),
    _TableFormat(
        {"spot source id", "spot target id"},
        "a TrackMate table of edges, not of positions. Export the spots table instead.",
    ),
    _TableFormat(
        {"position x", "unit", "category"},
        "an Imaris export, whose units are not read, and whose Time counts frames. If it holds "
        "one movie, give --columns frame=Time, and the Unit it shows, such as --length-unit um.",
        readable_with="frame",
    ),
    _TableFormat(
        {"x", "y", "distance", "velocity", "pixel value"},
        "an ImageJ Manual Tracking table, in which two tracks may share a number. If none do, "
        "name its track column with --columns track=NAME. X and Y are in pixels.",
        readable_with="track",
    ),
    _TableFormat(
        {"track index", "time pixels", "coordinate pixels", "time", "position"},
        "an early pylake export, which does not state its units. Give --columns time=time, "
        "with --time-unit and --length-unit.",
        readable_with="time",
    ),
)


def refuse_other_text(text: str, name: str) -> None:
    """Refuse text that is of a known format other than a table."""
    for start, description in _TEXT_FORMATS.items():
        if re.match(rf"\s*({start})", text):
            raise InputError(f"{name} is {description}")


def refuse_other_table(table: Table, choices: ColumnChoices) -> None:
    """Refuse a program's table that needs a reader of its own."""
    headers = [" ".join(words_of(header)) for header in table.headers]
    for known in _TABLE_FORMATS:
        if known.headers <= set(headers) and known.readable_with not in choices:
            raise InputError(f"{table.name} is {known.description}")
    if "position x" in headers and table.preview(headers.index("position x"))[:1] == ["X"]:
        raise InputError(
            f"{table.name} is a TrackMate spots table with several header rows, which is not "
            "read. Keep only the first, and give the units with --length-unit and --time-unit."
        )
