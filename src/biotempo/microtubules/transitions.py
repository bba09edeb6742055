"""What follows what: censored events, catastrophes, rescues, and regrowth from the seed."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, starts_of
from biotempo.microtubules.cutoffs import ATTENUATION, GROWTH, SHORTENING, UNCLASSIFIED


def with_breaks(events: pd.DataFrame, traced_gap: Floats) -> pd.DataFrame:
    """Order events in time, and mark those that open and close a stretch of observation.

    Pieces of one track continue one another across a gap of at most the track's `traced_gap`.
    """
    began = events.groupby("piece")["start"].transform("first")
    events = events.take(np.lexsort((events["piece"], began, events["track"])))
    track = events["track"].to_numpy()
    gap = np.abs(events["start"].to_numpy() - np.roll(events["end"].to_numpy(), 1))
    opens = starts_of(track) | (starts_of(events["piece"].to_numpy()) & (gap > traced_gap[track]))
    return events.assign(opens=opens, closes=np.roll(opens, -1)).reset_index(drop=True)


def with_outcomes(events: pd.DataFrame, seed_tops: Floats) -> pd.DataFrame:
    """Say how each event ends, and whether it is a wait at the seed.

    Below its `seed_tops`, a track is at its seed. Unclassified stretches are looked past.
    """
    kind, top = events["kind"].to_numpy(), seed_tops[events["track"].to_numpy()]
    start_length, end_length = events["start_length"].to_numpy(), events["end_length"].to_numpy()
    is_still = (kind == ATTENUATION) | (kind == UNCLASSIFIED)
    at_seed = is_still & ((start_length + end_length) / 2 <= top)

    classified = np.flatnonzero(kind != UNCLASSIFIED)
    last_seen = np.roll(starts_of(np.cumsum(events["opens"].to_numpy())[classified]), -1)
    following = np.full(len(events), UNCLASSIFIED)
    following[classified] = np.where(last_seen, UNCLASSIFIED, np.roll(kind[classified], -1))
    # A fall often ends in a slower part that is too short to be an event.
    trough = end_length.copy()
    resumes = np.roll(start_length[classified], -1)
    trough[classified] = np.fmin(trough[classified], np.where(last_seen, np.nan, resumes))

    is_fall = kind == SHORTENING
    outcome = np.select(
        [
            is_fall & ((trough <= top) | (np.roll(at_seed, -1) & ~events["closes"].to_numpy())),
            following == UNCLASSIFIED,
            following == kind,
            is_fall,
            following == SHORTENING,
            following == GROWTH,
        ],
        ["seed", "unseen", "continues", "rescue", "catastrophe", "growth"],
        "attenuation",
    )
    return events.assign(at_seed=at_seed, outcome=np.where(kind == UNCLASSIFIED, "", outcome))
