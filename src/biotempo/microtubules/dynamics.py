"""Dynamics for each microtubule, replicate and condition.

A value pools the events of its group. Its interval rests on the largest independent units that the
group has several of: replicates, else microtubules, else events.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.microtubules.brief_falls import at_their_fastest
from biotempo.microtubules.measures import MEASURES, Form, Tally, tally
from biotempo.stats import grouped

UNITS = ("events", "microtubules", "replicates")
RATES_OF_FALLS = ("shortening_rate", "shortening_rate_by_time")
UNRELIABLE = "no reliable fit"


class Dynamics(NamedTuple):
    """The three tables that `MicrotubuleEvents` describes."""

    per_microtubule: pd.DataFrame
    per_replicate: pd.DataFrame
    per_condition: pd.DataFrame


def dynamics(events: pd.DataFrame, microtubules: pd.DataFrame) -> Dynamics:
    """Every measure of every group of `microtubules`, from the events of the reliable ones."""
    track = pd.Index(microtubules["track"]).get_indexer(pd.Index(events["track"]))
    counts = microtubules["reliable"].to_numpy()[track]
    events, track = events[counts], track[counts]
    terms, fastest = tally(events), tally(at_their_fastest(events, microtubules))
    # For each event: its own number, and those of its microtubule, replicate and condition.
    nesting = [np.arange(len(events))]
    tables = []
    for keys in (["track", "condition", "replicate"], ["condition", "replicate"], ["condition"]):
        group = microtubules.groupby(keys, sort=False).ngroup().to_numpy()[track]
        tables.append(_table(microtubules[keys].drop_duplicates(), terms, fastest, group, nesting))
        nesting.append(group)
    return Dynamics(*tables)


def _table(
    labels: pd.DataFrame,
    terms: dict[str, Tally],
    fastest: dict[str, Tally],
    group: Integers,
    nesting: list[Integers],
) -> pd.DataFrame:
    count = len(labels)
    level, unit, group_of_unit = _independent_units(group, count, nesting)
    over = np.array(UNITS, dtype=object)[level]
    is_empty = np.bincount(group, minlength=count) == 0

    def estimates(form: Form, of: Tally) -> Floats:
        sums = grouped.sums(unit, of.top), grouped.sums(unit, of.bottom)
        return _estimates(form, *sums, group_of_unit, level)

    columns = []
    for name, measure in MEASURES.items():
        value, low, high = estimates(measure.form, terms[name])
        if name in RATES_OF_FALLS:
            high = np.maximum(high, estimates(measure.form, fastest[name])[2])
        reasons = {
            UNRELIABLE: is_empty,
            measure.lacking: np.isnan(value),
            "a share of none or all has no interval": (measure.form == "share") & (value % 1 == 0),
        }
        too_few = np.where(np.isnan(low), "too few " + over + " for an interval", "")
        is_count = measure.form in ("frequency", "spacing")
        basis = np.where(level > 0, "Poisson, or t over " + over + " if wider", "Poisson")
        columns.append(
            {
                "measure": np.full(count, name, object),
                "value": value,
                "low": low,
                "high": high,
                "unit": np.full(count, measure.unit, object),
                "count": np.bincount(group[terms[name].counted], minlength=count),
                "interval": np.where(np.isnan(low), "", basis if is_count else "t over " + over),
                "reason": np.select([*reasons.values()], [*reasons], too_few),
            }
        )
    rows = np.repeat(np.arange(count), len(MEASURES))
    return pd.DataFrame(
        {key: labels[key].array.take(rows) for key in labels}
        | {key: np.column_stack([each[key] for each in columns]).ravel() for key in columns[0]}
    )


def _independent_units(
    group: Integers, count: int, nesting: list[Integers]
) -> tuple[Integers, Integers, Integers]:
    """Each group's place in `UNITS`, each event's unit, and each unit's group."""
    level = np.zeros(count, np.int64)
    for depth, members in enumerate(nesting):
        firsts = np.unique(members, return_index=True)[1]
        level[np.bincount(group[firsts], minlength=count) > 1] = depth
    keys = level[group] * len(group) + np.choose(level[group], nesting)
    _, firsts, unit = np.unique(keys, return_index=True, return_inverse=True)
    return level, unit, group[firsts]


def _estimates(form: Form, top: Floats, bottom: Floats, group: Integers, level: Integers) -> Floats:
    """Rows of value, low and high."""
    if form == "spacing":
        return grouped.inverted(_estimates("frequency", bottom, top, group, level))
    arguments = top, bottom, group, len(level)
    if form == "frequency":
        exact = grouped.poisson_intervals(*arguments)
        return np.where(level > 0, grouped.rate_intervals(*arguments), exact)
    return (grouped.share_intervals if form == "share" else grouped.ratio_intervals)(*arguments)
