"""Falls that last only a few frames. A fit rounds their corners, so they seem too slow."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats

# In a longer fall, the points between the corners fix the rate.
BRIEF_FRAMES = 3
# The fit places each of the two corners on a grid of quarter frames.
DOUBTFUL_FRAMES = 0.5


def is_brief_fall(events: pd.DataFrame, microtubules: pd.DataFrame) -> Flags:
    """Which events are such falls."""
    is_brief = events["duration"].to_numpy() < BRIEF_FRAMES * frame_intervals(events, microtubules)
    return np.asarray(is_brief & (events["kind"] == "shortening"), bool)


def at_their_fastest(events: pd.DataFrame, microtubules: pd.DataFrame) -> pd.DataFrame:
    """The events, with each brief fall as quick as it may have been."""
    duration = events["duration"].to_numpy()
    least = np.maximum(
        duration - DOUBTFUL_FRAMES * frame_intervals(events, microtubules), duration / 2
    )
    share = np.where(is_brief_fall(events, microtubules), least / duration, 1)
    return events.assign(duration=duration * share, rate=events["rate"] / share)


def frame_intervals(events: pd.DataFrame, microtubules: pd.DataFrame) -> Floats:
    """The frame interval behind each fitted event. It is NaN for the others."""
    fitted = microtubules[microtubules["method"] == "fit"].set_index("track")
    return np.asarray(events["track"].map(fitted["observed"] / (fitted["points"] - 1)), float)
