"""Times as clocks and calendars show them, and as spreadsheets keep them."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.io.cells import MISSING_NUMBERS
from biotempo.io.table import SourceTable

_CLOCK = re.compile(r"(\d+):([0-5]?\d)(?::([0-5]?\d))?([.,]\d+)?(?: ?([ap])m)?", re.IGNORECASE)
# Only in this order can a date not be misread.
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d?:\d\d.*)?")
_DIGIT = re.compile(r"\d")

_MINUTE, _HOUR, _DAY = 60, 3600, 86400


def holds_clocks(table: SourceTable, column: int) -> bool:
    """Whether a column starts with a time such as 0:01:30 or 2024-03-01 09:10."""
    first = next(filter(_DIGIT.search, table.preview(column, 8)), "")
    return bool(_CLOCK.fullmatch(first) or _DATE.fullmatch(first))


def clock_seconds(
    table: SourceTable, column: int, unit_size: float | None, missing: Collection[str] = ()
) -> Floats:
    """A column of clock times in s, or of dates in s since the earliest.

    Two parts, as in 1:30, are hours and minutes or else minutes and seconds by the stated unit.
    `missing` lists further cells that stand for no time.
    """
    cells = table.names(column)
    labels = pd.Series(cells.names, dtype=object)
    is_dated = labels.map(lambda label: bool(_DATE.fullmatch(label)))
    if is_dated.any():
        dates = pd.to_datetime(labels.where(is_dated), format="ISO8601", errors="coerce", utc=True)
        distinct = (dates - dates.min()).dt.total_seconds().to_numpy()
    else:
        distinct = np.array([_seconds(label, unit_size, table.name) for label in labels])
    is_wrong = (np.isnan(distinct) & ~labels.isin({*MISSING_NUMBERS, *missing}).to_numpy())[
        cells.codes
    ]
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise table.cell_error(row, column, f"{cells.at(row)!r} is not a time like the others.")
    seconds = distinct[cells.codes]
    if not is_dated.any():
        _refuse_restart(table, column, seconds)
    return np.asarray(seconds, float)


def _seconds(label: str, unit_size: float | None, source: str) -> float:
    if not (match := _CLOCK.fullmatch(label)):
        return np.nan
    first, second, third, fraction, half = match.groups()
    rest = float(fraction.replace(",", ".")) if fraction else 0
    if not (third or half or fraction or unit_size):
        raise InputError(
            f"{source} has times such as {label!r}. Give `time_unit='h'` if they are hours and "
            "minutes, or `time_unit='min'` if they are minutes and seconds."
        )
    if not (third or half) and (fraction or (unit_size or 0) < _HOUR):
        return float(first) * _MINUTE + int(second) + rest
    hours = float(first) % 12 + 12 * (half in "pP") if half else float(first)
    return hours * _HOUR + int(second) * _MINUTE + int(third or 0) + rest


def _refuse_restart(table: SourceTable, column: int, seconds: Floats) -> None:
    """A clock that starts again, after an hour, half a day or a day, would be sorted wrongly."""
    rows = np.flatnonzero(np.isfinite(seconds))
    times = seconds[rows]
    steps = np.diff(times)
    # Another track may start earlier too, but seldom just one step past the full turn.
    beyond = steps + np.array([[_HOUR], [_DAY / 2]])
    is_turn = ((beyond > 0) & (beyond <= steps.max(initial=0))).any(axis=0) & (steps < -_HOUR / 2)
    wraps = (is_turn | (steps < -_DAY / 2)) & (times[1:] < times[:1])
    if wraps.any() and times.max() < _DAY:
        raise table.cell_error(
            int(rows[wraps.argmax() + 1]),
            column,
            "the clock starts again, as it does at midnight. Write the date and the hour too, as "
            "in 2024-03-01 23:50:00, or the time since the start.",
        )
