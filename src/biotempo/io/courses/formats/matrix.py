"""Matrices with one row a feature, as featureCounts and most pipelines write."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import NUMBER, is_fractional
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.groups import joined
from biotempo.io.courses.headers import (
    BLOCKS,
    NO_HEADER,
    candidates,
    chosen_columns,
    columns_of_kind,
    kind_of,
    symbol_column,
)
from biotempo.io.courses.matrix import Annotations, Matrix, numbered_apart, refuse_too_large
from biotempo.io.courses.sources import CourseSource
from biotempo.io.courses.times import to_number
from biotempo.io.numbers import GROUPED_THOUSANDS
from biotempo.io.table import SourceTable

_SECOND_HEADERS = ("time", "timepoint", "replicate", "condition", "sample", "strain", "treatment")
_ROW_ROLES = ("condition", "replicate", *BLOCKS)

# One fractional cell must not change how a table is read.
_FEWEST_GROUPED = 3

TextColumns = dict[int | None, NDArray[np.object_]]


def read_features_by_samples(
    table: SourceTable, choices: ColumnChoices, listed: Collection[str], *, is_certain: bool = False
) -> Matrix:
    """Read a matrix whose headers name the samples, of which a sheet may have `listed` some."""
    groups = [column for role in _ROW_ROLES for column in candidates(table, choices, role)]
    groups = [
        column
        for column in groups
        if table.headers[column] not in listed
        and (any(map(choices.get, _ROW_ROLES)) or _holds_labels(table, column))
    ]
    columns = [
        c for c in range(len(table.headers)) if c not in groups and _is_sample(table, c, listed)
    ]
    names = _feature_column(table, choices, {*columns}, groups)
    symbols = symbol_column(table, choices, names)
    columns = [column for column in columns if column not in (names, symbols)]
    if not columns:
        raise InputError(
            f"{table.name} has no columns of numbers among {quoted(table.headers)}. Give a matrix "
            "with a row for each feature and a column for each sample."
        )
    if not (is_certain or any(choices.values()) or table.headers[columns[0]] in listed):
        _refuse_missing_header(table, columns)
    groups = [column for column in groups if column != names]
    values, texts = read_block(table, columns, [names, symbols, *groups])
    features = texts[names].tolist() if names is not None else [""] * len(values)
    _refuse_second_header(table, features)
    is_spread = any(map(choices.get, _ROW_ROLES)) or len(set(features)) <= len(features) / 2
    used = {*columns, names, symbols, *groups * is_spread}
    note = "Read a matrix, one row a feature."
    if names is not None and (
        others := [h for c, h in enumerate(table.headers) if h and c not in used]
    ):
        note += (
            f" Named the features by the column {table.headers[names]!r}, and did not use "
            f"{quoted(others)}. To name them by another, give `columns={{'feature': 'NAME'}}`."
        )
    matrix = Matrix(
        [name or f"row {row + 1}" for row, name in enumerate(features)],
        [table.headers[column] for column in columns],
        values,
        (*table.notes, note),
        symbols=None if symbols is None else texts[symbols],
    )
    if not (groups and is_spread):
        return matrix
    return _spread(matrix, pd.DataFrame({table.headers[c]: texts[c] for c in groups}), table.name)


def read_block(
    table: SourceTable, columns: list[int], names: Collection[int | None]
) -> tuple[Floats, TextColumns]:
    """The numbers of some columns, rows x columns, and the text of others; without blank rows."""
    read = table.read(columns, {column for column in names if column is not None})
    refuse_too_large(table.name, len(read.numbers[columns[0]]), len(columns))
    values = np.column_stack([read.numbers[column] for column in columns])
    _refuse_grouped_thousands(table, columns, values)
    texts: TextColumns = {column: cells.as_array() for column, cells in read.names.items()}
    kept = np.any([~np.isnan(values).all(axis=1), *(each != "" for each in texts.values())], axis=0)
    if not kept.any():
        raise InputError(f"{table.name} has headers but no rows. Export it again.")
    return values if kept.all() else values[kept], {c: each[kept] for c, each in texts.items()}


def _refuse_grouped_thousands(table: SourceTable, columns: list[int], values: Floats) -> None:
    """Among whole numbers that stop short of 1000, "4.060" is likelier to be 4060."""
    if table.separator in (None, ",") or (values >= 1000).any():
        return
    is_fraction = np.nan_to_num(values, neginf=0) % 1 > 0
    if not _FEWEST_GROUPED <= is_fraction.sum() < (values[~is_fraction] >= 100).sum():
        return
    column = columns[is_fraction.sum(axis=0).argmax()]
    cells = table.names(column)
    marked = [cell for cell in cells.names if re.search("[.,]", cell)]
    if marked and all(map(GROUPED_THOUSANDS.fullmatch, marked)):
        raise table.thousands_error(int(cells.is_in(marked[:1]).argmax()), column, marked[0])


def _spread(matrix: Matrix, groups: pd.DataFrame, source: str) -> Matrix:
    """Where rows have conditions or replicates, give each of those its own set of samples."""
    group, labels = pd.factorize(np.array(joined(*(cells for _, cells in groups.items())), object))
    feature, features = pd.factorize(np.array(matrix.features, object))
    repeat = groups.groupby([feature, group]).cumcount().to_numpy()
    block = pd.factorize(group * (repeat.max() + 1) + repeat)[0]
    firsts, width = np.unique(block, return_index=True)[1], len(matrix.samples)
    refuse_too_large(source, len(features), len(firsts) * width)
    values = np.full((len(features), len(firsts), width), np.nan)
    values[feature, block] = matrix.values
    symbols = matrix.symbols
    return replace(
        matrix,
        features=features.tolist(),
        samples=numbered_apart(
            [f"{labels[group[row]]}_{s}" for row in firsts for s in matrix.samples]
        ),
        values=values.reshape(len(features), -1),
        annotations=Annotations.of_frame(groups.iloc[firsts.repeat(width)], source),
        titles=[matrix.samples * len(firsts)],
        symbols=None if symbols is None else symbols[np.unique(feature, return_index=True)[1]],
    )


def _holds_labels(table: SourceTable, column: int) -> bool:
    """A sample, too, may be called "drug" or "batch_1"."""
    cells = table.preview(column)
    is_few = len(set(cells)) <= len(cells) / 2 and not re.search(r"\d", table.headers[column])
    return is_few or table.holds_text(column)


def _is_sample(table: SourceTable, column: int, listed: Collection[str]) -> bool:
    header = table.headers[column]
    if header in listed:
        return True
    if kind_of(header) in ("feature", "annotation", "id"):
        return False
    has_numbers = any(map(NUMBER.fullmatch, table.preview(column, 1))) or any(
        map(NUMBER.fullmatch, table.preview(column))
    )
    # A header with a number in it may hold a time, so a slip below it is reported, not skipped.
    if NO_HEADER.fullmatch(header) or re.search(r"\d", header):
        is_named = not NO_HEADER.fullmatch(header)
        return (has_numbers and column > 0) or (is_named and not table.holds_text(column))
    return column > 0 and has_numbers and not table.holds_text(column)


def _refuse_missing_header(table: SourceTable, samples: list[int]) -> None:
    """A first row of numbers holds times if its corner is a header, or if they rise as times do."""
    corner, headers = table.headers[0], [table.headers[column] for column in samples]
    if not corner or kind_of(corner) or not all(map(NUMBER.fullmatch, headers)):
        return
    numbers = list(dict.fromkeys(map(to_number, headers)))
    steps = np.diff(numbers)
    is_measured = is_fractional(table.preview(samples[0]))
    is_unlike_rows = is_measured and (numbers[0] == 0 or not is_fractional(headers))
    is_planned = is_unlike_rows or len(set(steps)) == 1 < len(steps)
    if re.search(r"\d", corner) or not (len(steps) and (steps > 0).all() and is_planned):
        raise InputError(
            f"{table.name} seems to have no header: it starts with {quoted(table.headers[:4])}. "
            "Add a first row with 'feature' and then the samples' names, or give "
            "`format='matrix'` if these numbers are the times."
        )


def _refuse_second_header(table: SourceTable, names: list[str]) -> None:
    is_lone_blank = names[:1] == [""] and len(names) > 1 and names.count("") == 1
    if is_lone_blank or names[0].lower() in _SECOND_HEADERS:
        raise InputError(
            f"{table.name}, {table.locate(0)}: this seems to be a second header. Keep one, with "
            "names such as wt_2h_r1. If the row is a feature, give it another name."
        )


def _feature_column(
    table: SourceTable, choices: ColumnChoices, samples: Collection[int], groups: list[int]
) -> int | None:
    """The first other column, unless that only numbers the rows, or mostly repeats itself."""
    if (chosen := chosen_columns(table, choices, "feature")) is not None:
        return next(iter(chosen), None)
    others = [
        c for c in range(len(table.headers)) if c not in samples and c not in groups
    ] or groups
    if len(others) > 1:
        first = table.preview(others[0])
        rows = ([str(row + start) for row in range(len(first))] for start in (0, 1))
        if NO_HEADER.fullmatch(table.headers[others[0]]) and first in rows:
            return others[1]
        if len(set(first)) <= len(first) / 2:
            return [*columns_of_kind(table, "feature"), *others][0]
    return next(iter(others), None)


def _read(source: CourseSource) -> Matrix:
    return read_features_by_samples(
        source.table, source.table_choices, source.listed_headers, is_certain=source.is_certain
    )


FORMAT = CourseFormat("matrix", lambda source: True, _read, ("feature", "symbol"))
