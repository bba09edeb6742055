"""The tables of the bands report, with every condition in each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.results import TIME, VALUE, Table, units_of
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.courses import stacked

# About as many rows as a spreadsheet opens.
MOST_ROWS = 1_000_000


def result_tables(conditions: Sequence[ConditionBands]) -> dict[str, Table]:
    """Every table that is saved."""
    return stacked({each.name: _tables(each) for each in conditions})


def check_table(conditions: Sequence[ConditionBands], name: str) -> Table | None:
    """One table of the suggestions or the coverage, unless no condition has it."""
    return stacked({each.name: _check_tables(each) for each in conditions}).get(name)


def is_abridged(condition: ConditionBands) -> bool:
    """Whether the table of bands would be too long with the default times."""
    rows = len(condition.bands.rows) * 2 * len(condition.bands.course.times)
    return not condition.times and rows > MOST_ROWS and condition.suggestions is not None


def _tabulated_times(condition: ConditionBands) -> Floats:
    if condition.times:
        return np.unique(condition.times)
    suggested = np.empty(0) if condition.suggestions is None else condition.suggestions.times
    usual = np.empty(0) if is_abridged(condition) else condition.bands.measurements.axis.between(2)
    times = np.union1d(usual, suggested)
    # A suggested middle of an interval may differ from the usual one by rounding.
    return np.asarray(
        times[np.append(True, ~np.isclose(times[1:], times[:-1], rtol=1e-13, atol=0))]
    )


def _tables(condition: ConditionBands) -> dict[str, Table]:
    bands = condition.bands
    frame = bands.table(_tabulated_times(condition))
    columns = {TIME: "time", VALUE: " ".join(frame.filter(regex="^(median|low_|high_)").columns)}
    caption = "The median and the 20, 75 and 95% bands of each feature, at each time."
    table = Table("bands", caption, frame, units_of(columns, bands.unit_names))
    return {"bands": _along(table, condition), **_check_tables(condition), **bands.tables}


def _check_tables(condition: ConditionBands) -> dict[str, Table]:
    results = filter(None, (condition.suggestions, condition.coverage))
    return {
        name: _along(table, condition) for each in results for name, table in each.tables.items()
    }


def _along(table: Table, condition: ConditionBands) -> Table:
    """The table with its times under the course's name for them, such as dose."""
    name = condition.course.time_name
    if name in table.frame:
        return table
    units = {name if column == "time" else column: unit for column, unit in table.units.items()}
    return replace(table, frame=table.frame.rename(columns={"time": name}), units=units)
