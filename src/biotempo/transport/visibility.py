"""A quick bound, from the noise model, on the shortest run that the parse finds reliably."""

from typing import NamedTuple

import numpy as np
import pandas as pd

# The search over every place and duration lets noise reach about 4 standard deviations.
STANDARD_DEVIATIONS = 6
FEWEST_FRAMES = 3
# A few sparse tracks make a group of their own, whose long frames must not set everyone's limit.
LEAST_SHARE = 0.1


class ShortestRun(NamedTuple):
    """In the tracks' units; NaN when there is no run to take a speed from."""

    length: float
    duration: float


def main_groups(noise: pd.DataFrame) -> pd.DataFrame:
    """The rows of a table of noise, without groups dwarfed by another of their condition."""
    largest = noise.groupby("condition")["tracks"].transform("max")
    return noise[noise["tracks"] >= LEAST_SHARE * largest]


def shortest_visible_run(noise: pd.DataFrame, runs: pd.DataFrame) -> ShortestRun:
    """The shortest run at the median speed that outgrows all the noise of the runs' condition."""
    if runs.empty:
        return ShortestRun(np.nan, np.nan)
    noise = main_groups(noise[noise["condition"] == runs["condition"].iloc[0]])
    if noise.empty:  # the runs were traced by hand
        return ShortestRun(0.0, 0.0)
    speed = float(runs["speed"].median())
    white, tether, relaxation, frame = (
        noise[name].to_numpy()
        for name in ("localisation_sd", "tether_sd", "tether_time", "frame_interval")
    )
    # The tether strays further in a longer run. From its full reach, this settles in a few rounds.
    duration = np.full(len(noise), np.inf)
    for _ in range(20):
        variance = 2 * (white**2 - tether**2 * np.expm1(-duration / relaxation))
        duration = np.maximum(
            STANDARD_DEVIATIONS * np.sqrt(variance) / speed, FEWEST_FRAMES * frame
        )
    return ShortestRun(speed * float(duration.max()), float(duration.max()))
