"""The sections of the phases report. A figure is drawn only where there is something to see."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from biotempo import plot
from biotempo.core.results import Table
from biotempo.phases.division import COEXPRESSION
from biotempo.plot.networks import View
from biotempo.report.content import Chart, Section
from biotempo.report.courses import MOST_CONDITIONS_DRAWN
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.tables import for_page

DRIVERS_LISTED = 5
DRIVER_COLUMNS = ("condition", "break", "feature", "symbol", "difference", "p_adjusted")
VIEWS: dict[View, str] = {"earlier": "Before", "later": "After"}


def heatmaps(conditions: Sequence[ConditionPhases]) -> list[Chart]:
    """Of each condition that is divided, or else of the first."""
    caption = "The most variable features, one a row. Red is above a feature's mean."
    breaks = " Lines part the phases, and are solid if the change is abrupt. Letters are states."
    return [
        each.chart(
            "heatmap",
            caption + breaks * (not each.phases.breaks.empty),
            partial(plot.phase_heatmap, each.phases),
        )
        for each in _divided(conditions) or conditions[:1]
    ]


def overview(conditions: Sequence[ConditionPhases], heatmaps: Sequence[Chart]) -> Section | None:
    """The other conditions' heat maps, and how alike the times are."""
    if not (divided := _divided(conditions)):
        return None
    caption = "The correlation between each pair of times, with a box round each phase."
    charts = [
        each.chart("similarity", caption, partial(plot.time_similarity, each.phases))
        for each in divided
    ]
    is_cut = sum(len(each.phases.breaks) > 0 for each in conditions) > len(divided)
    return Section(
        "Do the phases stand apart?",
        [f"The first {MOST_CONDITIONS_DRAWN} conditions with phases are drawn."] * is_cut,
        charts=[*heatmaps, *charts],
    )


def drivers(conditions: Sequence[ConditionPhases], table: Table) -> Section | None:
    """The leading features of each break."""
    leaders = [
        each.phases.leading_drivers(number).head(DRIVERS_LISTED).assign(condition=each.name)
        for each in conditions
        for number in each.phases.breaks["break"]
    ]
    if not leaders:
        return None
    frame = pd.concat(leaders).filter(DRIVER_COLUMNS).dropna(axis=1, how="all")
    caption = (
        f"The first {DRIVERS_LISTED} of each break; break 1 begins phase 2. A difference is the "
        "later phase's mean minus the earlier one's. The adjusted p-value is for a change at any "
        "time."
    )
    paragraph = (
        "These are the features that change most clearly at each break, against their variation "
        "within its two phases. GSEA reads each break's .rnk file as it is."
    )
    if any((each.phases.breaks["kind"] == COEXPRESSION).any() for each in conditions):
        paragraph += " At a change of co-expression, they are those whose correlations change most."
    shown = for_page(replace(table, caption=caption, frame=frame))
    return Section("Drivers", [paragraph], tables=[shown])


def networks(conditions: Sequence[ConditionPhases], table: Table) -> Section | None:
    """For each condition, the networks at its best-supported change of co-expression."""
    charts = []
    for each in _divided(conditions):
        built, breaks = each.networks.summary["phase"], each.phases.breaks
        has_networks = breaks["break"].isin(built) & (breaks["break"] + 1).isin(built)
        drawable = breaks[has_networks & (breaks["kind"] == COEXPRESSION)]
        best = drawable.sort_values("support", ascending=False, kind="stable")[:1]
        charts += [
            each.chart(
                f"network-{view}",
                "Edges among the leading features.",
                partial(plot.network_change, each.networks, number, view),
                f"{title} break {number}",
            )
            for number in best["break"]
            for view, title in VIEWS.items()
        ]
    if not charts:
        return None
    paragraph = (
        "Each point is one of the leading features, in the same place in both views, and an edge "
        "joins two that vary together within a phase. Over few points many edges arise by chance, "
        "and many true ones are missed, so single edges should not be interpreted."
    )
    return Section("Networks", [paragraph], charts=charts, tables=[for_page(table)])


def _divided(conditions: Sequence[ConditionPhases]) -> Sequence[ConditionPhases]:
    return [each for each in conditions if len(each.phases.breaks)][:MOST_CONDITIONS_DRAWN]
