"""Measures for each track, replicate or condition, with their intervals.

A value pools the events of its group. Its interval rests on the largest independent units that the
group has several of: replicates, else tracks, else events.
"""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Floats, Integers
from biotempo.core.columns import taken
from biotempo.states.measures import Form, Tally
from biotempo.stats import grouped

Level = Literal["track", "replicate", "condition"]

INTERVALS = {
    "signed": grouped.signed_intervals,
    "share": grouped.share_intervals,
    "proportion": grouped.proportion_intervals,
}
# The interval of a count is never narrower than the law of counting makes it.
COUNTING = {"frequency": "Poisson", "spacing": "Poisson", "proportion": "binomial"}


def summarise(
    tallies: Mapping[str, Tally], level: Level, noun: str = "tracks", unmeasured: str = ""
) -> pd.DataFrame:
    """One row for each measure of each group.

    The columns are the group's labels, measure, value, low and high (a 95% interval), unit, count
    (of the events behind it), interval (how that was made) and reason (why anything is NaN).
    `noun` is what tracks are called, and `unmeasured` why a group may have no terms at all.
    """
    design = next(iter(tallies.values())).design
    labels, group_of_track = {
        "track": (design.labels, np.arange(len(design.labels))),
        "replicate": (design.replicates, design.replicate_of_track),
        "condition": (design.conditions.to_frame(index=False), design.condition_of_track),
    }[level]
    nouns = np.array(["events", noun, "replicates"], object)
    columns = [_columns(each, group_of_track, nouns, unmeasured) for each in tallies.values()]
    rows = np.repeat(np.arange(len(labels)), len(tallies))
    return pd.DataFrame(
        {key: taken(labels[key], rows) for key in labels}
        | {"measure": np.tile(np.array(list(tallies), object), len(labels))}
        | {key: np.column_stack([each[key] for each in columns]).ravel() for key in columns[0]}
    )


def _columns(
    tally: Tally, group_of_track: Integers, nouns: NDArray[np.object_], unmeasured: str
) -> dict[str, NDArray[Any]]:
    measure, group, count = tally.measure, group_of_track[tally.track], group_of_track.max() + 1
    depth, unit, group_of_unit = _independent_units(tally, group, count)
    top, bottom = (grouped.sums(unit, tally.column(name)) for name in (measure.top, measure.bottom))
    estimates = _estimates(measure.form, top, bottom, group_of_unit, depth)
    counts = grouped.sums(group, tally.column(measure.count), count)
    value, *limits = measure.of_ratios(estimates, counts)
    low, high = _widened(value, np.array(limits), tally.widening(group_of_track, count))

    reasons = {
        unmeasured or measure.lacking: np.bincount(group, minlength=count) == 0,
        measure.lacking: np.isnan(value),
        "a share of none or all has no interval": (measure.form == "share") & (value % 1 == 0),
        "a mean of zero has no interval": (value == 0) & np.isnan(low),
    }
    too_few = ("too few " + nouns + " for an interval")[depth]
    bases = "t over " + nouns
    if exact := COUNTING.get(measure.form):
        bases = np.r_[[exact], f"{exact}, or " + bases[1:] + " if wider"]
    return {
        "value": value,
        "low": low,
        "high": high,
        "unit": np.full(count, measure.unit, object),
        "count": np.rint(counts).astype(np.int64),
        "interval": np.where(np.isnan(low), "", bases[depth]),
        "reason": np.select([*reasons.values()], [*reasons], np.where(np.isnan(low), too_few, "")),
    }


def _widened(value: Floats, limits: Floats, factor: Floats) -> Floats:
    """Limits that lie `factor` times as far from a positive value, on a logarithmic scale."""
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        return np.where((factor > 1) & (value > 0), value * (limits / value) ** factor, limits)


def _independent_units(
    tally: Tally, group: Integers, count: int
) -> tuple[Integers, Integers, Integers]:
    """How large each group's units are, from 0 to 2; each row's unit; and each unit's group."""
    nesting = [np.arange(len(group)), tally.track, tally.design.replicate_of_track[tally.track]]
    depth = np.zeros(count, np.int64)
    for size, members in enumerate(nesting):
        depth[np.bincount(_owners(members, group), minlength=count) > 1] = size
    stride = len(group) + len(tally.design.labels)
    unit = pd.factorize(depth[group] * stride + np.choose(depth[group], nesting))[0]
    return depth, unit, _owners(unit, group)


def _owners(members: Integers, group: Integers) -> Integers:
    """The group of each distinct member, in the order of their numbers."""
    owners = np.full(members.max(initial=0) + 1, -1)
    owners[members] = group
    return np.asarray(owners[owners >= 0])


def _estimates(form: Form, top: Floats, bottom: Floats, group: Integers, depth: Integers) -> Floats:
    """Rows of value, low and high."""
    if form == "spacing":
        return grouped.inverted(_estimates("frequency", bottom, top, group, depth))
    arguments = top, bottom, group, len(depth)
    if form == "frequency":
        exact = grouped.poisson_intervals(*arguments)
        return np.where(depth > 0, grouped.rate_intervals(*arguments), exact)
    with np.errstate(invalid="ignore"):  # the ratio behind an exponent may be negative
        return INTERVALS.get(form, grouped.ratio_intervals)(*arguments)
