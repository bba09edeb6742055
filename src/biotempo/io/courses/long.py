"""Long tables: one row a measurement, with its feature and its time or sample."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import is_fractional, is_text
from biotempo.io.courses.annotations import Annotations
from biotempo.io.courses.design import Design, Matrix, numbered_apart, refuse_too_large
from biotempo.io.courses.headers import BLOCKS, candidates, columns_of_kind, kind_of
from biotempo.io.courses.wide import holds_text
from biotempo.io.table import SourceTable


class LongColumns(NamedTuple):
    """Positions of the columns: the feature, the value, its error, the design's, and the rest."""

    feature: int
    value: int
    error: int | None
    design: list[int]
    unfamiliar: list[int]


def find_long_columns(table: SourceTable, choices: ColumnChoices) -> LongColumns | None:
    """The columns of a long table, or None if this is not one."""
    places = [*candidates(table, choices, "time", "dose"), *candidates(table, choices, "sample")]
    if not places:
        return None
    groups = [c for role in ("replicate", *BLOCKS) for c in candidates(table, choices, role)]
    design = list(
        dict.fromkeys([*places, *groups, *candidates(table, choices, "condition", "dose")])
    )
    features, values = candidates(table, choices, "feature"), candidates(table, choices, "value")
    errors = candidates(table, choices, "standard_error")
    unfamiliar = [
        column
        for column, header in enumerate(table.headers)
        if header
        and kind_of(header) is None
        and column not in [*design, *features, *values, *errors]
    ]
    words = [column for column in unfamiliar if holds_text(table, column)]
    if values and not features:
        features = words or [c for c in unfamiliar if not is_fractional(table.preview(c))]
    # Above numbers, and with no "value" beside it, "protein" heads a feature of its own.
    has_names = features and any(map(is_text, table.preview(features[0])))
    if not features or not (values or has_names or "feature" in choices):
        return None
    values = values or [column for column in unfamiliar if column not in words]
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


def read_long_table(
    table: SourceTable, columns: LongColumns, choices: ColumnChoices, *, has_sheet: bool
) -> Matrix:
    """Spread a long table into a matrix. A feature that a sample lacks is missing there."""
    numbers = [columns.value, *([] if columns.error is None else [columns.error])]
    read = table.read(numbers, [columns.feature, *columns.design, *columns.unfamiliar])
    cells = pd.DataFrame(read.names)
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
    features = cells[columns.feature].iloc[np.unique(feature, return_index=True)[1]].to_list()
    samples, design = _describe(table, described, choices, has_sheet=has_sheet)
    errors = None if columns.error is None else spread(columns.error)
    roles = {"features": columns.feature, "values": columns.value, "standard errors": columns.error}
    used = [f"{role} in {table.headers[c]!r}" for role, c in roles.items() if c is not None]
    note = f"Read a long table, with the {', '.join(used)}. To change them, give `columns=`."
    return Matrix(
        table.name, features, samples, spread(columns.value), design, errors, notes=(note,)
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
        if (
            resolved > rows
            and resolved / rows > 0.9 * divided / samples
            and divided < len(cells) / 2
        ):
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


def _describe(
    table: SourceTable, described: pd.DataFrame, choices: ColumnChoices, *, has_sheet: bool
) -> tuple[list[str], Design | None]:
    """The samples' names, and their design unless a sheet will give it."""
    annotations = Annotations(table, described, choices)
    if named := candidates(table, choices, "sample"):
        names = described[named[0]].to_list()
    else:
        names = ["_".join(labels) for labels in described.to_numpy()]
    design = None if has_sheet else annotations.design([] if annotations.has_times else [names])
    return numbered_apart(names), design
