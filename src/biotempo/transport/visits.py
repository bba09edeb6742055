"""Single motors: each track is a whole visit to a filament, and the briefest are never tracked.

A motor that has stayed for some time has the same future as one that has just landed. So the time
past the shortest visit that can be seen has the same mean as all visits, seen or not.
"""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.columns import with_columns
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import ANY_RUN, DIRECTIONS
from biotempo.transport.totals import state_totals
from biotempo.transport.visibility import main_groups, shortest_visible_run

# The tracker's own limit is read from this quantile of the visits, past a few stray short ones.
BRIEFEST_SHARE = 0.05
# No tracker asks for more frames. If all tracks are longer, that is not because of a limit.
MOST_FRAMES = 20


def blind_times(parsed: ParsedTracks) -> "pd.Series[float]":
    """For each condition, the duration of a track beyond which every visit is seen."""
    frames = main_groups(parsed.noise).groupby("condition")["frame_interval"].max()
    blind = {}
    for condition, runs in parsed.runs.groupby("condition", sort=False):
        visits = runs.groupby("track", sort=False)["duration"].sum()
        briefest = float(visits.quantile(BRIEFEST_SHARE, interpolation="lower"))
        if frame := frames.get(condition):
            moving = runs[runs["kind"].isin(DIRECTIONS)]
            visible = shortest_visible_run(parsed.noise, moving).duration
            steps = np.fmax(min(round(briefest / frame), MOST_FRAMES), np.floor(visible / frame))
            # A visit ends, on average, half a frame after it was last seen.
            briefest = (steps + 0.5) * frame
        blind[condition] = briefest
    return pd.Series(blind, dtype=float)


def time_past_blind(parsed: ParsedTracks, totals: pd.DataFrame) -> Floats:
    """For each row of totals, how long its visit outlasted the blind time; 0 if it did not."""
    blind = blind_times(parsed).reindex(totals["condition"]).fillna(0).to_numpy()
    return np.asarray(np.maximum(totals["observed"].to_numpy() - blind, 0))


def corrected_totals(parsed: ParsedTracks, censor: bool) -> pd.DataFrame:
    """The totals of each state. Whole visits count towards means only past the blind time."""
    totals = state_totals(parsed, censor)
    if censor or totals.empty:
        return totals
    share = time_past_blind(parsed, totals) / totals["observed"]
    last = (
        parsed.segments.groupby("track", sort=False)["kind"]
        .last()
        .reindex(totals["track"])
        .to_numpy()
    )
    is_run = (totals["state"] == ANY_RUN) & np.isin(last, DIRECTIONS)
    lets_go = np.minimum((totals["state"] == last) | is_run, totals["ended"])
    return with_columns(
        totals,
        time_at_risk=totals["time_at_risk"] * share,
        distance_at_risk=totals["distance_at_risk"] * share,
        ended=(totals["ended"] - lets_go) * share + lets_go * (share > 0),
    )
