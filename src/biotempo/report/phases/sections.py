"""The sections of the phases report. Each figure is drawn for every condition, side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from biotempo import plot
from biotempo.core.results import Table
from biotempo.plot.networks import View
from biotempo.report.content import Chart, Section
from biotempo.report.courses import MOST_CONDITIONS_DRAWN, without_unnamed_condition
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.tables import result_tables

MOST_BREAKS_DRAWN = 4
DRIVERS_LISTED = 5

FIGURES = {
    "heatmap": (plot.phase_heatmap, "Every sample. A break is a line, dashed if unproven."),
    "similarity": (
        plot.time_similarity,
        "How alike the times are, with a box round each phase, dashed if unproven.",
    ),
    "evidence": (plot.break_evidence, "Evidence for each number of breaks; the ring is chosen."),
    "segmentations": (plot.segmentations, "The best phases for each number; blue is chosen."),
}
VIEWS = {
    "earlier": "Before",
    "later": "After",
    "union": "Union at",
    "difference": "Difference at",
}


def overview(conditions: Sequence[ConditionPhases]) -> Section:
    """The data with the breaks drawn in."""
    paragraphs = []
    if len(conditions) > MOST_CONDITIONS_DRAWN:
        paragraphs.append(f"The first {MOST_CONDITIONS_DRAWN} conditions are drawn.")
    return Section(
        "Phases",
        paragraphs,
        charts=_side_by_side(conditions, "heatmap", "similarity"),
        tables=_shown(conditions, "phases", "breaks", "candidate_phases", "candidate_breaks"),
    )


def evidence(conditions: Sequence[ConditionPhases]) -> Section:
    """Why this number of breaks, and what another would give."""
    paragraph = (
        "More breaks always fit better, so each has to beat a penalty. A flat peak means that "
        "the number is uncertain, and a break that keeps its place as others are added is firm."
    )
    if conditions[0].phases.settings.method == "subspace":
        paragraph += " However high the peak, no break is chosen unless the test is passed."
    return Section(
        "How many breaks",
        [paragraph],
        charts=_side_by_side(conditions, "evidence", "segmentations"),
        tables=_shown(conditions, "tests"),
    )


def drivers(conditions: Sequence[ConditionPhases]) -> Section | None:
    """The leading features of each break."""
    charts = [
        each.chart(
            f"drivers-{each.break_noun.replace(' ', '-')}-{number}",
            f"The leading features of {each.break_noun} {number}, which is the dark line.",
            partial(plot.driver_profiles, each.division, number),
            f"{each.break_noun.capitalize()} {number}",
        )
        for number in range(1, MOST_BREAKS_DRAWN + 1)
        for each in conditions[:MOST_CONDITIONS_DRAWN]
        if number <= len(each.division.breaks)
    ]
    tables = []
    for name, noun in (("drivers", "break"), ("candidate_drivers", "candidate break")):
        if (table := result_tables(conditions).get(name)) is None:
            continue
        leaders = table.frame[table.frame["rank"] <= DRIVERS_LISTED].dropna(axis=1, how="all")
        caption = f"The first {DRIVERS_LISTED} of each {noun}. A difference is later less earlier."
        if len(leaders):
            tables.append(_for_page(replace(table, caption=caption, frame=leaders)))
    if not tables:
        return None
    paragraph = (
        "At a change of level, features are ranked by the size of their step against their noise. "
        "At a change of co-expression, they are ranked by how much their correlations with all "
        "others change. Each break's full list is among the tables, ready for an enrichment tool."
    )
    if any(each.division.is_candidate for each in conditions):
        paragraph += (
            " At a candidate break, the ranking says what differs most between the times on its "
            "two sides. It does not show that the change is a step."
        )
    return Section("Drivers", [paragraph], charts=charts, tables=tables)


def networks(conditions: Sequence[ConditionPhases]) -> Section | None:
    """For each condition, the networks at its best-supported break between two of them."""
    charts = []
    for each in conditions[:MOST_CONDITIONS_DRAWN]:
        built, breaks = each.networks.summary["phase"], each.phases.breaks
        drawable = breaks[breaks["break"].isin(built) & (breaks["break"] + 1).isin(built)]
        for number in drawable.sort_values("support", ascending=False, kind="stable")["break"][:1]:
            charts += [
                each.chart(
                    f"network-{view}",
                    "Edges among the leading features.",
                    partial(plot.network_change, each.networks, number, view),
                    f"{VIEWS[view]} break {number}",
                )
                for view in get_args(View)
            ]
    if not charts:
        return None
    paragraph = (
        "Each point is one of the leading features, in the same place in all four views, and an "
        "edge joins two that vary together within a phase. Over few points many edges arise by "
        "chance, and many true ones are missed, so single edges should not be interpreted."
    )
    return Section("Networks", [paragraph], charts=charts, tables=_shown(conditions, "networks"))


def _side_by_side(conditions: Sequence[ConditionPhases], *kinds: str) -> list[Chart]:
    return [
        each.chart(kind, FIGURES[kind][1], partial(FIGURES[kind][0], each.phases))
        for kind in kinds
        for each in conditions[:MOST_CONDITIONS_DRAWN]
    ]


def _shown(conditions: Sequence[ConditionPhases], *names: str) -> list[Table]:
    tables = (table for name, table in result_tables(conditions).items() if name in names)
    return [_for_page(table) for table in tables if len(table.frame)]


def _for_page(table: Table) -> Table:
    """Times in full, as rounding would merge close ones, and no column that only says "all"."""
    frame = table.frame
    frame = frame.assign(
        **{
            c: frame[c].map("{:.10g}".format)
            for c in ("start", "end", "last_time", "next_time")
            if c in frame
        }
    )
    return without_unnamed_condition(replace(table, frame=frame))
