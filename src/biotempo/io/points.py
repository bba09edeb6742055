"""The points of a map: a distance matrix, or a table of measures with a row for each."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.cells import MISSING_NUMBERS, NUMBER, SUMMARY_NAMES, is_fractional
from biotempo.io.delimited import DelimitedTable
from biotempo.io.options import PointFileOptions
from biotempo.io.table import SourceTable
from biotempo.io.text import read_text

# Headers of columns whose whole numbers are names.
NAME_HEADERS = {"id", "name", "label", "sample", "condition", "replicate", "track", "index"}


@dataclass(frozen=True, eq=False)
class MapPoints:
    """Numbers indexed by the points' names, the rows that were left out, and what was assumed."""

    table: pd.DataFrame
    is_matrix: bool
    excluded: pd.DataFrame
    notes: tuple[str, ...]


def read_points(path: Path, options: PointFileOptions) -> MapPoints:
    """Read a table. It is a distance matrix if its headers name its rows, or its diagonal is zero.

    Columns of text name the rows, as does the column headed `names`. A matrix's values are left
    for the map to check.
    """
    table = DelimitedTable(read_text(path, path.name, options.encoding), path.name, lambda cells: 0)
    name_columns = _name_columns(table, options.names)
    frame = _frame(table, name_columns)
    is_summary = frame.index.str.lower().isin(SUMMARY_NAMES) & ~frame.index.isin(frame.columns)
    reasons = dict.fromkeys(frame.index[is_summary], "a summary of the other rows")
    frame = frame[~is_summary]
    is_matrix = _looks_like_matrix(frame) if options.kind == "auto" else options.kind == "distances"
    if is_matrix:
        frame, notes = _mirrored(frame)
    else:
        frame = frame.dropna(axis="columns", how="all")
        reasons |= _incomplete_rows(frame, path.name)
        frame, used = frame.dropna(), quoted(list(frame.columns))
        notes = (f"{path.name} was read as a table of measures, with a point in each row: {used}.",)
    excluded = pd.DataFrame(reasons.items(), columns=["point", "reason"])
    return MapPoints(frame, is_matrix, excluded, table.notes + notes)


def _incomplete_rows(frame: pd.DataFrame, name: str) -> dict[str, str]:
    lacking = frame.isna().to_numpy()
    incomplete = lacking.any(axis=1)
    if incomplete.any() and np.count_nonzero(~incomplete) < 2:
        raise InputError(
            f"{name}: column {frame.columns[lacking.sum(axis=0).argmax()]!r} has empty cells, "
            "which leaves fewer than two complete rows. Fill them in, or delete it."
        )
    rows = zip(frame.index, lacking, strict=True)
    return {point: f"no value of {frame.columns[row][0]}" for point, row in rows if row.any()}


def _name_columns(table: SourceTable, chosen: str | None) -> list[int]:
    if chosen is not None and chosen not in table.headers:
        raise InputError(
            f"{table.name} has no column {chosen!r}. Give `names=` one of {quoted(table.headers)}."
        )
    return [
        column
        for column, header in enumerate(table.headers)
        if header == chosen or _holds_names(table, column)
    ]


def _holds_names(table: SourceTable, column: int) -> bool:
    cells = table.preview(column)
    filled = [cell for cell in cells if cell not in MISSING_NUMBERS]
    if table.holds_text(column):
        return True
    if not table.has_header:
        # A header of numbers passes for a row. Its corner is empty, and it repeats the names below.
        return column == 0 and cells[:2] == ["", *table.preview(1)[:1]]
    header = table.headers[column].lower()
    if column > 0:
        return header in NAME_HEADERS and bool(filled) and not is_fractional(filled)
    counts_rows = len(filled) > 3 and filled == [str(row + 1) for row in range(len(filled))]
    return header in NAME_HEADERS | {""} or counts_rows or filled[:3] == table.headers[1:4]


def _frame(table: SourceTable, name_columns: list[int]) -> pd.DataFrame:
    """The numbers, with the names of their rows and columns. Blank rows and columns are dropped."""
    number_columns = [column for column in range(len(table.headers)) if column not in name_columns]
    if not number_columns or not table.preview(0):
        raise InputError(
            f"{table.name} has no numbers. Give a distance matrix, or a table with a row for each "
            "point and a column for each measure."
        )
    cells = table.read(number_columns, name_columns)
    values = np.column_stack([cells.numbers[column] for column in number_columns])
    labels = [cells.names[column].as_array() for column in name_columns]
    # Further text, such as remarks, joins a name only where it is needed to tell rows apart.
    if labels and len(set(labels[0])) == len(values):
        del labels[1:]
    parts = zip(*labels, strict=True)
    rows = ["/".join(filter(None, part)) for part in parts] or [""] * len(values)
    headers = [table.headers[column] if table.has_header else "" for column in number_columns]
    if not table.has_header and name_columns and not rows[0]:
        headers, rows, values = [f"{value:.15g}" for value in values[0]], rows[1:], values[1:]
    frame = pd.DataFrame(values, pd.Index(rows, dtype=object), pd.Index(headers, dtype=object))
    empty = frame.isna().to_numpy()
    frame = frame.loc[
        ~empty.all(axis=1) | (frame.index != ""), ~empty.all(axis=0) | (frame.columns != "")
    ]
    if not name_columns and table.has_header and _has_zero_diagonal(frame.to_numpy()):
        frame.index = frame.columns
    frame.index = pd.Index(_numbered(frame.index), dtype=object, name="point")
    frame.columns = pd.Index(_numbered(frame.columns))
    return frame


def _numbered(names: "pd.Index[str]") -> list[str]:
    """A number for whatever has no name, and a count after a name that repeats."""
    filled = pd.Series(
        [name or str(place) for place, name in enumerate(names, start=1)], dtype=object
    )
    counts = (filled.groupby(filled).cumcount() + 1).astype(str)
    return list(filled.where(~filled.duplicated(keep=False), filled + " #" + counts.astype(object)))


def _has_zero_diagonal(values: Floats) -> bool:
    return values.shape[0] == values.shape[1] and not np.nan_to_num(values.diagonal()).any()


def _looks_like_matrix(frame: pd.DataFrame) -> bool:
    """Also where it is a faulty one, which must be refused rather than mapped as measures."""
    values, side = frame.to_numpy(), min(frame.shape)
    words = [name for name in frame.columns if not NUMBER.fullmatch(name)]
    if frame.index.isin(words).sum() > side / 2:
        return True
    square = values[:side, :side]
    zeros = np.count_nonzero(np.nan_to_num(square.diagonal()) == 0)
    is_hollow = zeros > side / 2 and np.count_nonzero(square == 0) <= side * (side + 1) / 2
    is_symmetric = np.array_equal(square, square.T, equal_nan=True)
    return side > 1 and max(frame.shape) <= side + 1 and bool(is_hollow or is_symmetric)


def _mirrored(frame: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """A matrix of which one half was left empty, made whole. An empty diagonal is zero."""
    values = frame.to_numpy(copy=True)
    if values.shape[0] != values.shape[1] or not np.isnan(values).any():
        return frame, ()
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    empty, below = np.isnan(values), np.tri(len(values), k=-1, dtype=bool)
    notes: tuple[str, ...] = ()
    if empty[below].all() or empty[below.T].all():
        values = np.where(empty, values.T, values)
        notes = ("Half of the matrix is empty, and was taken to mirror the other.",)
    return pd.DataFrame(values, frame.index, frame.columns), notes
