"""How long each growth lasts before its catastrophe."""

import numpy as np
import pandas as pd

from biotempo.data.tracks import LABELS
from biotempo.microtubules.cutoffs import GROWTH, SHORTENING
from biotempo.microtubules.seed_evidence import SeedEvidence
from biotempo.states.spells import joined


def growth_lifetimes(
    events: pd.DataFrame, seeds: SeedEvidence, reach: float, labels: pd.DataFrame
) -> pd.DataFrame:
    """One row for each growth, with its pauses. One within `reach` of its seed has just begun."""
    kind, track = events["kind"].to_numpy(), events["track"].to_numpy()
    cut_start, cut_end = events["cut_start"].to_numpy(), events["cut_end"].to_numpy()
    at_risk = (kind != SHORTENING) & ~events["at_seed"].to_numpy()
    marked = events.assign(
        start_seen=~cut_start
        | (seeds.heights(track, events["start"], events["start_length"]) <= reach),
        catastrophe=~cut_end & np.roll(kind == SHORTENING, -1),
        growths=(kind == GROWTH) & at_risk,
    )
    spells = joined(
        marked,
        cut_start | (at_risk != np.roll(at_risk, 1)),
        first=["track", "start", "start_seen"],
        last=["end", "catastrophe"],
        summed=["growths"],
    )
    spells = spells[spells["growths"] > 0].reset_index(drop=True)
    names = labels[list(LABELS)].take(spells["track"].to_numpy()).reset_index(drop=True)
    times = spells[["start", "end"]].assign(lifetime=spells["end"] - spells["start"])
    return pd.concat([names, times, spells[["start_seen", "catastrophe"]]], axis=1)
