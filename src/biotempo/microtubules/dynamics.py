"""Dynamics for each microtubule, replicate and condition."""

import numpy as np
import pandas as pd

from biotempo.data.tracks import LABELS
from biotempo.microtubules.measures import tally
from biotempo.states.design import TrackDesign
from biotempo.states.summary import Level, summarise

RATES_OF_RESCUE = ("rescue_frequency", "rescues_per_length")
TABLES: dict[str, Level] = {
    "per_microtubule": "track",
    "per_replicate": "replicate",
    "per_condition": "condition",
}


def dynamics(events: pd.DataFrame, microtubules: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Every measure of every group of `microtubules`, from the events of the reliable ones."""
    design = TrackDesign(microtubules[list(LABELS)])
    events = events[microtubules["reliable"].to_numpy()[design.rows_of(events["track"])]]
    measured = tally(events, design)
    rescued = tally(events.replace({"outcome": {"doubtful": "rescue"}}), design)
    # The upper limits allow for what the data leave open. These are in the order of the measures.
    utmost = {name: rescued[name] for name in RATES_OF_RESCUE}
    tables = {}
    for name, level in TABLES.items():
        table = summarise(measured, level, "microtubules", "no reliable fit")
        rows = table.index[table["measure"].isin(list(utmost))]
        upper = summarise(utmost, level).set_index(rows)
        table.loc[rows, "high"] = np.maximum(table.loc[rows, "high"], upper["high"])
        in_doubt = rows[upper["value"] > table.loc[rows, "value"]]
        table.loc[in_doubt, "interval"] += "; the upper limit counts doubtful rescues in full"
        tables[name] = table
    return tables
