"""The design sheet: a row for each file, folder or track, with what the data do not say."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.formulas import unguarded
from biotempo.core.phrases import quoted
from biotempo.core.units import parse_duration, parse_length
from biotempo.data.tracks import Tracks
from biotempo.io.cells import MISSING_NUMBERS, NUMBER
from biotempo.io.delimited import DelimitedTable
from biotempo.io.frames import as_pandas
from biotempo.io.sources import as_path
from biotempo.io.table import FrameTable, SourceTable
from biotempo.io.text import read_text
from biotempo.io.tracks.folders import DEFAULT_LABELS, GROUPS
from biotempo.io.tracks.headers import read_header, usual_role

SCALES = ("pixel_size", "frame_interval")
_HEADERS = {
    "file": "(file|path|folder)s?(name|path)?",
    "pixel_size": "(pixel|px)(size|width)",
    "frame_interval": "(frame|time)?interval|dt",
}
_AMBIGUOUS_COMMA = re.compile(r"[1-9]\d{0,2},\d{3}(?!\d)")


@dataclass(frozen=True)
class DesignRow:
    """One row of a sheet. `labels` has the condition and the replicate, if they are filled in."""

    key: str
    labels: dict[str, str]
    pixel_size: float | None
    frame_interval: float | None


@dataclass(frozen=True)
class DesignSheet:
    """A sheet's rows, by the file or the track that each names."""

    name: str
    path: Path | None
    is_by_track: bool
    rows: dict[str, DesignRow]
    notes: tuple[str, ...]


def design_sheet(tracks: Tracks) -> pd.DataFrame:
    """The design sheet of some tracks, to fill in and give back as `design`.

    Parameters
    ----------
    tracks
        From `read_tracks`.

    Returns
    -------
    pandas.DataFrame
        Text, empty where nothing is known. For several files, a row each: file, condition,
        replicate, pixel_size, frame_interval. For one file or a data frame, a row for each track:
        track, condition, replicate.

    Examples
    --------
    >>> from biotempo.io import read_tracks
    >>> spots = pd.DataFrame({"track": ["a", "b"], "t": 0, "x": 0, "condition": ["wt", "ko"]})
    >>> design_sheet(read_tracks(spots)).to_numpy().tolist()
    [['a', 'wt', ''], ['b', 'ko', '']]
    """
    if len(tracks.design) > 1:
        return tracks.design.copy()
    sheet = tracks.labels.astype(object)
    for group, default in DEFAULT_LABELS.items():
        if (sheet[group] == default).all():
            sheet[group] = ""
    return sheet


def read_design_sheet(design: object, encoding: str | None) -> DesignSheet:
    """Read a sheet from a file or a data frame."""
    path = as_path(design)
    table = _open(design, path, encoding)
    columns = _find_columns(table)
    is_by_track = "file" not in columns
    cells = [table.names(column).as_array() for column in columns.values()]
    rows: dict[str, DesignRow] = {}
    for row, values in enumerate(zip(*cells, strict=True)):
        filled = {role: unguarded(cell) for role, cell in zip(columns, values, strict=True) if cell}
        if not filled:
            continue
        key_role = "track" if is_by_track else "file"
        key = _as_key(filled.get(key_role, ""), is_path=not is_by_track)
        entry = DesignRow(
            key,
            {group: filled[group] for group in GROUPS if group in filled},
            *(_scale(table, row, columns.get(role), filled.get(role), role) for role in SCALES),
        )
        if not key or rows.setdefault(key, entry) != entry:
            problem = f"{key!r} has an earlier row that differs" if key else "the cell is empty"
            raise table.cell_error(
                row, columns[key_role], f"{problem}. Give each {key_role} one row."
            )
    unused = [
        text for column, text in enumerate(table.headers) if text and column not in columns.values()
    ]
    notes = (f"Columns of {table.name} not used: {quoted(unused)}.",) if unused else ()
    return DesignSheet(table.name, path, is_by_track, rows, notes)


def _open(design: object, path: Path | None, encoding: str | None) -> SourceTable:
    if path:
        text = read_text(path, path.name, encoding)
        return DelimitedTable(text, path.name, lambda cells: len({*map(_role, cells)} - {None}))
    if (frame := as_pandas(design)) is None:
        raise InputError(
            f"This {type(design).__name__} is not a design sheet. Give a path or a data frame."
        )
    return FrameTable(frame, "the design sheet")


def _role(header: str) -> str | None:
    for role, pattern in _HEADERS.items():
        if re.fullmatch(
            pattern, read_header(header, "time" if role == "frame_interval" else "x").name
        ):
            return role
    usual = usual_role(header)
    return usual if usual in ("track", *GROUPS) else None


def _find_columns(table: SourceTable) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, header in enumerate(table.headers):
        if (role := _role(header)) and columns.setdefault(role, column) != column:
            both = quoted([table.headers[columns[role]], header])
            raise InputError(f"{table.name} has two columns for {role}: {both}. Keep one.")
    keys = columns.keys() & {"file", "track"}
    has_scales = not columns.keys().isdisjoint(SCALES)
    if len(keys) != 1 or len(columns) < 2 or (has_scales and "track" in keys):
        raise InputError(
            f"{table.name} has the columns {quoted(table.headers)}. A design sheet needs either "
            "file, with any of condition, replicate, pixel_size and frame_interval; or track, "
            "with condition or replicate."
        )
    return columns


def _as_key(name: str, *, is_path: bool) -> str:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    return "/".join(part for part in parts if part not in ("", ".", "..")) if is_path else name


def _scale(
    table: SourceTable, row: int, column: int | None, cell: str | None, role: str
) -> float | None:
    """A pixel size in um or an interval in s. A bare number has the header's unit, if any."""
    if column is None or cell is None or cell in MISSING_NUMBERS:
        return None
    if _AMBIGUOUS_COMMA.match(cell):
        raise table.cell_error(
            row,
            column,
            f"the comma in {cell!r} may mark decimals or thousands. Use a point, or none.",
        )
    measure, parse = ("x", parse_length) if role == "pixel_size" else ("time", parse_duration)
    unit = read_header(table.headers[column], measure).unit
    suffix = unit.symbol if unit and NUMBER.fullmatch(cell) else ""
    try:
        return parse(cell.replace(",", ".") + suffix)
    except InputError as error:
        raise table.cell_error(row, column, str(error)) from error
