"""The findings on microtubule dynamics, in plain sentences."""

import math
from typing import Any

import pandas as pd

from biotempo.core.phrases import counted, quoted
from biotempo.microtubules import MicrotubuleEvents
from biotempo.plot.labels import short_name
from biotempo.report.wording import number, percent, quantity

# For each: its name in a sentence, its unit, and what its count is of.
HEADLINES = {
    "growth_rate": ("mean rate of growth events", "µm/min", "event"),
    "shortening_rate": ("mean rate of shortening events", "µm/min", "event"),
    "catastrophe_frequency": (
        "catastrophe frequency",
        "per min of growth or attenuation",
        "catastrophe",
    ),
    "rescue_frequency": ("rescue frequency", "per min of shortening", "rescue"),
}
STATES = ("growth", "shortening", "attenuation")


def findings(found: MicrotubuleEvents) -> list[str]:
    """What a reader should know first."""
    rows = found.per_condition
    headlines = [_measure(name, rows[rows["measure"] == name]) for name in HEADLINES]
    return [
        _events(found.reliable_part()),
        *headlines,
        *_time_shares(rows),
        *_scope(found),
        *_doubts(found),
    ]


def _events(found: MicrotubuleEvents) -> str:
    events = found.events
    counts = events.loc[~events["at_seed"], "kind"].value_counts()
    growth, shortening, attenuation = (counts.get(state, 0) for state in STATES)
    minutes = quantity(found.microtubules["observed"].sum() / 60, "min")
    sentence = (
        f"{counted(len(found.microtubules), 'microtubule')}, observed for {minutes} in all, gave "
        f"{growth:,} growth, {shortening:,} shortening and "
        f"{counted(attenuation, 'attenuation event')}."
    )
    if unclassified := events.loc[events["kind"] == "unclassified", "duration"].sum():
        share = percent(unclassified / events["duration"].sum())
        sentence += f" Of that time, {share} met no cut-off and counts toward no measure."
    return sentence


def _measure(name: str, rows: pd.DataFrame) -> str:
    """The value if there is one condition, and otherwise the lowest and the highest."""
    words, unit, noun = HEADLINES[name]
    known: list[Any] = list(rows.dropna(subset="value").sort_values("value").to_dict("records"))
    if not known:
        return f"The {words} is not known, as there was {rows['reason'].iloc[0]}."
    lowest, highest = known[0], known[-1]
    if len(known) == 1:
        where = f" in {short_name(lowest['condition'])}" if len(rows) > 1 else ""
        sentence = f"was {quantity(lowest['value'], unit)}{where} ({_support(lowest, noun)})."
    else:
        sentence = (
            f"ranged from {quantity(lowest['value'], unit)} in {short_name(lowest['condition'])} "
            f"({_support(lowest, noun)}) to {number(highest['value'])} in "
            f"{short_name(highest['condition'])} ({_support(highest, noun)})."
        )
    if unknown := len(rows) - len(known):
        sentence += f" It is not known for {counted(unknown, 'condition')}."
    return f"The {words} {sentence}"


def _support(row: Any, noun: str) -> str:
    interval = f"95% interval {number(row['low'])} to {number(row['high'])}"
    return f"{row['reason'] if math.isnan(row['low']) else interval}; {counted(row['count'], noun)}"


def _time_shares(rows: pd.DataFrame) -> list[str]:
    values = rows.set_index("measure")["value"]
    if values.index.has_duplicates or math.isnan(values["dynamicity"]):
        return []
    growth, shortening, attenuation = (percent(values[f"{state}_time_share"]) for state in STATES)
    return [
        f"Of the classified time, without waits at the seed, {growth} was growth, {shortening} "
        f"shortening and {attenuation} attenuation. Dynamicity, the length grown and lost in that "
        f"time, was {quantity(values['dynamicity'], 'µm/min')}."
    ]


def _scope(found: MicrotubuleEvents) -> list[str]:
    counting = found.reliable_part().microtubules
    if counting.empty:
        return []
    replicates = counting.groupby("condition")["replicate"].nunique()
    alone = int((replicates == 1).sum())
    if len(replicates) == 1:
        return [
            "With one replicate, these intervals hold for this preparation only."
            if alone
            else f"These intervals are over {replicates.item():,} replicates."
        ]
    intervals = (
        f"With one replicate in {counted(alone, 'condition')}, intervals there hold for that "
        "preparation only."
        if alone
        else "Their intervals are over replicates."
    )
    return [f"These ranges are no test, as chance alone spreads conditions. {intervals}"]


def _doubts(found: MicrotubuleEvents) -> list[str]:
    sentences = []
    if doubtful := int(found.microtubules["doubtful"].sum()):
        sentences.append(
            f"Which way is growth had to be assumed for {counted(doubtful, 'microtubule')}; "
            "tables/microtubules.csv lists them. A wrong guess swaps growth with shortening."
        )
    if names := [short_name(name) for name in found.microtubules.query("not reliable")["track"]]:
        sentences.append(
            f"The events of {counted(len(names), 'microtubule')} ({quoted(names)}) cannot be "
            "trusted, as the points lie too far from the fit. They count toward none of the "
            "numbers."
        )
    if left_out := len(found.excluded) - len(names):
        sentences.append(
            f"{counted(left_out, 'track')} had to be left out; tables/excluded.csv says why."
        )
    return sentences
