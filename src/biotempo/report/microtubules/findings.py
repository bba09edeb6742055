"""What else was found of microtubule dynamics, in plain sentences."""

import math
from collections.abc import Iterator

import pandas as pd

from biotempo.core.phrases import counted, quoted
from biotempo.microtubules import MicrotubuleEvents
from biotempo.plot.labels import short_names
from biotempo.report.microtubules import ageing
from biotempo.report.wording import percent, quantity

STATES = ("growth", "shortening", "attenuation")


def findings(found: MicrotubuleEvents) -> list[str]:
    """Ageing, the time in each state, and what the numbers rest on."""
    return [
        *ageing.findings(found),
        *_time_shares(found.per_condition),
        _events(found.reliable_part()),
        *_left_out(found),
    ]


def _events(found: MicrotubuleEvents) -> str:
    events = found.events
    counts = events.loc[~events["at_seed"], "kind"].value_counts()
    growth, shortening, attenuation = (counts.get(state, 0) for state in STATES)
    minutes = quantity(found.microtubules["observed"].sum() / 60, "min")
    sentence = (
        f"{counted(len(found.microtubules), 'microtubule')}, observed for {minutes} in all, gave "
        f"{counted(growth, 'growth event')}, {counted(shortening, 'shortening event')} and "
        f"{counted(attenuation, 'pause')} (attenuation)."
    )
    if unclassified := events.loc[events["kind"] == "unclassified", "duration"].sum():
        share = percent(unclassified / events["duration"].sum())
        sentence += f" Of that time, {share} met no cut-off and counts toward no measure."
    return sentence


def _time_shares(rows: pd.DataFrame) -> list[str]:
    values = rows.set_index("measure")["value"]
    if values.index.has_duplicates or math.isnan(values["dynamicity"]):
        return []
    growth, shortening, attenuation = (percent(values[f"{state}_time_share"]) for state in STATES)
    return [
        f"Away from the seed, microtubules spent {growth} of the time growing, {shortening} "
        f"shortening and {attenuation} paused. Dynamicity, the length grown and lost in that "
        f"time, was {quantity(values['dynamicity'], 'µm/min')}."
    ]


def _left_out(found: MicrotubuleEvents) -> Iterator[str]:
    if names := [*short_names(found.microtubules.query("not reliable")["track"]).values()]:
        yield (
            f"The events of {counted(len(names), 'microtubule')} ({quoted(names)}) cannot be "
            "trusted, as the points lie too far from the fit. They count toward none of the "
            "numbers."
        )
    if left_out := len(found.excluded) - len(names):
        yield f"{counted(left_out, 'track')} had to be left out; tables/excluded.csv says why."
