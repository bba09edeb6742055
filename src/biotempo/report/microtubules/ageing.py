"""What the report says of growth lifetimes, and of whether catastrophe depends on age."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from biotempo import plot
from biotempo.microtubules import MicrotubuleEvents
from biotempo.report.charts import with_room
from biotempo.report.content import Chart, Section
from biotempo.report.microtubules import measures
from biotempo.report.microtubules.sections import MOST_CONDITIONS_DRAWN

MOST_SHAPES_DRAWN = 16


def findings(found: MicrotubuleEvents) -> Iterator[str]:
    """How long growth lasts and whether it ages. Among many conditions, some would by chance."""
    if _shapes(found).empty or found.ageing["condition"].nunique() > 1:
        return
    fit = measures.by_name(found.ageing)
    shape, verdict = fit["ageing_shape"], "Ageing was not shown"
    if shape["low"] > 1 or shape["high"] < 1:
        verdict = f"Catastrophe became {'more' if shape['low'] > 1 else 'less'} likely with age"
    yield (
        f"Growth lasted {measures.estimate(fit['growth_lifetime'])} on average. {verdict}: the "
        f"gamma shape was {measures.estimate(shape)}, where 1 is no ageing."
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
        charts.append(Chart("ageing", "Each condition's shape, with its unadjusted 95% CI.", draw))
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
            "mixture of new and steady-state ages. Its intervals are Wald's (on a log scale for "
            "the mean, and a square-root scale otherwise), or Student's with errors clustered by "
            "replicate (else by microtubule) if wider."
        )


def _shapes(found: MicrotubuleEvents) -> pd.DataFrame:
    return found.ageing.query("measure == 'ageing_shape'").dropna(subset="value")
