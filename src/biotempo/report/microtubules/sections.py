"""One function a section of the microtubule report."""

from functools import partial
from typing import Literal

from biotempo import plot
from biotempo.microtubules import MicrotubuleEvents
from biotempo.report.content import Chart, Section
from biotempo.report.microtubules import measures

HEADLINES = ("growth_rate", "shortening_rate", "catastrophe_frequency", "rescue_frequency")
MOST_CONDITIONS_DRAWN = 4
Moving = Literal["growth", "shortening"]
MOVING: tuple[Moving, ...] = ("growth", "shortening")


def dynamics(found: MicrotubuleEvents) -> Section:
    """The other measures of a single condition, or the main measures of each of several."""
    rows = found.per_condition
    is_main = rows["measure"].isin(HEADLINES)
    if rows["condition"].nunique() == 1:
        caption = "Further measures; n counts the events or transitions behind each."
        table = measures.by_measure("per_condition", caption, rows[~is_main])
    else:
        caption = (
            "Each value pools its condition's events, with its 95% CI and the number of events or "
            "transitions behind it. Every measure is in per_condition.csv."
        )
        table = measures.by_condition("per_condition", caption, rows[is_main])
    tables = [table, measures.conventions(found.conventions)]
    return Section("Dynamics", charts=_rate_charts(found), tables=tables)


def rate_chart(
    found: MicrotubuleEvents, kind: Moving, condition: str | None = None, place: int = 1
) -> Chart:
    """The histogram of one kind of event's rates."""
    return Chart(
        f"rates-{place:02d}-{kind}",
        f"Rates of {kind} events. Each counts once, however long it lasts.",
        partial(plot.event_rates, found, kind, condition=condition),
    )


def _rate_charts(found: MicrotubuleEvents) -> list[Chart]:
    """Those of each of a few conditions. A single one has that of growth in its answer."""
    counts = found.per_condition.set_index(["condition", "measure"])["count"]
    names = list(found.per_condition["condition"].unique())
    is_alone = len(names) == 1
    return [
        rate_chart(found, kind, None if is_alone else name, place)
        for place, name in enumerate(names if len(names) <= MOST_CONDITIONS_DRAWN else [], start=1)
        for kind in MOVING[is_alone:]
        if counts[name, f"{kind}_rate"] > 1
    ]
