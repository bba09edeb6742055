"""Dynamics for each microtubule, replicate and condition."""

import numpy as np
import pandas as pd

from biotempo.data.tracks import LABELS
from biotempo.microtubules.brief_falls import at_their_fastest
from biotempo.microtubules.measures import tally
from biotempo.states.design import TrackDesign
from biotempo.states.summary import Level, summarise

RATES_OF_FALLS = ("shortening_rate", "shortening_rate_by_time")
TABLES: dict[str, Level] = {
    "per_microtubule": "track",
    "per_replicate": "replicate",
    "per_condition": "condition",
}


def dynamics(events: pd.DataFrame, microtubules: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Every measure of every group of `microtubules`, from the events of the reliable ones."""
    design = TrackDesign(microtubules[list(LABELS)])
    events = events[microtubules["reliable"].to_numpy()[design.rows_of(events["track"])]]
    measured, fastest = tally(events, design), tally(at_their_fastest(events, microtubules), design)
    tables = {}
    for name, level in TABLES.items():
        table = summarise(measured, level, "microtubules", "no reliable fit")
        upper = summarise({rate: fastest[rate] for rate in RATES_OF_FALLS}, level)["high"]
        falls = table["measure"].isin(RATES_OF_FALLS)
        table.loc[falls, "high"] = np.maximum(table.loc[falls, "high"], upper.to_numpy())
        tables[name] = table
    return tables
