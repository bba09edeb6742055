"""Pair the transitions that were found with those that were traced, one to one."""

import math

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from biotempo.core.arrays import Floats
from biotempo.microtubules.cutoffs import SLACK

# Each side's verdict on whether a fall reached the seed is its own, so both count as its end.
TRANSITIONS = {
    "catastrophe": "catastrophe",
    "rescue": "end of shortening",
    "doubtful": "end of shortening",
    "seed": "end of shortening",
}


def matched_transitions(ours: pd.DataFrame, theirs: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """One row for each pair of transitions, and for each that has no partner."""
    times: dict[tuple[str, str], tuple[list[float], list[float]]] = {}
    for side, table in enumerate((ours, theirs)):
        for track, kind, time in table[["track", "kind", "time"]].itertuples(index=False):
            times.setdefault((track, TRANSITIONS[kind]), ([], []))[side].append(time)
    rows = [
        (*key, *pair)
        for key, (found, marked) in times.items()
        for pair in _pairs(np.array(found), np.array(marked), tolerance)
    ]
    table = pd.DataFrame(rows, columns=["track", "kind", "found_time", "marked_time"])
    return table.assign(matched=table["found_time"].notna() & table["marked_time"].notna())


def _pairs(found: Floats, marked: Floats, tolerance: float) -> list[tuple[float, float]]:
    """As many one-to-one pairs as can be made, and the closest such; then the rest, with NaN."""
    apart = np.abs(found[:, None] - marked)
    is_near = SLACK * apart <= tolerance
    ours, theirs = linear_sum_assignment(np.where(is_near, apart, 1 + apart[is_near].sum()))
    ours, theirs = ours[is_near[ours, theirs]], theirs[is_near[ours, theirs]]
    pairs = [
        *zip(found[ours], marked[theirs], strict=True),
        *((time, math.nan) for time in np.delete(found, ours)),
        *((math.nan, time) for time in np.delete(marked, theirs)),
    ]
    return sorted(pairs, key=np.nanmin)


def transition_scores(transitions: pd.DataFrame) -> pd.DataFrame:
    """The counts, precision, recall and F1 of each kind."""
    counts = (
        transitions.groupby("kind")
        .agg(
            found=("found_time", "count"),
            marked=("marked_time", "count"),
            matched=("matched", "sum"),
        )
        .reindex(pd.Index(dict.fromkeys(TRANSITIONS.values()), name="kind"), fill_value=0)
    )
    found, marked, matched = (counts[name] for name in counts)
    return counts.assign(
        precision=matched / found, recall=matched / marked, f1=2 * matched / (found + marked)
    ).reset_index()
