"""What each track adds to the statistics of each state.

Where the model has weighed a track, its totals are those that the model expects, which allow for
events too brief to call. Otherwise they are counted. A change in the first or last moments of a
track would then be missed, so changes are counted over the time at risk between.
"""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.columns import taken
from biotempo.data.tracks import LABELS
from biotempo.piecewise.along import EXPECTED
from biotempo.states.design import TrackDesign
from biotempo.stats.grouped import quotient, sums
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import (
    DIFFUSIVE,
    DIRECTIONS,
    ORIENTED,
    STATES,
    UNORIENTED,
    starts_track,
    stretch_index,
    track_index,
)
from biotempo.transport.visibility import shortest_visible_run

# Totals are grids of tracks x STATES, whose first column is the sum of these.
_DIRECTED = np.isin(STATES, DIRECTIONS)


def state_totals(parsed: ParsedTracks, censor: bool) -> pd.DataFrame:
    """A row for each state that each track could show, including those that it never did."""
    runs = parsed.runs
    labels = runs.loc[starts_track(runs), list(LABELS)]
    design = TrackDesign(labels)
    totals = _counted(parsed, censor, len(labels))
    oriented = labels["track"].isin(parsed.polarity.dropna()["track"]).to_numpy()[:, None]
    possible = ~np.where(oriented, np.isin(STATES, UNORIENTED), np.isin(STATES, ORIENTED))
    possible[:, STATES.index(DIFFUSIVE)] = totals["count"][:, STATES.index(DIFFUSIVE)].any()
    weights = _polarity_weights(
        totals["time"][:, 0], totals["observed"][:, 0], oriented[:, 0], design
    )
    totals["weight"] = np.where(np.isin(STATES, ORIENTED), weights[:, None], 1.0)
    called = dict(totals)
    if censor and parsed.expected is not None:
        totals |= _expected(totals, parsed.expected, design)
    totals["inferred_ends"] = totals["ended"] - called["ended"]
    totals["inferred_time"] = totals["time"] - called["time"]
    track, state = np.nonzero(possible)
    columns: dict[str, object] = {name: taken(labels[name], track) for name in LABELS}
    columns["state"] = taken(pd.Series(STATES), state)
    for name, grid in totals.items():
        columns[name] = grid[possible].astype(
            int if name in ("count", "reversals", "spells") else float
        )
    return pd.DataFrame(columns, copy=False)


def _counted(parsed: ParsedTracks, censor: bool, tracks: int) -> dict[str, Floats]:
    """The totals of the runs and pauses that were called."""
    runs = parsed.runs
    track, state = track_index(runs), pd.Index(STATES).get_indexer(pd.Index(runs["kind"]))
    opens, closes = _at_risk(runs, parsed.noise, censor)
    start, end = runs["start"].to_numpy(), runs["end"].to_numpy()
    at_risk = np.clip(end, opens, closes) - np.clip(start, opens, closes)
    amounts = {
        "count": np.ones(len(runs)),
        "reversals": _reverses(state, stretch_index(runs)),
        "distance": runs["length"].to_numpy(),
        "time": runs["duration"].to_numpy(),
        "begun": (opens < start) & (start < closes),
        "ended": (opens < end) & (end < closes),
        "distance_at_risk": at_risk * runs["speed"].to_numpy(),
        "time_at_risk": at_risk,
    }
    spans = {"observed": amounts["time"], "track_time_at_risk": at_risk, "spells": amounts["count"]}
    return {name: _grid(track, state, each, tracks) for name, each in amounts.items()} | {
        name: np.broadcast_to(sums(track, each, tracks)[:, None], (tracks, len(STATES)))
        for name, each in spans.items()
    }


def _expected(
    called: dict[str, Floats], expected: pd.DataFrame, design: TrackDesign
) -> dict[str, Floats]:
    """What the model expects in place of what was called, for the tracks that it weighed.

    What was never seen in a condition stays absent, as the model's trace of it is only its prior.
    """
    track, condition = design.rows_of(expected["track"]), design.condition_of_track
    state = pd.Index(STATES).get_indexer(pd.Index(expected["kind"]))
    totals = {
        name: _grid(track, state, expected[name].to_numpy(), len(condition))
        * (sums(condition, called[name]) > 0)[condition]
        for name in EXPECTED
    }
    # The states that are left fill the track.
    filled = np.nan_to_num(quotient(called["observed"], totals["time"][:, 1:].sum(axis=1)[:, None]))
    totals |= {name: totals[name] * filled for name in ("time", "distance")}
    totals |= {"time_at_risk": totals["time"], "distance_at_risk": totals["distance"]}
    totals["track_time_at_risk"] = called["observed"]
    is_weighed = np.bincount(track, minlength=len(condition))[:, None] > 0
    return {name: np.where(is_weighed, grid, called[name]) for name, grid in totals.items()}


def _grid(track: Integers, state: Integers, amounts: Floats, tracks: int) -> Floats:
    cells = sums(track * len(STATES) + state, amounts, tracks * len(STATES))
    grid = cells.reshape(tracks, len(STATES))
    grid[:, 0] = grid @ _DIRECTED
    return grid


def _polarity_weights(
    running: Floats, observed: Floats, oriented: Flags, design: TrackDesign
) -> Floats:
    """How much each track with a polarity counts towards measures of plus and minus.

    Only a moving track can lose its polarity by the way that it runs. So the still ones are
    weighted to give those with a polarity the same time motile as their whole replicate.
    """

    def in_replicate(amounts: Floats) -> Floats:
        return sums(design.replicate_of_track, amounts)[design.replicate_of_track]

    is_still = oriented & (running == 0)
    kept = quotient(in_replicate(running * oriented), in_replicate(running))
    excess = in_replicate(observed * oriented) - kept * in_replicate(observed)
    surplus = np.nan_to_num(quotient(excess, in_replicate(observed * is_still)))
    weights: Floats = np.maximum(1 - surplus * is_still, 0)
    return weights


def _at_risk(runs: pd.DataFrame, noise: pd.DataFrame, censor: bool) -> tuple[Floats, Floats]:
    """For each run, the times between which a change in its stretch of track would be seen."""
    if not censor:
        return np.full(len(runs), -np.inf), np.full(len(runs), np.inf)
    blind = np.zeros(len(runs))
    directed = runs.loc[runs["kind"].isin(DIRECTIONS), ["condition", "speed"]]
    for condition, moving in directed.groupby("condition"):
        blind[runs["condition"] == condition] = shortest_visible_run(noise, moving).duration
    stretch = stretch_index(runs)
    opens = runs["start"][runs["cut_start"]].to_numpy()[stretch] + blind
    closes = runs["end"][runs["cut_end"]].to_numpy()[stretch] - blind
    return opens, np.maximum(opens, closes)


def _reverses(state: Integers, stretch: Integers) -> Flags:
    """Which runs are followed, in their stretch of track, by a run the other way."""
    moving = np.flatnonzero(_DIRECTED[state])
    this, following = moving[:-1], moving[1:]
    reverses = np.zeros(len(state), dtype=bool)
    reverses[this] = (stretch[this] == stretch[following]) & (state[this] != state[following])
    return reverses
