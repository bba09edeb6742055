"""What each track adds to the statistics of each state.

A change in the first or last moments of a track would be missed. So changes are counted over the
watched time between, and other totals over all the observed time.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.data.tracks import LABELS
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import (
    ANY_RUN,
    DIFFUSIVE,
    DIRECTIONS,
    ORIENTED,
    STATES,
    UNORIENTED,
    join_states,
    starts_track,
    stretch_index,
)
from biotempo.transport.visibility import shortest_visible_run


def state_totals(parsed: ParsedTracks, censor: bool) -> pd.DataFrame:
    """A row for each state that each track could show, including those that it never did."""
    runs = _spells(parsed)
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
        tables.append(table[possible[state]] if state in possible else table)
    counts = dict.fromkeys(["count", "begun", "ended", "reversals", "spells"], int)
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True).astype(counts)


def _spells(parsed: ParsedTracks) -> pd.DataFrame:
    """The runs and pauses, and then the stretches of diffusion: together, all the observed time."""
    if not parsed.diffusive_tracks or parsed.settings.pause_speed is None:
        return parsed.runs
    diffusion = join_states(parsed.segments[parsed.segments["kind"] == DIFFUSIVE])
    return pd.concat([parsed.runs, diffusion], ignore_index=True)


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
