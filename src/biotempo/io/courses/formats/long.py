"""Long tables: one row a measurement, with its feature and its time or sample."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import is_fractional, is_text
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.groups import count_groups, is_same_grouping, spans
from biotempo.io.courses.headers import (
    BLOCKS,
    VALUE_ROLES,
    candidates,
    columns_of_kind,
    kind_of,
    symbol_column,
)
from biotempo.io.courses.matrix import Annotations, Matrix, numbered_apart, refuse_too_large
from biotempo.io.courses.sources import CourseSource
from biotempo.io.table import SourceTable


class LongColumns(NamedTuple):
    """Positions of the columns: the feature, the value, its error, the design's, and the rest."""

    feature: int
    value: int
    error: int | None
    design: list[int]
    unfamiliar: list[int]


def _find_columns(table: SourceTable, choices: ColumnChoices) -> LongColumns | None:
    """The columns of a long table, or None if this is not one."""
    places = [*candidates(table, choices, "time", "dose"), *candidates(table, choices, "sample")]
    if not places:
        return None
    groups = [c for role in ("replicate", *BLOCKS, "sex") for c in candidates(table, choices, role)]
    design = list(
        dict.fromkeys([*places, *groups, *candidates(table, choices, "condition", "dose")])
    )
    features, values = candidates(table, choices, "feature"), candidates(table, choices, "value")
    errors = candidates(table, choices, "standard_error")
    unfamiliar = [
        column
        for column, header in enumerate(table.headers)
        if header
        and kind_of(header) in (None, "id")
        and column not in [*design, *features, *values, *errors]
    ]
    words = [column for column in unfamiliar if table.holds_text(column)]
    if values and not features:
        names = words or [c for c in unfamiliar if not is_fractional(table.preview(c))]
        features = _feature_columns(table, names, design) if len(names) > 1 else names
    # Above numbers, and with no "value" beside it, "protein" heads a feature of its own.
    has_names = features and any(map(is_text, table.preview(features[0])))
    if not features or not (values or has_names or "feature" in choices):
        return None
    values = values or [
        column
        for column in unfamiliar
        if column not in words and not kind_of(table.headers[column])
    ]
    # Beside a time, a concentration may be what was measured.
    values = values or [c for c in columns_of_kind(table, "dose") if c != places[0]]
    design = [column for column in design if column not in values]
    if len(values) != 1:
        found = quoted([table.headers[column] for column in values] or table.headers)
        raise InputError(
            f"{table.name} is a long table, but which of {found} holds the values is not clear. "
            "Name it with `columns={'value': 'NAME'}`."
        )
    unfamiliar = [column for column in unfamiliar if column not in (features[0], values[0])]
    return LongColumns(features[0], values[0], next(iter(errors), None), design, unfamiliar)


def _feature_columns(table: SourceTable, columns: list[int], design: list[int]) -> list[int]:
    """Of several unfamiliar columns, the one that recurs at other times and tells rows apart."""
    cells = {c: names.codes for c, names in table.read((), [*columns, *design]).names.items()}
    found = [c for c in columns if max(spans(cells[c], cells[design[0]]), default=0) > 1]
    known = [cells[column] for column in design]
    rows = count_groups(*cells.values())
    found = [column for column in found if count_groups(cells[column], *known) == rows] or found
    if any(not is_same_grouping(cells[found[0]], cells[c]) for c in found):
        headers = quoted([table.headers[column] for column in found])
        raise InputError(
            f"{table.name} is a long table, but which of {headers} names the features is not "
            "clear. Name it with `columns={'feature': 'NAME'}`."
        )
    return found


def _fits(source: CourseSource) -> bool:
    return len(source.listed_headers) < 2 and bool(
        _find_columns(source.table, source.table_choices)
    )


def _read(source: CourseSource) -> Matrix:
    """Spread a long table into a matrix. A feature that a sample lacks is missing there."""
    table, choices = source.table, source.table_choices
    if not (columns := _find_columns(table, choices)):
        raise InputError(
            f"{table.name} is not a long table by its headers, {quoted(table.headers)}. Name its "
            "columns, as in `columns={'feature': 'NAME', 'time': 'NAME', 'value': 'NAME'}`."
        )
    symbols = symbol_column(table, choices, columns.feature)
    numbers = [columns.value, *([] if columns.error is None else [columns.error])]
    texts = {columns.feature, *columns.design, *columns.unfamiliar}
    read = table.read(numbers, texts if symbols is None else {*texts, symbols})
    cells = pd.DataFrame({column: names.as_categorical() for column, names in read.names.items()})
    cells = cells[(cells[columns.feature] != "") | ~np.isnan(read.numbers[columns.value])]
    if cells.empty:
        raise InputError(f"{table.name} has headers but no rows. Export it again.")
    if (is_unnamed := cells[columns.feature] == "").any():
        row = cells.index[is_unnamed][0]
        raise table.cell_error(row, columns.feature, "the feature has no name. Fill it in.")
    keys = _sample_columns(cells, columns)
    feature, sample = _codes(cells, [columns.feature]), _codes(cells, keys)
    repeat = cells.groupby([feature, sample]).cumcount().to_numpy()
    if len(np.unique(feature[repeat > 0])) > (feature.max() + 1) / 2:
        _refuse_labelled_repeats(table, choices, cells.index[repeat > 0][0])
        sample = pd.factorize(sample * (repeat.max() + 1) + repeat)[0]
    else:  # A few repeats are features that share a name.
        feature = pd.factorize(feature * (repeat.max() + 1) + repeat)[0]
    shape = (int(feature.max()) + 1, int(sample.max()) + 1)
    refuse_too_large(table.name, *shape)

    def spread(column: int) -> NDArray[np.float64]:
        matrix = np.full(shape, np.nan)
        matrix[feature, sample] = read.numbers[column][cells.index]
        return matrix

    described = cells[keys].iloc[np.unique(sample, return_index=True)[1]].astype(object)
    firsts = cells.iloc[np.unique(feature, return_index=True)[1]]
    names = [described[column].to_list() for column in candidates(table, choices, "sample")]
    roles = {"features": columns.feature, "values": columns.value, "standard errors": columns.error}
    used = [f"{role} in {table.headers[c]!r}" for role, c in roles.items() if c is not None]
    note = f"Read a long table, with the {', '.join(used)}. To change them, give `columns=`."
    return Matrix(
        firsts[columns.feature].to_list(),
        numbered_apart(names[0] if names else ["_".join(row) for row in described.to_numpy()]),
        spread(columns.value),
        (*table.notes, note),
        Annotations(table, described),
        titles=names[:1],
        errors=None if columns.error is None else spread(columns.error),
        symbols=None if symbols is None else firsts[symbols].to_numpy(object),
    )


def _codes(cells: pd.DataFrame, columns: list[int]) -> NDArray[np.int64]:
    """A number for each combination of the columns, in order of appearance."""
    return cells.groupby(columns, sort=False, observed=True).ngroup().to_numpy().astype(np.int64)


def _sample_columns(cells: pd.DataFrame, columns: LongColumns) -> list[int]:
    """The design's columns, and unfamiliar ones that tell a feature's repeated rows apart."""
    keys = list(columns.design)
    for column in columns.unfamiliar:
        if not cells.duplicated([columns.feature, *keys]).any():
            break
        samples, divided = (_codes(cells, each).max() + 1 for each in (keys, [*keys, column]))
        rows, resolved = (
            _codes(cells, [columns.feature, *each]).max() + 1 for each in (keys, [*keys, column])
        )
        # A label of samples divides every feature alike. A flag or a p-value does not.
        is_label = cells[column].nunique() < len(cells) / 2
        if is_label and resolved > rows and resolved / rows > 0.9 * divided / samples:
            keys.append(column)
    return keys


def _refuse_labelled_repeats(table: SourceTable, choices: ColumnChoices, row: int) -> None:
    if labels := [*candidates(table, choices, "replicate"), *candidates(table, choices, "sample")]:
        raise table.cell_error(
            row,
            labels[0],
            "this feature already has a value here, and so do most others. If the rows differ in "
            "condition, name its column with `columns={'condition': "
            "'NAME'}`. If not, number them apart.",
        )


FORMAT = CourseFormat("long", _fits, _read, VALUE_ROLES)
