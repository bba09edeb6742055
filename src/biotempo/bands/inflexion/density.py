"""The distribution of one guide point by both solvers, as in the paper's second figure."""

from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from biotempo.bands.inflexion.model import features_of
from biotempo.bands.inflexion.solvers import guide_quantiles, require_feasible
from biotempo.bands.result import Bands
from biotempo.core.errors import InputError, require_result

BINS = 40
LEVELS = (np.arange(4000) + 0.5) / 4000


def guide_density(bands: Bands, feature: str | int = 0, guide: int = 1) -> pd.DataFrame:
    """Solve one guide point by the direct and by the Monte Carlo solver.

    Parameters
    ----------
    bands
        From `estimate_bands`. Its cells, paths and seed are used, whichever its method.
    feature
        A name, or a position in `bands.features`.
    guide
        Which of the feature's guide points, from 1. Each interval has two.

    Returns
    -------
    pandas.DataFrame
        One row a bin of values: low, high, and the densities direct and monte_carlo.

    Examples
    --------
    >>> import biotempo as bt
    >>> course = bt.simulate.responses(1, times=[0, 1, 2], replicates=1, rng=0).course
    >>> list(guide_density(bt.estimate_bands(course, method="inflexion")))
    ['low', 'high', 'direct', 'monte_carlo']
    """
    require_result(bands, Bands, "estimate_bands")
    (points,) = features_of(bands.measurements, bands.rows[[bands.position(feature)]], 1)
    guides = 2 * len(points.positions) - 2
    if not (isinstance(guide, Integral) and 1 <= guide <= guides):
        raise InputError(f"guide must be a whole number from 1 to {guides}, not {guide!r}.")
    settings = replace(bands.settings, method="inflexion")
    require_feasible([points], settings)
    values = {
        solver: guide_quantiles(points, LEVELS, replace(settings, solver=solver))[0, guide - 1]
        for solver in ("direct", "monte_carlo")
    }
    edges = np.linspace(np.min(list(values.values())), np.max(list(values.values())), BINS + 1)
    if not (np.diff(edges) > 0).all():
        raise InputError(
            f"The points of {points.first_name!r} lie on a straight line, so its guide points have "
            "one value and no density. Choose another feature."
        )
    densities = {name: np.histogram(own, edges, density=True)[0] for name, own in values.items()}
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], **densities})
