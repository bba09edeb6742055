"""The sections of the phases report. Each figure is drawn for every condition, side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from matplotlib.axes import Axes

from biotempo import plot
from biotempo.plot.labels import short_name
from biotempo.plot.networks import View
from biotempo.report.content import Chart, Section, Table
from biotempo.report.phases.condition import Condition
from biotempo.report.phases.tables import TIME_COLUMNS, result_table

MOST_CONDITIONS_DRAWN = 8
MOST_BREAKS_DRAWN = 4
DRIVERS_LISTED = 5

FIGURES = {
    "heatmap": (plot.phase_heatmap, "Every sample. A break is a line, dashed if unproven."),
    "similarity": (plot.time_similarity, "How alike the times are, with a box round each phase."),
    "evidence": (plot.break_evidence, "Evidence for each number of breaks; the ring is chosen."),
    "segmentations": (plot.segmentations, "The best phases for each number; blue is chosen."),
}
VIEWS = {
    "earlier": "Before",
    "later": "After",
    "union": "Union at",
    "difference": "Difference at",
}


def overview(conditions: Sequence[Condition]) -> Section:
    """The data with the breaks drawn in."""
    paragraphs = []
    if len(conditions) > MOST_CONDITIONS_DRAWN:
        paragraphs.append(f"The first {MOST_CONDITIONS_DRAWN} conditions are drawn.")
    return Section(
        "Phases",
        paragraphs,
        charts=_side_by_side(conditions, "heatmap", "similarity"),
        tables=_shown(conditions, "phases", "breaks"),
    )


def evidence(conditions: Sequence[Condition]) -> Section:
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


def drivers(conditions: Sequence[Condition]) -> Section | None:
    """The leading features of each break."""
    charts = [
        _chart(
            each,
            f"drivers-break-{number}",
            f"Break {number}",
            f"The leading features of break {number}, which is the dark line.",
            partial(plot.driver_profiles, each.phases, number),
        )
        for number in range(1, MOST_BREAKS_DRAWN + 1)
        for each in conditions[:MOST_CONDITIONS_DRAWN]
        if number <= len(each.phases.breaks)
    ]
    table = result_table(conditions, "drivers")
    leaders = table.frame[table.frame["rank"] <= DRIVERS_LISTED].dropna(axis=1, how="all")
    if leaders.empty:
        return None
    caption = f"The first {DRIVERS_LISTED} of each break. The difference is later less earlier."
    paragraph = (
        "At a change of level, features are ranked by the size of their step against their noise. "
        "At a change of co-expression, they are ranked by how much their correlations with all "
        "others change. Each break's full list is among the tables, ready for an enrichment tool."
    )
    shown = _for_page(replace(table, caption=caption, frame=leaders))
    return Section("Drivers", [paragraph], charts=charts, tables=[shown])


def networks(conditions: Sequence[Condition]) -> Section | None:
    """For each condition, the networks at its best-supported break between two of them."""
    charts = []
    for each in conditions[:MOST_CONDITIONS_DRAWN]:
        built, breaks = each.networks.summary["phase"], each.phases.breaks
        drawable = breaks[breaks["break"].isin(built) & (breaks["break"] + 1).isin(built)]
        for number in drawable.sort_values("support", ascending=False, kind="stable")["break"][:1]:
            charts += [
                _chart(
                    each,
                    f"network-{view}",
                    f"{VIEWS[view]} break {number}",
                    "Edges among the leading features.",
                    partial(plot.network_change, each.networks, number, view),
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


def _side_by_side(conditions: Sequence[Condition], *kinds: str) -> list[Chart]:
    return [
        _chart(each, kind, "", FIGURES[kind][1], partial(FIGURES[kind][0], each.phases))
        for kind in kinds
        for each in conditions[:MOST_CONDITIONS_DRAWN]
    ]


def _chart(
    condition: Condition, kind: str, title: str, caption: str, draw: Callable[..., Axes]
) -> Chart:
    name = short_name(condition.name, 20) if condition.prefix else ""

    def titled(ax: Axes) -> Axes:
        ax.set_title(": ".join(filter(None, (name, title))), parse_math=False)
        return draw(ax=ax)

    return Chart(condition.file_name(kind), condition.prefix + caption, titled)


def _shown(conditions: Sequence[Condition], *names: str) -> list[Table]:
    tables = (result_table(conditions, name) for name in names)
    return [_for_page(table) for table in tables if len(table.frame)]


def _for_page(table: Table) -> Table:
    """Times in full, as rounding would merge close ones, and no column that only says "all"."""
    frame = table.frame
    frame = frame.assign(**{c: frame[c].map("{:.10g}".format) for c in TIME_COLUMNS if c in frame})
    is_unnamed = (frame["condition"] == "all").all()
    return replace(table, frame=frame.drop(columns="condition") if is_unnamed else frame)
