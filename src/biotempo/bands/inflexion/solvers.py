"""The guide points of some features, by either solver, with or without measurement error."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, stdtrit

from biotempo.bands.inflexion import geometry
from biotempo.bands.inflexion._kernels import direct_quantiles, plausible_rows
from biotempo.bands.options import FEWEST_CELLS, BandOptions
from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError

# The paper's sampling of measurement error.
CONFIDENCE, STRATA, CYCLES = 0.99, 10, 20
DRAWS = STRATA * CYCLES
# The direct solver's distribution for each draw joins the others as this many quantiles.
POINTS_PER_DRAW = 20
# About a minute of random numbers.
MOST_RANDOM_NUMBERS = 1e10
BATCH = 2**18
FINEST = 4096


class Features(NamedTuple):
    """Features x points, for features with the same times. All have errors, or none has."""

    places: Integers
    first_name: str
    positions: Floats
    means: Floats
    errors: Floats
    freedom: Floats

    def error_quantiles(self, levels: Floats) -> Floats:
        """Features x points x levels: each true value, less its mean, within its 99% limits."""
        limited = np.clip(levels, (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2)
        # Infinite degrees of freedom give NaN in some releases of SciPy.
        distinct, which = np.unique(np.minimum(self.freedom, 1e12), return_inverse=True)
        multiples = stdtrit(distinct[:, None], limited)[which.reshape(self.errors.shape)]
        return np.asarray(self.errors[..., None] * multiples)

    def draws(self, seed: int) -> Floats:
        """For each feature in turn, a Latin hypercube of its true values, or its means if exact."""
        if not self.errors.any():
            return self.means
        middles = 0.5 + CONFIDENCE * ((np.arange(STRATA) + 0.5) / STRATA - 0.5)
        points = len(self.positions)
        errors = self.error_quantiles(middles)[:, np.arange(points), latin_hypercube(points, seed)]
        return np.reshape(self.means[:, None] + errors, (-1, points))


@cache
def latin_hypercube(points: int, seed: int) -> Integers:
    """Draws x points: in each cycle, every point visits each of its strata once."""
    strata = np.broadcast_to(np.arange(STRATA)[:, None], (CYCLES, STRATA, points))
    return np.random.default_rng(seed).permuted(strata, axis=1).reshape(DRAWS, points)


def guide_quantiles(features: Features, levels: Floats, settings: BandOptions) -> Floats:
    """Features x guides x levels, which must rise from 0 to 1. All draws weigh the same."""
    draws, count = features.draws(settings.seed), len(features.means)
    bends, sizes = geometry.signed_bends(features.positions, draws)
    bounds = geometry.guide_bounds(bends)
    if settings.solver == "monte_carlo":
        rng, paths = np.random.default_rng(settings.seed), math.ceil(settings.paths / len(draws))
        guides = np.zeros((*bounds.shape[:2], paths))
        for draw in np.flatnonzero(sizes):
            guides[draw] = rejection_sample(bends[draw], bounds[draw], paths, rng)
    elif len(draws) == count:
        guides, _ = integrate(bends, bounds, np.tile(levels, (count, 1)), settings.cells)
    else:
        # The errors blur the result far more than coarser cells do.
        cells = max(settings.cells // 2, FEWEST_CELLS)
        guides, _ = integrate(bends, bounds, np.tile(_staggered_levels(), (count, 1)), cells)
    guides *= (sizes[:, None] * geometry.guide_units(features.positions))[..., None]
    guides += geometry.chords(draws)[..., None]
    if settings.solver == "direct" and len(draws) == count:
        return guides
    return np.array([_pooled(own, levels) for own in np.split(guides, count)])


def _pooled(guides: Floats, levels: Floats) -> Floats:
    """Guides x levels, from draws x guides x values."""
    pooled = np.sort(np.concatenate(guides, axis=1), axis=1)
    ranks = np.arange(pooled.shape[1]) + 0.5
    return np.array([np.interp(levels * len(ranks), ranks, guide) for guide in pooled])


def integrate(bends: Floats, bounds: Floats, levels: Floats, cells: int) -> tuple[Floats, Floats]:
    """The result of `direct_quantiles`, with finer cells wherever they held no plausible path."""
    quantiles, log_shares = direct_quantiles(bends, bounds, levels, cells)
    lost = ~np.isfinite(log_shares + quantiles.sum(axis=(1, 2)))
    if lost.any():
        if cells > FINEST:
            raise InputError("The inflexion method found no plausible path. Use `method='gp'`.")
        finer = integrate(bends[lost], bounds[lost], levels[lost], 2 * cells)
        quantiles[lost], log_shares[lost] = finer
    return quantiles, log_shares


@cache
def _staggered_levels() -> Floats:
    """Draws x points: evenly spaced levels, shifted so that together they fill 0 to 1."""
    return (
        np.arange(POINTS_PER_DRAW) + (np.arange(DRAWS)[:, None] + 0.5) / DRAWS
    ) / POINTS_PER_DRAW


def rejection_sample(bends: Floats, bounds: Floats, paths: int, rng: np.random.Generator) -> Floats:
    """Guides x paths: uniform draws from the envelope that turned out plausible."""
    low, width = bounds[:, 0], bounds[:, 1] - bounds[:, 0]
    kept, found, size = [], 0, paths
    while found < paths:
        guides = rng.random((size, len(bounds)))
        guides *= width
        guides += low
        kept.append(guides[plausible_rows(guides, bends)])
        found += len(kept[-1])
        size = min(4 * size, BATCH // len(bounds))
    return np.concatenate(kept)[:paths].T


def require_feasible(features: list[Features], settings: BandOptions) -> None:
    """Refuse a Monte Carlo job that cannot finish. The direct solver gives its hit rate."""
    log_total = -math.inf
    for feature in features:
        bends, sizes = geometry.signed_bends(feature.positions, feature.draws(settings.seed))
        bounds = geometry.guide_bounds(bends)
        _, log_shares = integrate(bends, bounds, np.empty((len(bends), 0)), FEWEST_CELLS)
        log_tries = float(logsumexp(np.where(sizes > 0, -log_shares, 0.0), b=1 / len(bends)))
        log_total = np.logaddexp(log_total, log_tries + math.log(settings.paths * bounds.shape[1]))
        if not log_total < math.log(MOST_RANDOM_NUMBERS):
            raise InputError(
                f"The Monte Carlo solver cannot finish: for {feature.first_name!r}, about one "
                f"random path in 10^{log_tries / math.log(10):.0f} is plausible, which takes the "
                f"job past {MOST_RANDOM_NUMBERS:.0e} random numbers. Use `solver='direct'`, which "
                "gives the same bands, or fewer `paths=` or `features=`."
            )
