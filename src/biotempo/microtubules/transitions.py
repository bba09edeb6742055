"""What follows what: catastrophes, rescues, and regrowth from the seed."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, starts_of
from biotempo.microtubules.cutoffs import ATTENUATION, GROWTH, SHORTENING, UNCLASSIFIED


def with_outcomes(events: pd.DataFrame, seed_tops: Floats) -> pd.DataFrame:
    """Say how each event ends, and whether it is a wait at the seed.

    Below its `seed_tops`, a track is at its seed. Unclassified stretches are looked past.
    """
    kind, top = events["kind"].to_numpy(), seed_tops[events["track"].to_numpy()]
    start_length, end_length = events["start_length"].to_numpy(), events["end_length"].to_numpy()
    is_still = (kind == ATTENUATION) | (kind == UNCLASSIFIED)
    at_seed = is_still & ((start_length + end_length) / 2 <= top)

    classified = np.flatnonzero(kind != UNCLASSIFIED)
    last_seen = np.roll(starts_of(np.cumsum(events["cut_start"].to_numpy())[classified]), -1)
    following = np.full(len(events), UNCLASSIFIED)
    following[classified] = np.where(last_seen, UNCLASSIFIED, np.roll(kind[classified], -1))
    # A fall often ends in a slower part that is too short to be an event.
    trough = end_length.copy()
    resumes = np.roll(start_length[classified], -1)
    trough[classified] = np.fmin(trough[classified], np.where(last_seen, np.nan, resumes))

    is_fall = kind == SHORTENING
    outcome = np.select(
        [
            is_fall & ((trough <= top) | (np.roll(at_seed, -1) & ~events["cut_end"].to_numpy())),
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
