"""The tracks of each condition that diffuse."""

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
