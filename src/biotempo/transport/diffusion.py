"""Random motion: of whole tracks, and of the noise about a fit."""

import pandas as pd

from biotempo.transport.result import ParsedTracks

# Quartiles of fewer values would suggest a spread that was not measured.
FEWEST_FOR_QUARTILES = 5


def diffusion_summary(parsed: ParsedTracks) -> pd.DataFrame:
    """One row a condition: tracks, diffusive, and the median and quartiles of the coefficients."""
    tracks = parsed.diagnostics.groupby("condition", sort=False)
    table = tracks.agg(tracks=("track", "size"), diffusive=("diffusive", "sum"))
    coefficients, enough = (
        tracks["diffusion_coefficient"],
        table["diffusive"] >= FEWEST_FOR_QUARTILES,
    )
    return table.assign(
        median_coefficient=coefficients.median(),
        lower_quartile=coefficients.quantile(0.25).where(enough),
        upper_quartile=coefficients.quantile(0.75).where(enough),
    ).reset_index()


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
