"""The tables of the bands report, with every condition in each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.results import TIME, VALUE, Table, units_of
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.courses import stacked, without_unnamed_condition
from biotempo.report.wording import percent

# About as many rows as a spreadsheet opens.
MOST_ROWS = 1_000_000
# Digits of a band's width. The fit has no more, and they would double the time to write the table.
DIGITS = 6


def result_tables(conditions: Sequence[ConditionBands]) -> dict[str, Table]:
    """Every table that is saved."""
    return stacked({each.name: _tables(each) for each in conditions})


def check_table(conditions: Sequence[ConditionBands], name: str) -> Table | None:
    """One table of the suggestions or the coverage, unless no condition has it."""
    return stacked({each.name: _check_tables(each) for each in conditions}).get(name)


def suggestions_summary(conditions: Sequence[ConditionBands]) -> Table | None:
    """The suggested times as a reader wants them, unless there are none."""
    caption = (
        "The next assays, best first, with the share of the whole course's uncertainty that each "
        "is expected to remove. Stop where that is no longer worth an assay."
    )
    if any(each.suggestions and each.suggestions.settings.candidates for each in conditions):
        caption += " They were chosen to tell most about all of the candidates."
    tables = {}
    for each in conditions:
        if each.suggestions is not None:
            table, label = each.suggestions.suggestions, each.course.time_label
            columns = {
                "Rank": table["rank"],
                label[0].upper() + label[1:]: each.suggestions.labels,
                "Uncertainty removed": table["gain"].map(percent),
                "Running total": table["gain"].cumsum().map(percent),
            }
            tables[each.name] = {"summary": Table("summary", caption, pd.DataFrame(columns))}
    return without_unnamed_condition(stacked(tables)["summary"]) if tables else None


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
    values = frame.filter(regex="^(median|low_|high_)").columns
    widths = (frame["high_95"] - frame["low_95"]).to_numpy()
    frame[values] = _rounded(frame[values].to_numpy(), widths)
    columns = {TIME: "time", VALUE: " ".join(values)}
    caption = "The median and the 20, 75 and 95% bands of each feature, at each time."
    table = Table("bands", caption, frame, units_of(columns, bands.unit_names))
    return {"bands": _along(table, condition), **_check_tables(condition), **bands.tables}


def _rounded(values: Floats, widths: Floats) -> Floats:
    """Each row to `DIGITS` decimals of its width, if it has one."""
    with np.errstate(all="ignore"):
        scales = 10 ** (DIGITS - np.floor(np.log10(widths)))[:, None]
        rounded = np.rint(values * scales) / scales
    return np.where(np.isfinite(rounded), rounded, values)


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
