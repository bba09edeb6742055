"""How the diffusion coefficients of each condition's tracks are spread."""

import pandas as pd

from biotempo.transport.motility import Motility

# Quartiles of fewer values would suggest a spread that was not measured.
FEWEST_FOR_QUARTILES = 5


def diffusion_summary(motility: Motility) -> pd.DataFrame:
    """One row a condition: tracks, diffusive (at any time), and quartiles of their coefficients."""
    coefficients = motility.tracks.groupby("condition", sort=False)["diffusion_coefficient"]
    enough = coefficients.count() >= FEWEST_FOR_QUARTILES
    table = {
        "tracks": coefficients.size(),
        "diffusive": coefficients.count(),
        "median_coefficient": coefficients.median(),
        "lower_quartile": coefficients.quantile(0.25).where(enough),
        "upper_quartile": coefficients.quantile(0.75).where(enough),
    }
    return pd.DataFrame(table).reset_index()
