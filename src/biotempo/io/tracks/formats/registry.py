"""Every format, and how one is recognised. The first that fits a file is its format."""

import re
from functools import lru_cache

from biotempo.core.errors import InputError
from biotempo.io.headers import matching_header
from biotempo.io.table import SourceTable
from biotempo.io.tracks.errors import CompanionError
from biotempo.io.tracks.formats import (
    imagej_roi,
    imaris,
    isbi,
    kymobutler,
    manual_tracking,
    mtrackj,
    plain,
    pylake,
    trackmate_table,
    trackmate_xml,
)
from biotempo.io.tracks.formats.base import Companion, FileFormat, Format, TableFormat
from biotempo.io.tracks.headers import usual_role
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.recording import Recording, make_recording
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.wide_table import read_wide_table

FORMATS: tuple[Format, ...] = (
    *trackmate_table.FORMATS,
    *trackmate_xml.FORMATS,
    *imaris.FORMATS,
    *manual_tracking.FORMATS,
    *mtrackj.FORMATS,
    *pylake.FORMATS,
    *kymobutler.FORMATS,
    *imagej_roi.FORMATS,
    *isbi.FORMATS,
    *plain.FORMATS,
)
_FILES = [each for each in FORMATS if isinstance(each, FileFormat)]
_TABLES = [each for each in FORMATS if isinstance(each, TableFormat)]
LAYOUTS = ("long", "wide")


def check_format(name: str) -> str:
    """The value of `format=`, if there is such a format."""
    names = ["auto", *LAYOUTS, *sorted({each.name for each in _FILES} | {t.name for t in _TABLES})]
    if name not in names:
        raise InputError(f"`format=` must be one of {', '.join(names)} for tracks, not {name!r}.")
    return name


def file_format(start: str, wanted: str) -> FileFormat | None:
    """The format of a file that starts with this text, or None if it is to be read as a table."""
    allowed = [each for each in _FILES if wanted in ("auto", each.name)]
    found = [each for each in allowed if re.match(each.start, start, re.DOTALL)]
    may_be_table = wanted in ("auto", *(each.name for each in _TABLES))
    return next(iter(found if may_be_table else found or allowed), None)


def read_table(table: SourceTable, request: Request) -> Recording:
    """The tracks of a table of any program, or of none."""
    if request.format == "auto":
        known = _recognise(tuple(table.headers))
    else:
        known = next((each for each in _TABLES if each.name == request.format), None)
        if not known and request.format not in LAYOUTS:
            raise InputError(f"`format={request.format!r}` is for a file, not a data frame.")
    if isinstance(known, TableFormat):
        return known.read(table, request)
    if known and not request.choices.get("x"):
        raise CompanionError(table.name, known.description, known.remedy)
    wide = None if request.format == "long" else read_wide_table(table, request)
    return make_recording(read_long_table(table, request) if wide is None else wide)


@lru_cache(maxsize=64)
def _recognise(headers: tuple[str, ...]) -> TableFormat | Companion | None:
    # A table that the user has made from an export may keep its marks, yet hold tracks.
    roles = set(map(usual_role, headers))
    has_tracks = "x" in roles and not roles.isdisjoint({"time", "frame"})
    for known in FORMATS:
        if not isinstance(known, FileFormat) and all(
            matching_header(headers, mark) for mark in known.marks
        ):
            return None if isinstance(known, Companion) and has_tracks else known
    return None
