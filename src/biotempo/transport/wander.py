"""Noise that the tracks are too short to show as a tether."""

import pandas as pd

from biotempo.transport.result import ParsedTracks


def with_wander(parsed: ParsedTracks) -> pd.DataFrame:
    """The table of noise, with a wander_coefficient in place of a tether that never relaxes.

    If the tether time is longer than the median track, the data show only the ratio of the
    tether's variance to its time, which is a diffusion coefficient. That too is NaN if a whole
    track wanders by less than the localisation error.
    """
    noise = parsed.noise
    durations = parsed.segments.groupby(["condition", "track"])["duration"].sum()
    duration = noise["condition"].map(durations.groupby("condition").median())
    is_free = noise["tether_time"] > duration
    wander = noise["tether_sd"] ** 2 / noise["tether_time"]
    stands_out = 2 * wander * duration > noise["localisation_sd"] ** 2
    return noise.assign(
        tether_sd=noise["tether_sd"].mask(is_free),
        tether_time=noise["tether_time"].mask(is_free),
        wander_coefficient=wander.where(is_free & stands_out),
    )
