"""What each track adds to the statistics of each state.

Where the model has weighed a track, its totals are those that the model expects, which allow for
events too brief to call. Otherwise they are counted. A change in the first or last moments of a
track would then be missed, so changes are counted over the watched time between.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.data.tracks import LABELS
from biotempo.piecewise.along import EXPECTED
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import (
    ANY_RUN,
    DIFFUSIVE,
    DIRECTIONS,
    ORIENTED,
    STATES,
    UNORIENTED,
    starts_track,
    stretch_index,
)
from biotempo.transport.visibility import shortest_visible_run


def state_totals(parsed: ParsedTracks, censor: bool) -> pd.DataFrame:
    """A row for each state that each track could show, including those that it never did."""
    runs = parsed.runs
    labels = parsed.segments.loc[starts_track(parsed.segments), list(LABELS)]
    labels = labels[labels["track"].isin(runs["track"])]
    track = pd.Index(labels["track"]).get_indexer(pd.Index(runs["track"]))
    kinds = runs["kind"].to_numpy(dtype=str)
    opens, closes = _watch(runs, parsed.noise, censor)
    start, end = runs["start"].to_numpy(), runs["end"].to_numpy()
    watched_time = np.clip(end, opens, closes) - np.clip(start, opens, closes)
    amounts = {
        "count": np.ones(len(runs), dtype=bool),
        "reversals": _reverses(kinds, stretch_index(runs)),
        "distance": runs["length"].to_numpy(),
        "time": runs["duration"].to_numpy(),
        "begun": (opens < start) & (start < closes),
        "ended": (opens < end) & (end < closes),
        "watched_distance": watched_time * runs["speed"].to_numpy(),
        "watched_time": watched_time,
    }
    spans = {"observed": amounts["time"], "watched": watched_time, "spells": amounts["count"]}
    spans = {name: np.bincount(track, times) for name, times in spans.items()}
    oriented = labels["track"].isin(parsed.polarity.dropna()["track"]).to_numpy()
    possible = dict.fromkeys(ORIENTED, oriented) | dict.fromkeys(UNORIENTED, ~oriented)
    possible[DIFFUSIVE] = np.full(len(labels), DIFFUSIVE in kinds)
    tables = []
    for state in STATES:
        within = np.isin(kinds, DIRECTIONS) if state == ANY_RUN else kinds == state
        sums = {name: np.bincount(track, amount * within) for name, amount in amounts.items()}
        table = labels.assign(state=state, **sums, **spans)
        if censor and parsed.expected is not None:
            table = _with_expected(table, parsed.expected, state)
        tables.append(table[possible[state]] if state in possible else table)
    counts = dict.fromkeys(["count", "reversals", "spells"], int)
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True).astype(counts)


def _with_expected(table: pd.DataFrame, expected: pd.DataFrame, state: str) -> pd.DataFrame:
    """Put what the model expects in place of what was called, for the tracks that it weighed.

    What was never seen in a condition stays absent, as the model's trace of it is only its prior.
    """
    own = expected[expected["kind"].isin(DIRECTIONS if state == ANY_RUN else [state])]
    row = pd.Index(table["track"]).get_indexer(pd.Index(own["track"]))
    sums = {name: np.bincount(row, own[name], len(table)) for name in EXPECTED}
    for name in EXPECTED:
        sums[name] *= table.groupby("condition")[name].transform("any").to_numpy()
    sums |= {"watched_time": sums["time"], "watched_distance": sums["distance"]}
    sums["watched"] = table["observed"].to_numpy()
    is_weighed = np.bincount(row, minlength=len(table)) > 0
    return table.assign(**{name: np.where(is_weighed, sums[name], table[name]) for name in sums})


def _watch(runs: pd.DataFrame, noise: pd.DataFrame, censor: bool) -> tuple[Floats, Floats]:
    """For each run, the times between which a change in its stretch of track would be seen."""
    if not censor:
        return np.full(len(runs), -np.inf), np.full(len(runs), np.inf)
    blind = np.zeros(len(runs))
    for condition, moving in runs[runs["kind"].isin(DIRECTIONS)].groupby("condition"):
        blind[runs["condition"] == condition] = shortest_visible_run(noise, moving).duration
    stretch = stretch_index(runs)
    opens = runs["start"][runs["cut_start"]].to_numpy()[stretch] + blind
    closes = runs["end"][runs["cut_end"]].to_numpy()[stretch] - blind
    return opens, np.maximum(opens, closes)


def _reverses(kinds: NDArray[np.str_], stretch: Integers) -> Flags:
    """Which runs are followed, in their stretch of track, by a run the other way."""
    moving = np.flatnonzero(np.isin(kinds, DIRECTIONS))
    this, following = moving[:-1], moving[1:]
    reverses = np.zeros(len(kinds), dtype=bool)
    reverses[this] = (stretch[this] == stretch[following]) & (kinds[this] != kinds[following])
    return reverses
