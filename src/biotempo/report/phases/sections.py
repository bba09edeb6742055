"""The sections of the phases report. A figure is drawn only where there is something to see."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from biotempo import plot
from biotempo.core.results import Table
from biotempo.phases.division import COEXPRESSION
from biotempo.plot.networks import View
from biotempo.report.content import Chart, Section
from biotempo.report.courses import MOST_CONDITIONS_DRAWN
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.tables import for_page

MOST_BREAKS_DRAWN = 4
DRIVERS_LISTED = 5
VIEWS: dict[View, str] = {"earlier": "Before", "later": "After"}


def heatmaps(conditions: Sequence[ConditionPhases]) -> list[Chart]:
    """Of each condition that is divided, or else of the first."""
    caption = "The most variable features in every sample."
    breaks = " Letters are states. A line is a break, solid if it is abrupt."
    return [
        each.chart(
            "heatmap",
            caption + breaks * (not each.phases.breaks.empty),
            partial(plot.phase_heatmap, each.phases),
        )
        for each in _divided(conditions) or conditions[:1]
    ]


def overview(
    conditions: Sequence[ConditionPhases], heatmaps: Sequence[Chart], tables: Mapping[str, Table]
) -> Section | None:
    """The other conditions' heat maps, how alike the times are, and the breaks."""
    if not (divided := _divided(conditions)):
        return None
    caption = "How alike the times are, with a box round each phase."
    charts = [
        each.chart("similarity", caption, partial(plot.time_similarity, each.phases))
        for each in divided
    ]
    is_cut = sum(len(each.phases.breaks) > 0 for each in conditions) > len(divided)
    return Section(
        "Breaks",
        [f"The first {MOST_CONDITIONS_DRAWN} conditions with phases are drawn."] * is_cut,
        charts=[*heatmaps, *charts],
        tables=[for_page(tables["breaks"])],
    )


def drivers(conditions: Sequence[ConditionPhases], table: Table) -> Section | None:
    """The leading features of each break."""
    if table.frame.empty:
        return None
    charts = [
        each.chart(
            f"drivers-break-{number}",
            f"The leading features of break {number}, which is the dark line.",
            partial(plot.driver_profiles, each.phases, number),
            f"Break {number}",
        )
        for each in _divided(conditions)
        for number in each.phases.breaks["break"][:MOST_BREAKS_DRAWN]
    ]
    leaders = table.frame[table.frame["rank"] <= DRIVERS_LISTED]
    leaders = leaders.drop(columns=["within_sd", "partner_score", "partner_rank"])
    caption = (
        f"The first {DRIVERS_LISTED} of each break, by level. A difference is later less earlier. "
        "The adjusted p-value is for a change at any time."
    )
    paragraph = (
        "Features are ranked by their change of level against their variation within the two "
        "phases. Where a break is mainly a change of co-expression, its figure shows those whose "
        "correlations change most. GSEA reads each break's .rnk file as it is."
    )
    shown = for_page(replace(table, caption=caption, frame=leaders.dropna(axis=1, how="all")))
    return Section("Drivers", [paragraph], charts=charts, tables=[shown])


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
