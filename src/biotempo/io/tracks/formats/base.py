"""The two kinds of format: a table that is known by its headers, and a file known by its start."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from biotempo.core.units import PIXEL
from biotempo.io.headers import matching_header
from biotempo.io.table import SourceTable
from biotempo.io.text import read_chunks, read_text
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.points import Points, Untangler
from biotempo.io.tracks.recording import Recording, make_recording
from biotempo.io.tracks.request import Request


class Document(NamedTuple):
    """A file that is not a table, and what messages call it."""

    path: Path
    name: str
    encoding: str | None

    def chunks(self) -> Iterator[bytes]:
        """Its bytes, a few megabytes at a time."""
        return read_chunks(self.path, self.name)

    def text(self) -> str:
        """All of its text."""
        return read_text(self.path, self.name, self.encoding)


@dataclass(frozen=True)
class FileFormat:
    """A program's own file. `format=` takes its `name`, and the pattern `start` recognises it."""

    name: str
    start: str
    read: Callable[[Document, Request], Recording]


@dataclass(frozen=True)
class TableFormat:
    """A program's table. Patterns match a header's words, in lower case and one space apart.

    Attributes
    ----------
    name
        What `format=` calls it.
    description
        What notes call it.
    marks
        Patterns that must each match a header.
    columns
        A pattern for each role whose header is not a usual one.
    pixels
        Whether positions with no unit are pixels always, or unless the user gives a unit.
    points, untangle, finish
        Its ways to find the points, to part tracks that repeat a time, and to amend the result.
    """

    name: str
    description: str
    marks: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    pixels: Literal["always", "by default", "unknown"] = "unknown"
    points: Callable[[SourceTable, Request], Points] = read_long_table
    untangle: Untangler | None = None
    finish: Callable[[Recording, Request], Recording] | None = None

    def read(self, table: SourceTable, request: Request) -> Recording:
        """The tracks of a table in this format."""
        found = {role: matching_header(table.headers, mark) for role, mark in self.columns.items()}
        request = request.with_defaults({role: header for role, header in found.items() if header})
        points = self.points(table, request)
        points = replace(points, notes=(f"Recognised {self.description}.", *points.notes))
        if "y" in points.numbers:
            # A tracker's own length, such as MTrackJ's Len, is that of the path so far.
            points = replace(points, position_kind="position")
        is_overruled = self.pixels == "by default" and request.calibration.length_unit
        if self.pixels != "unknown" and not is_overruled:
            pixels = {axis: points.units[axis] or PIXEL for axis in "xy" if axis in points.units}
            points = replace(points, units=points.units | pixels)
        recording = make_recording(points, self.untangle)
        return self.finish(recording, request) if self.finish else recording


class Companion(NamedTuple):
    """A table that lies beside tracks but holds none: what it is, its marks, and what to do."""

    description: str
    marks: tuple[str, ...]
    remedy: str


Format = FileFormat | TableFormat | Companion
