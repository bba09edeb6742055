"""A method's answer, as tables in the course's own times."""

import numpy as np
import pandas as pd

from biotempo.phases.division import LEVEL, Division
from biotempo.phases.segmentation import bounds
from biotempo.phases.states import explained_share, name_states


def phase_table(division: Division) -> pd.DataFrame:
    """One row a phase."""
    profiles, is_level = division.profiles, np.full(division.count, division.kinds) == LEVEL
    edges = bounds(division.breaks, len(profiles.times))
    return pd.DataFrame(
        {
            "phase": np.arange(1, len(edges)),
            "start": profiles.times[edges[:-1]],
            "end": profiles.times[edges[1:] - 1],
            "times": np.diff(edges),
            "samples": np.diff(profiles.offsets[edges]),
            "state": name_states(profiles.grams.signal, division.breaks, is_level),
        }
    )


def break_table(division: Division) -> pd.DataFrame:
    """One row a break."""
    times = division.profiles.times
    return pd.DataFrame(
        {
            "break": np.arange(1, division.count + 1),
            "last_time": times[division.breaks - 1],
            "next_time": times[division.breaks],
            "kind": np.full(division.count, division.kinds),
            "abrupt": np.full(division.count, division.abrupt, bool),
            "support": np.full(division.count, division.support),
        }
    )


def evidence_table(division: Division) -> pd.DataFrame:
    """One row for each number of breaks."""
    counts = np.arange(len(division.gains))
    return pd.DataFrame(
        {
            "n_breaks": counts,
            "explained": explained_share(division.profiles.grams.times, division.candidates),
            "gain": division.gains,
            "penalty": division.penalties,
            "chosen": counts == division.count,
        }
    )


def segmentation_table(division: Division) -> pd.DataFrame:
    """One row for each phase of each best segmentation."""
    times = division.profiles.times
    edges = [bounds(breaks, len(times)) for breaks in division.candidates]
    counts, phases = np.tril_indices(len(edges))
    return pd.DataFrame(
        {
            "n_breaks": counts,
            "phase": phases + 1,
            "start": times[np.concatenate([edge[:-1] for edge in edges])],
            "end": times[np.concatenate([edge[1:] for edge in edges]) - 1],
        }
    )


def sweep_table(division: Division) -> pd.DataFrame:
    """One row for each break at each weight of the penalty; one of NaN where a weight has none."""
    times = division.profiles.times
    rows = [
        (weight, len(breaks), *gap, np.array_equal(breaks, division.breaks))
        for weight, breaks in division.sweep.items()
        for gap in [(times[at - 1], times[at]) for at in breaks] or [(np.nan, np.nan)]
    ]
    columns = [("weight", float), ("n_breaks", int), ("last_time", float), ("next_time", float)]
    return pd.DataFrame(np.array(rows, dtype=[*columns, ("chosen", bool)]))
