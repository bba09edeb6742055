"""What follows what: catastrophes, rescues, and regrowth from the seed."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Integers, starts_of
from biotempo.microtubules.cutoffs import ATTENUATION, GROWTH, SHORTENING, UNCLASSIFIED
from biotempo.microtubules.seed_evidence import SeedEvidence
from biotempo.piecewise.corrections import AUTOMATIC

# A turn is a rescue at odds of 2 to 1. It is ruled out only at 9 to 1 against, since those in
# between count in part, and widen the interval.
LIKELY, UNLIKELY = 2 / 3, 0.1


def with_sequels(events: pd.DataFrame) -> pd.DataFrame:
    """Add the kind `following` each event, past unclassified ones, and its `trough` until then."""
    kind = events["kind"].to_numpy()
    classified = np.flatnonzero(kind != UNCLASSIFIED)
    last_seen = np.roll(starts_of(np.cumsum(events["cut_start"].to_numpy())[classified]), -1)
    following = np.full(len(events), UNCLASSIFIED)
    following[classified] = np.where(last_seen, UNCLASSIFIED, np.roll(kind[classified], -1))
    # A fall often ends in a slower part that is too short to be an event.
    trough = events["end_length"].to_numpy().copy()
    resumes = np.roll(events["start_length"].to_numpy()[classified], -1)
    trough[classified] = np.fmin(trough[classified], np.where(last_seen, np.nan, resumes))
    return events.assign(following=following, trough=trough)


def with_outcomes(
    events: pd.DataFrame, seeds: SeedEvidence, reach: float, given: Integers, corrected: Flags
) -> pd.DataFrame:
    """Say how each event ends, and whether it is a wait at the seed, or within `reach` of it.

    Rescues may be `given` by hand. On a track that was `corrected`, every catastrophe counts.
    """
    kind, following = events["kind"].to_numpy(), events["following"].to_numpy()
    track = events["track"].to_numpy()
    # A wait lies wherever the fall before it is said to have ended.
    before = np.roll(given, 1)
    at_seed = np.where(before == AUTOMATIC, seeds.holds(events, track, reach), before == 0)
    at_seed &= (kind == ATTENUATION) | (kind == UNCLASSIFIED)
    at_seed &= ~(corrected[track] & (following == SHORTENING))

    is_fall = kind == SHORTENING
    is_down = seeds.heights(track, events["end"], events["trough"]) <= reach
    is_down |= np.roll(at_seed, -1) & ~events["cut_end"].to_numpy()
    rescued = 1.0 - is_down
    rescued[is_fall] = np.where(np.isnan(seeds.reached), rescued[is_fall], 1 - seeds.reached)
    rescued = np.where(given == AUTOMATIC, rescued, given)
    outcomes = {
        "": kind == UNCLASSIFIED,
        "seed": is_fall & (rescued < UNLIKELY),
        "unseen": following == UNCLASSIFIED,
        "continues": following == kind,
        "rescue": is_fall & (rescued >= LIKELY),
        "doubtful": is_fall,
        "catastrophe": following == SHORTENING,
        "growth": following == GROWTH,
    }
    is_turn = is_fall & (following != UNCLASSIFIED) & (following != kind)
    return events.assign(
        at_seed=at_seed,
        outcome=np.select([*outcomes.values()], [*outcomes], "attenuation"),
        rescue_probability=np.where(is_turn, rescued, np.nan),
    )
