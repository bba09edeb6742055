"""Where each seed is. Regrowth from there is no rescue, and waiting there is no pause."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats
from biotempo.microtubules.cutoffs import SHORTENING
from biotempo.microtubules.options import Seeds

# A floor is a track's lowest level, if this many shortenings stop there, and this share of them.
FLOOR_VISITS, FLOOR_SHARE = 3, 0.5
# Those stops must lie within this share of a typical shortening, or chance would explain them.
FLOOR_THICKNESS = 0.25
# If more than this share of lengths go well below zero, their zero is arbitrary.
NEGATIVE_SHARE = 0.1


def seed_levels(events: pd.DataFrame, absolute: Flags, seeds: Seeds, reach: float) -> Floats:
    """For each track, the length at which it is down to its seed; NaN if it has none that is known.

    `absolute` marks the tracks whose zero came from the source, and `reach` is how close to a
    level a tip must come to be at it.
    """
    if seeds == "none":
        return np.full(len(absolute), np.nan)
    if seeds == "zero":
        return np.zeros(len(absolute))
    ends = events[["start_length", "end_length"]].to_numpy().min(axis=1)
    lowest = np.full(len(absolute), np.nan)
    np.fmin.at(lowest, events["track"].to_numpy(), ends)
    negative = absolute & (lowest < -2 * reach)
    from_zero = absolute & ~negative & (negative.sum() <= NEGATIVE_SHARE * absolute.sum())
    floors = _floors(events, lowest, reach)
    return np.where(from_zero & ~(floors > reach / 2), 0.0, floors)


def _floors(events: pd.DataFrame, lowest: Floats, reach: float) -> Floats:
    """The level at which shortening stops time after time, and below which the tip never goes."""
    falls = events[(events["kind"] == SHORTENING) & events["track"].duplicated(keep="last")]
    track, stops = falls["track"].to_numpy(), falls["end_length"]
    typical_fall = (falls["start_length"] - stops).groupby(track).transform("median").to_numpy()
    is_low = stops.to_numpy() - lowest[track] <= np.minimum(
        2 * reach, FLOOR_THICKNESS * typical_fall
    )
    visits = np.bincount(track[is_low], minlength=len(lowest))
    needed = np.maximum(FLOOR_VISITS, FLOOR_SHARE * np.bincount(track, minlength=len(lowest)))
    levels = stops[is_low].groupby(track[is_low]).median().reindex(range(len(lowest))).to_numpy()
    return np.where(visits >= needed, levels, np.nan)
