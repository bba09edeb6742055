"""One function a section of the microtubule report."""

import math
from functools import partial
from typing import Any, Literal

import pandas as pd

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.microtubules import Agreement, MicrotubuleEvents
from biotempo.plot.conditions import shown_unit
from biotempo.plot.labels import short_name
from biotempo.plot.style import MEASURED_COLOUR
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Section
from biotempo.report.microtubules.findings import HEADLINES
from biotempo.report.wording import number, quantity

# A small batch is drawn whole. Of a larger one, a sample is enough to judge the fit by.
MOST_DRAWN_WHOLE, SAMPLE_DRAWN = 24, 12
MOST_CONDITIONS_DRAWN = 4
MOVING: tuple[Literal["growth", "shortening"], ...] = ("growth", "shortening")


def dynamics(found: MicrotubuleEvents) -> Section:
    """Every measure of a single condition, or the main measures of each of several."""
    rows = found.per_condition
    conventions = found.conventions.assign(measure=lambda table: _words(table["measure"]))
    tables = [
        _by_condition(rows) if rows["condition"].nunique() > 1 else _by_measure(rows),
        Table(
            "conventions",
            "Labs define these measures differently, so quote the convention with the value.",
            conventions[["measure", "convention"]],
        ),
    ]
    return Section("Dynamics", tables=tables)


def rates(found: MicrotubuleEvents) -> Section:
    """Histograms of growth and shortening rates, for each condition if there are few."""
    names = list(found.microtubules["condition"].unique())
    is_split = 1 < len(names) <= MOST_CONDITIONS_DRAWN
    pooled = f", pooled over {len(names):,} conditions" if len(names) > 1 and not is_split else ""
    charts = [
        Chart(
            f"rates-{place:02d}-{kind}",
            f"Rates of {kind} events{pooled}. Each counts once, however long it lasts.",
            partial(plot.event_rates, found, kind, condition=name),
        )
        for place, name in enumerate(names if is_split else [None], start=1)
        for kind in MOVING
    ]
    return Section("Rates", charts=charts)


def life_histories(found: MicrotubuleEvents, agreement: Agreement | None) -> Section:
    """Lengths over time with their events, and with the tracing where there is one."""
    drawn, total = _chosen(found.microtubules), len(found.microtubules)
    paragraphs = [
        "Every microtubule is drawn, each on its own scale."
        if len(drawn) == total
        else f"The {len(drawn)} of {total:,} microtubules that most need a look, so not a typical "
        "sample: each condition's doubtful ones, and those furthest from their fit. In Python, "
        "biotempo.plot.life_history draws any other."
    ]
    traced = set(agreement.names.index) if agreement else set()
    if not traced.issuperset(drawn["track"]):
        paragraphs.append("A triangle points down at a catastrophe, and up at a rescue.")
    if traced:
        paragraphs.append(
            "The dashed line is the tracing. A cross is a catastrophe that only one side has."
        )
    charts = []
    for place, row in enumerate(drawn.itertuples(), start=1):
        draw = (
            partial(plot.against_tracing, agreement, row.track, key=False)
            if agreement and row.track in traced
            else partial(plot.life_history, found, row.track, key=False)
        )
        name = f"history-{place:02d}-{file_name_part(row.track)}"
        charts.append(Chart(name, _history_caption(found, row), draw))
    key = {"measured": MEASURED_COLOUR, **plot.EVENT_COLOURS}
    return Section("Life histories", paragraphs, key, charts)


def _chosen(microtubules: pd.DataFrame) -> pd.DataFrame:
    if len(microtubules) <= MOST_DRAWN_WHOLE:
        return microtubules
    ordered = microtubules.sort_values(["doubtful", "scatter"], ascending=False)
    turn = ordered.groupby("condition").cumcount()
    return microtubules.loc[turn.nsmallest(SAMPLE_DRAWN).index.sort_values()]


def _history_caption(found: MicrotubuleEvents, row: Any) -> str:
    kinds = found.transitions.loc[found.transitions["track"] == row.track, "kind"].value_counts()
    caption = (
        f"{counted(kinds.get('catastrophe', 0), 'catastrophe')} and "
        f"{counted(kinds.get('rescue', 0), 'rescue')}."
    )
    if not math.isnan(row.scatter):
        caption += f" Points lie a median of {quantity(row.scatter, 'µm')} from the fit."
    if not row.reliable:
        caption += " That is too far for its events to be counted."
    if found.microtubules["condition"].nunique() > 1:
        caption += f" Condition: {short_name(row.condition)}."
    return caption


def _by_measure(rows: pd.DataFrame) -> Table:
    table = {
        "measure": _words(rows["measure"]),
        "value": rows["value"],
        "unit": rows["unit"].map(shown_unit),
        "95% interval": _intervals(rows),
        "count": rows["count"],
        "basis": rows["interval"].mask(rows["reason"] != "", rows["reason"]),
    }
    caption = "The count is of the events or transitions behind a value."
    return Table("per_condition", caption, pd.DataFrame(table))


def _by_condition(rows: pd.DataFrame) -> Table:
    rows = rows[rows["measure"].isin(list(HEADLINES))]
    cells = rows["value"].map(number) + " (" + _intervals(rows) + "), n = "
    cells = (cells + rows["count"].astype(str)).mask(rows["value"].isna(), rows["reason"])
    columns = {name: cells[rows["measure"] == name].to_numpy() for name in HEADLINES}
    return Table(
        "per_condition",
        "Each value pools its condition's events, with its 95% interval and the number of events "
        "or transitions behind it. Every measure is in per_condition.csv.",
        pd.DataFrame({"condition": rows["condition"].unique(), **columns}),
        dict(zip(rows["measure"], rows["unit"].map(shown_unit), strict=True)),
    )


def _intervals(rows: pd.DataFrame) -> "pd.Series[str]":
    ends = rows["low"].map(number) + " to " + rows["high"].map(number)
    return ends.mask(rows["low"].isna(), "–")


def _words(names: "pd.Series[str]") -> "pd.Series[str]":
    return names.str.replace("_", " ")
