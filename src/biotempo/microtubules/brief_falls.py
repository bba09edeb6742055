"""Falls too brief to time. With under two points between its corners, a fall has no known speed.

The falls that happen to last longer are the slow ones, so those that count are chosen by length.
"""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats

TIMED_FRAMES = 2
# A fall of this many frames is so unlike those that are too brief that it is always kept.
SLOW_FRAMES = 4


def is_timed(events: pd.DataFrame, microtubules: pd.DataFrame) -> Flags:
    """Which events have a rate that can be believed."""
    frame, is_fall = event_intervals(events, microtubules), events["kind"] == "shortening"
    speed, chosen = -events["change"] / events["duration"], is_fall
    # Brief falls lower the usual speed, so it is judged a second time without them.
    for _ in range(2):
        usual = speed.where(chosen).groupby(events["condition"], observed=True).transform("median")
        chosen = is_fall & (-events["change"] >= TIMED_FRAMES * frame * usual)
    is_brief = is_fall & ~chosen & (events["duration"] < SLOW_FRAMES * frame)
    return np.asarray(events["rate"].notna() & ~is_brief, bool)


def event_intervals(events: pd.DataFrame, microtubules: pd.DataFrame) -> Floats:
    """The mean time between the points behind each fitted event. It is NaN for the others."""
    fitted = microtubules[microtubules["method"] == "fit"].set_index("track")
    return np.asarray(events["track"].map(fitted["observed"] / (fitted["points"] - 1)), float)
