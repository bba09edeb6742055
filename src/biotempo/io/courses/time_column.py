"""Which column of a table of samples holds the times, and what they are."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from biotempo.core.arrays import Flags
from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.core.units import HOUR, MINUTE, SECOND, Unit
from biotempo.io.cells import MISSING_NAMES, NUMBER
from biotempo.io.clocks import clock_seconds, holds_clocks
from biotempo.io.courses.design import EXCLUDE
from biotempo.io.courses.groups import is_same_grouping
from biotempo.io.courses.headers import candidates, kind_of, split_unit
from biotempo.io.courses.matrix import Annotations
from biotempo.io.courses.times import (
    Amount,
    Times,
    find_unit,
    in_one_unit,
    is_dose,
    parse_label,
)
from biotempo.io.headers import matching_header


def time_columns(
    annotations: Annotations, choices: ColumnChoices, *, is_last_hope: bool
) -> list[int]:
    """The likeliest column of times, and then any that disagree with it.

    An age or a dose describes the subjects or the conditions, unless nothing else gives times.
    """
    table, cells = annotations
    found = [column for column in candidates(table, choices, "time", "dose") if column in cells]
    if "time" in choices:
        return found
    headers = {column: table.headers[column] for column in found}
    varying = [column for column in found if cells[column].nunique() > 1]
    times = [column for column in varying if kind_of(headers[column]) == "time"]
    rivals = [column for column in times if split_unit(headers[column])[0] != "age"]
    if not rivals and is_last_hope:
        rivals = times or varying or found[:1]

    def lacks_unit(column: int) -> bool:
        last = parse_label(cells[column].iloc[-1])
        return not (split_unit(headers[column])[1] or (last and last.unit))

    # Of columns that agree, one with a unit is the time, where the other may be its rank.
    rivals.sort(key=lambda column: (lacks_unit(column), headers[column].lower() != "time"))
    return rivals[:1] + [c for c in rivals if not is_same_grouping(cells[c], cells[rivals[0]])]


def read_times(annotations: Annotations, column: int, given_unit: str | None) -> Times:
    """The times of a column, in one unit; NaN for a sample that is to be left out."""
    table, labels = annotations.table, annotations.cells[column]
    header = table.headers[column]
    name, unit = split_unit(header)
    name = "time" if kind_of(header) == "time" else name or "time"
    is_kept = (labels.str.lower() != EXCLUDE).to_numpy()
    if holds_clocks(table, column):
        stated = find_unit(unit or given_unit or "")
        size, dropped = stated.size if stated else None, set(labels[~is_kept]) | {EXCLUDE}
        seconds = clock_seconds(table, column, size, dropped)[labels.index]
        if np.isfinite(kept := seconds[is_kept]).all():
            whole = (each for each in (HOUR, MINUTE) if not (kept % (each.size or 1)).any())
            fit = stated or next(whole, SECOND)
            return Times(seconds / (fit.size or 1), fit.symbol)
    beside = _units_beside(annotations, is_kept)
    if not beside and (labels.str.fullmatch(NUMBER.pattern).all() or header.endswith(" (s)")):
        with suppress(InputError):
            numbers = table.read([column], ()).numbers[column][labels.index]
            if np.isfinite(numbers).all():
                return Times(numbers, unit or "unknown", name)
    amounts = [_amount(annotations, row, column) for row in labels.index[is_kept]]
    if beside and not unit and kind_of(header) == "time":
        amounts = [Amount(n, own or each) for (n, own), each in zip(amounts, beside, strict=True)]
    if any(amount.unit for amount in amounts) and unit:
        amounts = [Amount(number, stated or find_unit(unit)) for number, stated in amounts]
    if (times := in_one_unit(amounts, is_age=split_unit(header)[0] == "age")) is None:
        raise InputError(
            f"{table.name}, column {header!r}: {quoted(list(labels.unique()))} have no "
            "common unit. Write each as a plain number, all in one unit."
        )
    numbers = np.full(len(labels), np.nan)
    numbers[is_kept] = times.numbers
    unit = unit if times.unit == "unknown" else times.unit
    return replace(times, numbers=numbers, unit=unit or "unknown", name=name)


def _units_beside(annotations: Annotations, is_kept: Flags) -> list[Unit | None]:
    """Each kept sample's unit of time, if a column such as "unit" gives them."""
    table, cells = annotations
    for column, header in enumerate(table.headers):
        if column in cells and matching_header([header], "(time ?(point )?)?units?"):
            units = [find_unit(cell) for cell in cells[column][is_kept]]
            if all(units) and not any(map(is_dose, units)):
                return units
    return []


def _amount(annotations: Annotations, row: int, column: int) -> Amount:
    label = str(annotations.cells.at[row, column])
    if (amount := parse_label(label)) and np.isfinite(amount.number):
        return amount
    problem = "the time is missing" if label in MISSING_NAMES else f"{label[:40]!r} is not a time"
    raise annotations.table.cell_error(
        row,
        column,
        f"{problem}. Write a number such as 0 or 30min. To leave a sample out, give it the "
        f"time {EXCLUDE!r} in a sample sheet (`samples=`).",
    )
