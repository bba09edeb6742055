"""Measures with their intervals, as words and as tables. Rows are those of `per_condition`."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from biotempo.core.results import Table
from biotempo.plot.conditions import measure_label, shown_unit
from biotempo.report.wording import number, quantity

INTERVALS = (
    "Intervals (95%) are Student's, on a log or logit scale, over replicates where there were "
    "several, or else over {units}; those of counts are at least Poisson's."
)


def by_name(rows: pd.DataFrame) -> dict[str, Any]:
    """The rows of one condition, by measure."""
    return {str(row["measure"]): row for row in rows.to_dict("records")}


def estimate(row: Any, unit: str | None = None) -> str:
    """A value with its unit, and its interval if it has one."""
    value = quantity(row["value"], shown_unit(row["unit"]) if unit is None else unit).strip()
    return value if math.isnan(row["low"]) else f"{value} (95% CI {_ends(row)})"


def by_measure(name: str, caption: str, rows: pd.DataFrame) -> Table:
    """A row for each measure of one condition."""
    cells = [
        (measure_label(key, row["unit"]), number(row["value"]), _ends(row), row["count"])
        for key, row in by_name(rows).items()
    ]
    return Table(name, caption, pd.DataFrame(cells, columns=["Measure", "Value", "95% CI", "n"]))


def by_condition(name: str, caption: str, rows: pd.DataFrame) -> Table:
    """A row for each condition, and a column for each measure."""
    columns: dict[str, list[Any]] = {"Condition": rows["condition"].unique().tolist()}
    records: list[Any] = rows.to_dict("records")
    for row in records:
        cell = f"{number(row['value'])} ({_ends(row)}), n = {row['count']:,}"
        label = measure_label(row["measure"], row["unit"])
        columns.setdefault(label, []).append(row["reason"] if math.isnan(row["value"]) else cell)
    return Table(name, caption, pd.DataFrame(columns))


def conventions(table: pd.DataFrame) -> Table:
    """How each measure is defined."""
    return Table(
        "conventions",
        "Labs define these measures differently, so quote the convention with the value.",
        table[["measure", "convention"]].assign(measure=table["measure"].str.replace("_", " ")),
    )


def scope(labels: pd.DataFrame) -> Iterator[str]:
    """The caveat on a single preparation. A comparison of conditions has its own."""
    if len(labels[["condition", "replicate"]].drop_duplicates()) == 1:
        yield "With one replicate, these intervals hold for this preparation only."


def _ends(row: Any) -> str:
    if math.isnan(row["low"]):
        return str(row["reason"])
    return f"{number(row['low'])} to {number(row['high'])}"
