"""The tables of the bands report, with every condition in each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.results import Table
from biotempo.report.bands.condition import Condition
from biotempo.report.courses import stacked

CAPTIONS = {
    "bands": "The median and the 20, 75 and 95% bands of each feature, at each time.",
    "suggestions": "What to measure next. Gain and remaining are shares of today's uncertainty.",
    "uncertainty": "The uncertainty at each candidate, before and after the suggested assays.",
    "coverage": "The share of withheld means within each band, with its 95% interval.",
    "by_time": "The coverage at each withheld time.",
    "by_feature": "The coverage of each feature.",
    "explained": "Each principal component's share of the variance.",
    "loadings": "The weight of each feature in the principal components.",
    "excluded": "Features that were left out.",
}
# About as many rows as a spreadsheet opens.
MOST_ROWS = 1_000_000


def result_table(conditions: Sequence[Condition], name: str) -> Table | None:
    """One of the tables in `CAPTIONS`, unless no condition has it."""
    frames = {each.name: own for each in conditions if (own := _frame(each, name)) is not None}
    if not frames:
        return None
    frame = stacked(frames, name)
    course = conditions[0].bands.course
    units = {} if course.time_unit == "unknown" else {course.time_name: course.time_unit}
    if course.transform != "none":
        logged = frame.filter(regex=r"^(median|low_\d+|high_\d+|before|after)$")
        units |= dict.fromkeys(logged.columns, "log2")
    if course.time_name not in frame:
        frame = frame.rename(columns={"time": course.time_name})
    return Table(name, CAPTIONS[name], frame, units)


def is_abridged(condition: Condition) -> bool:
    """Whether the table of bands would be too long with the default times."""
    rows = len(condition.bands.rows) * 2 * len(condition.bands.course.times)
    return not condition.times and rows > MOST_ROWS and condition.suggestions is not None


def _tabulated_times(condition: Condition) -> Floats:
    if condition.times:
        return np.unique(condition.times)
    suggested = np.empty(0) if condition.suggestions is None else condition.suggestions.times
    usual = np.empty(0) if is_abridged(condition) else condition.bands.measurements.axis.between(2)
    times = np.union1d(usual, suggested)
    # A suggested middle of an interval may differ from the usual one by rounding.
    return np.asarray(
        times[np.append(True, ~np.isclose(times[1:], times[:-1], rtol=1e-13, atol=0))]
    )


def _frame(condition: Condition, name: str) -> pd.DataFrame | None:
    bands = condition.bands
    match name:
        case "bands":
            return bands.table(_tabulated_times(condition))
        case "excluded":
            return bands.excluded
        case "suggestions" | "uncertainty":
            return getattr(condition.suggestions, name, None)
        case "loadings" if bands.components is not None:
            return bands.components.loadings.reset_index(names="feature")
        case "explained" | "loadings":
            return getattr(bands.components, name, None)
    return getattr(condition.coverage, name, None)
