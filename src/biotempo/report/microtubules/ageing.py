"""What the report says of growth lifetimes, and of whether catastrophe depends on age."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.microtubules import MicrotubuleEvents
from biotempo.plot.labels import short_names
from biotempo.report.charts import with_room
from biotempo.report.content import Chart, Section
from biotempo.report.microtubules import measures
from biotempo.report.microtubules.sections import MOST_CONDITIONS_DRAWN
from biotempo.report.wording import listed

MOST_SHAPES_DRAWN = 16


def findings(found: MicrotubuleEvents) -> Iterator[str]:
    """How long growth lasts in a single condition, and where it ages."""
    shapes = _shapes(found)
    if shapes.empty:
        return
    if found.ageing["condition"].nunique() == 1:
        fit = measures.by_name(found.ageing)
        shape, verdict = fit["ageing_shape"], "Ageing was not shown"
        if shape["low"] > 1 or shape["high"] < 1:
            verdict = f"Catastrophe grew {'more' if shape['low'] > 1 else 'less'} likely with age"
        yield (
            f"Growth lasted {measures.estimate(fit['growth_lifetime'])} on average. {verdict}: the "
            f"gamma shape was {measures.estimate(shape)}, where 1 is no ageing."
        )
    elif aged := [*short_names(shapes.loc[shapes["low"] > 1, "condition"]).values()]:
        yield (
            f"Catastrophe grew more likely with age in {listed(aged)}, by unadjusted intervals for "
            f"{counted(len(shapes), 'condition')}."
        )


def section(found: MicrotubuleEvents) -> Section | None:
    """The gamma fits, if there is any."""
    names = _shapes(found)["condition"].tolist()
    if not names:
        return None
    is_alone = found.ageing["condition"].nunique() == 1
    explanation = (
        "If several random steps must happen before a catastrophe, older growth is at more risk, "
        "and lifetimes follow a gamma distribution whose shape is the number of steps."
    )
    charts = []
    if len(names) <= MOST_CONDITIONS_DRAWN:
        caption = (
            "Growth lifetimes (Kaplan–Meier), from the age at which a catastrophe can be seen."
        )
        for place, name in enumerate(names, start=1):
            draw = partial(plot.growth_lifetimes, found, condition=None if is_alone else name)
            charts.append(Chart(f"lifetimes-{place:02d}", caption, draw))
    elif len(names) <= MOST_SHAPES_DRAWN:
        draw = partial(with_room, partial(plot.ageing_shapes, found), 0)
        charts.append(Chart("ageing", "Each condition's shape, with its 95% CI.", draw))
    caption = "The gamma fit, with 95% CIs; n counts catastrophes."
    table = (measures.by_measure if is_alone else measures.by_condition)(
        "ageing", caption, found.ageing
    )
    return Section("Growth lifetimes and ageing", [explanation], charts=charts, tables=[table])


def methods(found: MicrotubuleEvents) -> Iterator[str]:
    """How lifetimes were fitted, if they were."""
    if len(_shapes(found)):
        yield (
            "Growth lifetimes, pauses included, were fitted with a gamma distribution by maximum "
            "likelihood, with right censoring, and left truncation at the age below which a "
            "catastrophe could be missed. Growth that began before observation entered as a fitted "
            "mixture of new and steady-state ages. Its intervals are Wald's on a log scale, or "
            "Student's with errors clustered by replicate (else by microtubule) if wider."
        )


def _shapes(found: MicrotubuleEvents) -> pd.DataFrame:
    return found.ageing.query("measure == 'ageing_shape'").dropna(subset="value")
