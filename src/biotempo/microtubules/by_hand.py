"""Kinds, seeds and outcomes that a person has decided. No cut-off or model overrules them."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Integers
from biotempo.microtubules.cutoffs import KINDS, SHORTENING, UNCLASSIFIED, kinds_by_rate
from biotempo.microtubules.options import Cutoffs
from biotempo.microtubules.rules import joined, spans
from biotempo.microtubules.seed_evidence import SeedEvidence
from biotempo.microtubules.segmentation import Segmented
from biotempo.piecewise.corrections import AUTOMATIC, ROUNDING, Corrections

# In the order of their probability of rescue, 0 and 1.
OUTCOMES = ("seed", "rescue")


def with_given_kinds(
    events: pd.DataFrame,
    segments: pd.DataFrame,
    automatic: Segmented,
    corrections: Corrections,
    cutoffs: Cutoffs,
) -> pd.DataFrame:
    """Join the segments of `events` anew. One that was drawn by hand needs only a kind's rate."""
    if not corrections.edits:
        return events
    keys = ["piece", "start", "start_length"]
    by_rules = segments[keys].merge(events.drop_duplicates(keys), how="left")["kind"].ffill()
    given = corrections.choices("states", KINDS, segments, automatic.track_of(segments), "segment")
    kinds = np.select(
        [given != AUTOMATIC, _is_drawn(segments, automatic, corrections)],
        [given, kinds_by_rate(cutoffs, *spans(segments))],
        by_rules.to_numpy(np.int64),
    )
    return joined(segments, kinds)


def _is_drawn(segments: pd.DataFrame, automatic: Segmented, corrections: Corrections) -> Flags:
    """Which segments the automatic fit does not have."""
    ends, found_ends = (
        each[["start", "end"]].to_numpy() for each in (segments, automatic.segments)
    )
    track, found_track = automatic.track_of(segments), automatic.track_of(automatic.segments)
    frames = automatic.histories.tracks.per_track["frame_interval"].to_numpy()
    is_drawn = np.zeros(len(segments), bool)
    for place in corrections.knots:
        apart = np.abs(ends[track == place, None] - found_ends[found_track == place]).max(axis=2)
        is_drawn[track == place] = apart.min(axis=1) > ROUNDING * frames[place]
    return is_drawn


def with_given_seeds(
    seeds: SeedEvidence, events: pd.DataFrame, corrections: Corrections
) -> SeedEvidence:
    """A given level is certain, so a stop's distance from it decides whether it was reached."""
    given = np.full(len(seeds.levels), np.nan)
    for place, edit in corrections.edits.items():
        given[place] = np.nan if edit.seed is None else edit.seed
    is_free = np.isnan(given)
    falls = events["track"][events["kind"] == SHORTENING].to_numpy()
    return seeds._replace(
        levels=np.where(is_free, seeds.levels, given),
        velocities=seeds.velocities * is_free,
        reached=np.where(is_free[falls], seeds.reached, np.nan),
    )


def given_rescues(events: pd.DataFrame, corrections: Corrections) -> Integers:
    """For each event, 1 if it is said to end in a rescue, 0 if at the seed, or `AUTOMATIC`."""
    turns = (events["kind"] == SHORTENING) & ~events["following"].isin([SHORTENING, UNCLASSIFIED])
    track = np.where(turns, events["track"], -1)
    return corrections.choices("outcomes", OUTCOMES, events, track, "shortening seen to end")
