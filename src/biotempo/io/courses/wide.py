"""Matrices: one row a feature, as featureCounts writes, or one row a sample."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import MISSING_NUMBERS, NUMBER
from biotempo.io.courses.annotations import Annotations, read_cells
from biotempo.io.courses.design import Matrix, numbered_apart, refuse_too_large
from biotempo.io.courses.headers import (
    ROLES,
    candidates,
    chosen_columns,
    columns_of_kind,
    kind_of,
    split_unit,
    symbol_column,
)
from biotempo.io.courses.times import to_number
from biotempo.io.table import SourceTable

_NO_HEADER = re.compile(r"|Unnamed: \d+")
_SECOND_HEADERS = ("time", "timepoint", "replicate", "condition", "sample", "strain", "treatment")
_FEATURECOUNTS = ["Geneid", "Chr", "Start", "End", "Strand", "Length"]


def holds_text(table: SourceTable, column: int) -> bool:
    """Whether a column's first cells are mostly words, rather than numbers with a slip."""
    cells = [cell for cell in table.preview(column) if cell not in MISSING_NUMBERS]
    numbers = sum(bool(NUMBER.fullmatch(cell)) or cell.lower().endswith("inf") for cell in cells)
    return numbers < len(cells) / 2


def read_features_by_samples(
    table: SourceTable, choices: ColumnChoices, is_listed: Callable[[str], bool]
) -> Matrix:
    """Read a matrix whose headers name the samples. `is_listed` says if a sheet has a sample."""
    columns = [c for c in range(len(table.headers)) if _is_sample(table, c, is_listed)]
    name_column = _feature_column(table, choices, columns)
    columns = [column for column in columns if column != name_column]
    if not columns:
        raise InputError(
            f"{table.name} has no columns of numbers among {quoted(table.headers)}. Give a matrix "
            "with a row for each feature and a column for each sample."
        )
    if not is_listed(table.headers[columns[0]]):
        _refuse_missing_header(table, columns)
    values, names = _read_block(table, columns, name_column)
    kept = np.flatnonzero((names != "") | ~np.isnan(values).all(axis=1))
    _refuse_design_in_rows(table, names[kept].tolist())
    is_featurecounts = table.headers[: len(_FEATURECOUNTS)] == _FEATURECOUNTS
    notes = [
        f"Read {'featureCounts output' if is_featurecounts else 'a matrix'}, one row a feature."
    ]
    others = [h for c, h in enumerate(table.headers) if h and c not in {*columns, name_column}]
    if others and name_column is not None:
        notes.append(
            f"Named the features by the column {table.headers[name_column]!r}, and did not use "
            f"{quoted(others)}. To name them by another, give `columns={{'feature': 'NAME'}}`."
        )
    features = [names[row] or f"row {row + 1}" for row in kept]
    samples = [table.headers[column] for column in columns]
    symbols = None
    if (column := symbol_column(table, choices, name_column)) is not None:
        symbols = np.asarray(table.read([], [column]).names[column], object)[kept]
    return Matrix(table.name, features, samples, values[kept], symbols=symbols, notes=tuple(notes))


def read_samples_by_features(
    table: SourceTable, choices: ColumnChoices, *, has_sheet: bool
) -> Matrix:
    """Read a table with one row a sample: columns that describe it, and a column a feature."""
    describing = _describing_columns(table, choices)
    columns = [column for column in range(len(table.headers)) if column not in describing]
    if not columns:
        raise InputError(
            f"{table.name} describes samples but holds no measurements. If it is a sample sheet, "
            "give the matrix as the file to read, and this as `samples=`."
        )
    values, _ = _read_block(table, columns, None)
    cells = read_cells(table, describing or [0])
    kept = (cells != "").any(axis=1).to_numpy() | ~np.isnan(values).all(axis=1)
    cells = cells[kept]
    unique = (c for c in describing if cells[c].is_unique and holds_text(table, c))
    name_column = next(iter([*candidates(table, choices, "sample"), *unique]), None)
    if name_column is None:
        samples, names = [f"row {row + 1}" for row in cells.index], []
    else:
        samples = numbered_apart(cells[name_column].to_list())
        names = [cells[name_column].to_list()]
    # Names supply only what no column does: beside a time, "a1" and "b1" are mere labels.
    annotations = Annotations(table, cells, choices)
    design = None if has_sheet else annotations.design([] if annotations.has_times else names)
    features = [table.headers[column] for column in columns]
    note = f"Read a matrix, one row a sample, with the features {quoted(features)}."
    error_columns = candidates(table, choices, "standard_error")
    errors = None
    if len(error_columns) == len(columns):
        errors = _read_block(table, error_columns, None)[0][kept].T
    return Matrix(table.name, features, samples, values[kept].T, design, errors, notes=(note,))


def _describing_columns(table: SourceTable, choices: ColumnChoices) -> list[int]:
    """The columns that are not features, in a table with one row a sample."""
    chosen = {column for role in ROLES for column in chosen_columns(table, choices, role) or ()}
    times = candidates(table, choices, "time", "dose")

    def describes(column: int, header: str) -> bool:
        if column in chosen or _NO_HEADER.fullmatch(header) or holds_text(table, column):
            return True
        if (column in times[1:] and not split_unit(header)[1]) or kind_of(header) == "dose":
            # A treatment has a few levels. The gene T, or a pH that was measured, has many.
            cells = table.preview(column)
            return column in times[:1] or len(set(cells)) <= len(cells) / 2
        return kind_of(header) not in (None, "value", "feature", "annotation")

    return [column for column, header in enumerate(table.headers) if describes(column, header)]


def _is_sample(table: SourceTable, column: int, is_listed: Callable[[str], bool]) -> bool:
    header = table.headers[column]
    if is_listed(header):
        return True
    if kind_of(header) in ("feature", "annotation"):
        return False
    cells = table.preview(column)
    has_numbers = any(map(NUMBER.fullmatch, cells))
    if _NO_HEADER.fullmatch(header):
        return column > 0 and has_numbers
    # A header with a number in it may hold a time, so a slip below it is reported, not skipped.
    if re.search(r"\d", header):
        return (has_numbers and column > 0) or not holds_text(table, column)
    return column > 0 and has_numbers and not holds_text(table, column)


def _refuse_missing_header(table: SourceTable, samples: list[int]) -> None:
    """A first row of numbers holds times if they rise, or if its corner is plainly a header."""
    corner, headers = table.headers[0], [table.headers[column] for column in samples]
    if not corner or kind_of(corner) or not all(map(NUMBER.fullmatch, headers)):
        return
    numbers = list(dict.fromkeys(map(to_number, headers)))
    if numbers != sorted(numbers):
        raise InputError(
            f"{table.name} seems to have no header: it starts with {quoted(table.headers[:4])}. "
            "Add a first row with 'feature' and then the samples' names."
        )


def _refuse_design_in_rows(table: SourceTable, names: list[str]) -> None:
    """A second header, or a block of rows for each condition, would be read as features."""
    is_lone_blank = names[:1] == [""] and len(names) > 1 and names.count("") == 1
    if is_lone_blank or (names and names[0].lower() in _SECOND_HEADERS):
        raise InputError(
            f"{table.name}, {table.locate(0)}: this seems to be a second header. Keep one, with "
            "names such as wt_2h_r1. If the row is a feature, give it another name."
        )
    for column in columns_of_kind(table, "condition", "replicate"):
        if 0 < len(set(names) - {""}) <= len(names) / 2:
            raise InputError(
                f"{table.name} has each feature once for each {table.headers[column]!r}. Give each "
                "sample a column of its own, with names such as wt_2h_r1, or save a long table."
            )


def _feature_column(table: SourceTable, choices: ColumnChoices, samples: list[int]) -> int | None:
    if (chosen := chosen_columns(table, choices, "feature")) is not None:
        return next(iter(chosen), None)
    others = [column for column in range(len(table.headers)) if column not in samples]
    if len(others) > 1 and others[0] == 0 and _NO_HEADER.fullmatch(table.headers[0]):
        first = table.preview(0)
        # R and pandas write the row numbers of a table whose names are in a column.
        if any(first == [str(row + start) for row in range(len(first))] for start in (0, 1)):
            return others[1]
    return next(iter(others), None)


def _read_block(
    table: SourceTable, columns: list[int], name_column: int | None
) -> tuple[NDArray[np.float64], NDArray[np.object_]]:
    """The numbers of some columns, rows x columns, and each row's name."""
    read = table.read(columns, [] if name_column is None else [name_column])
    rows = len(read.numbers[columns[0]])
    refuse_too_large(table.name, rows, len(columns))
    values = np.column_stack([read.numbers[column] for column in columns])
    if name_column is None:
        return values, np.full(rows, "", object)
    return values, np.asarray(read.names[name_column], object)
