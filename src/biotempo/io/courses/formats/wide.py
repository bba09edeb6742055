"""Tables with one row a sample: columns that describe it, and then a column for each feature."""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import MISSING_NUMBERS
from biotempo.io.clocks import holds_clocks
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.groups import covers_times
from biotempo.io.courses.headers import (
    NO_HEADER,
    ROLES,
    candidates,
    chosen_columns,
    kind_of,
    split_unit,
)
from biotempo.io.courses.matrix import Annotations, Matrix, numbered_apart, refuse_too_large
from biotempo.io.courses.names import read_names
from biotempo.io.courses.sources import CourseSource
from biotempo.io.courses.times import parse_label
from biotempo.io.table import SourceTable


def _fits(source: CourseSource) -> bool:
    table, choices, sheet = source.table, source.table_choices, source.sheet
    if len(source.listed_headers) > 1:
        return False
    if choices.get("time") or (sheet and len(sheet.listed(table.preview(0))) > 1):
        return True
    # "Time" or "Sample" may also head the first row, in the corner above the features' names.
    for column in candidates(table, choices, "time", "dose"):
        cells = [cell for cell in table.preview(column) if cell not in MISSING_NUMBERS]
        has_times = sum(parse_label(cell) is not None for cell in cells) > len(cells) / 2
        if column > 0 or has_times or holds_clocks(table, column):
            return True
    if not (sheet or table.headers[0]) and _are_timed(table.preview(0)):
        return not read_names(table.headers[1:]).times
    if sheet or not (choices.get("sample") or kind_of(table.headers[0]) == "sample"):
        return False
    return bool(choices.get("sample") or (table.preview(0) and read_names(table.preview(0)).times))


def _are_timed(names: list[str]) -> bool:
    """Whether names give times with a unit. Bare numbers may as well be the IDs of genes."""
    times = read_names(names).times if names else None
    return times is not None and times.unit != "unknown"


def _read(source: CourseSource) -> Matrix:
    table, choices = source.table, source.table_choices
    describing = _describing_columns(table, choices)
    measured = [column for column in range(len(table.headers)) if column not in describing]
    error_columns = candidates(table, choices, "standard_error")
    numbers = table.read([*measured, *error_columns], ()).numbers
    if clock := candidates(table, choices, "time", "dose")[:1]:
        times = table.names(clock[0]).as_array()
        describing |= {c for c in measured if _is_label(numbers[c], times, is_leading=c < clock[0])}
    if not (columns := [column for column in measured if column not in describing]):
        raise InputError(
            f"{table.name} describes samples but holds no measurements. If it is a sample sheet, "
            "give the matrix as the file to read, and this as `samples=`."
        )
    refuse_too_large(table.name, len(columns), len(numbers[columns[0]]))
    values = np.array([numbers[column] for column in columns])
    cells = Annotations.read(table, sorted(describing) or [0]).cells
    kept = (cells != "").any(axis=1).to_numpy() | ~np.isnan(values).all(axis=0)
    if (cells := cells[kept]).empty:
        raise InputError(f"{table.name} has headers but no rows. Export it again.")
    unique = [
        c for c in sorted(describing - {*clock}) if cells[c].is_unique and table.holds_text(c)
    ]
    names = [cells[column].to_list() for column in [*candidates(table, choices, "sample"), *unique]]
    features = [table.headers[column] for column in columns]
    has_errors = len(error_columns) == len(columns)
    if error_columns and not has_errors:
        raise InputError(
            f"{table.name} has errors in {quoted([table.headers[c] for c in error_columns])}, but "
            "not one such column for each feature. Give them as `standard_errors=`, or leave them "
            "out with `columns={'standard_error': None}`."
        )
    return Matrix(
        features,
        numbered_apart(names[0]) if names else [f"row {row + 1}" for row in range(len(cells))],
        values[:, kept],
        (*table.notes, f"Read a matrix, one row a sample, with the features {quoted(features)}."),
        Annotations(table, cells),
        titles=names[:1],
        errors=np.array([numbers[column][kept] for column in error_columns])
        if has_errors
        else None,
    )


def _describing_columns(table: SourceTable, choices: ColumnChoices) -> set[int]:
    """The columns that their headers or their words show not to be features."""
    chosen = {column for role in ROLES for column in chosen_columns(table, choices, role) or ()}
    times = candidates(table, choices, "time", "dose")

    def describes(column: int, header: str) -> bool:
        if column in chosen or NO_HEADER.fullmatch(header) or table.holds_text(column):
            return True
        if (column in times[1:] and not split_unit(header)[1]) or kind_of(header) == "dose":
            # A treatment has a few levels. The gene T, or a pH that was measured, has many.
            cells = table.preview(column)
            return column in times[:1] or len(set(cells)) <= len(cells) / 2
        return kind_of(header) not in (None, "value", "feature", "annotation")

    return {column for column, header in enumerate(table.headers) if describes(column, header)}


def _is_label(numbers: Floats, times: np.ndarray, *, is_leading: bool) -> bool:
    """Whether whole numbers each come back at most times, as a plant's or a cage's number does."""
    numbers, times = numbers[times != ""], times[times != ""]
    # The counts of a rare species do so too, but they include zeros, and follow the time column.
    if not (numbers.size and (numbers == np.rint(numbers)).all() and (is_leading or numbers.all())):
        return False
    return covers_times(numbers.tolist(), times)


FORMAT = CourseFormat("wide", _fits, _read, ("standard_error",))
