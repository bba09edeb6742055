"""Two Gaussians fitted to segment velocities, by maximum likelihood.

A parse leaves a few short segments with wild velocities. A fit to a histogram ignores them, but a
likelihood would stretch one Gaussian to cover them. So they get a third, flat, part of the mixture.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from biotempo.core.arrays import Flags, Floats
from biotempo.core.errors import InputError

FEWEST_VALUES = 10
# Without a floor, a Gaussian on one value has infinite likelihood. As a share of the overall sd.
NARROWEST = 0.01
# A Gaussian with less weight than this describes a few strays, not a state.
LEAST_WEIGHT = 0.05
FIRST_STRAYS = 0.02
MOST_ROUNDS = 200
TOLERANCE = 1e-5  # in mean log likelihood


@dataclass(frozen=True)
class TwoGaussians:
    """A mixture of two Gaussians, the one with the lower mean first.

    Attributes
    ----------
    means, sds
        In the units of the velocities.
    weights
        The share of the velocities in each. The rest are strays, which belong to neither.
    stray_density
        The strays' probability density, flat over the range of the velocities.
    """

    means: tuple[float, float]
    sds: tuple[float, float]
    weights: tuple[float, float]
    stray_density: float

    def density(self, velocities: ArrayLike) -> Floats:
        """Probability density of the two Gaussians together."""
        density: Floats = self.parts(velocities)[:2].sum(axis=0)
        return density

    def membership(self, velocities: ArrayLike) -> Floats:
        """Probability that each velocity is in the second state. A stray is in the nearer."""
        first, second, stray = self.parts(velocities)
        nearer_second = np.ravel(velocities) > np.mean(self.means)
        shares: Floats = (second + stray * nearer_second) / (first + second + stray)
        return shares

    def parts(self, velocities: ArrayLike) -> Floats:
        """Three rows of densities: of the first Gaussian, of the second, and of the strays."""
        means, sds, weights = np.array([self.means, self.sds, self.weights])[:, :, None]
        scores = (np.ravel(velocities) - means) / sds
        gaussians = weights / (sds * math.sqrt(2 * math.pi)) * np.exp(-(scores**2) / 2)
        return np.vstack([gaussians, np.full(scores.shape[1], self.stray_density)])

    @property
    def has_two_peaks(self) -> bool:
        """Whether both Gaussians carry weight, and the density dips between them."""
        density = self.density(np.linspace(*self.means, 200))
        from_left = np.maximum.accumulate(density)
        from_right = np.maximum.accumulate(density[::-1])[::-1]
        dips = np.any(density < np.minimum(from_left, from_right) * (1 - TOLERANCE))
        return bool(dips) and min(self.weights) >= LEAST_WEIGHT


def fit_two_gaussians(velocities: ArrayLike) -> TwoGaussians:
    """Fit two Gaussians to segment velocities, as Petrov et al. do to recover two states.

    Parameters
    ----------
    velocities
        At least 10 finite values, not all equal, in any unit.

    Examples
    --------
    >>> velocities = np.random.default_rng(0).normal([0.3, 0.5], 0.04, (500, 2))
    >>> np.round(fit_two_gaussians(velocities).means, 2).tolist()
    [0.3, 0.5]
    """
    values = np.ravel(np.asarray(velocities, dtype=float))
    if not can_be_fitted(values):
        raise InputError(
            f"Two Gaussians need at least {FEWEST_VALUES} velocities, all finite and not all "
            "equal. Parse more tracks, and drop missing values."
        )
    splits = (values.mean(), *np.quantile(values, [0.2, 0.8]))
    fits = [_climb(values, values > split) for split in splits]
    best = max(fits, key=lambda fit: fit[0])[1]
    if best.means[0] <= best.means[1]:
        return best
    return TwoGaussians(best.means[::-1], best.sds[::-1], best.weights[::-1], best.stray_density)


def can_be_fitted(values: Floats) -> bool:
    """Whether `fit_two_gaussians` accepts these values."""
    return len(values) >= FEWEST_VALUES and bool(np.isfinite(values).all() and np.ptp(values) > 0)


def _climb(values: Floats, in_second: Flags) -> tuple[float, TwoGaussians]:
    """Expectation-maximisation from a first split; returns the mean log likelihood too."""
    floor, likelihood = NARROWEST * values.std(), -math.inf
    parts = np.array([~in_second, in_second, np.full(len(values), FIRST_STRAYS)])
    for _ in range(MOST_ROUNDS):
        # No part may empty altogether, or it would have no mean.
        shares = parts / parts.sum(axis=0) + np.finfo(float).eps
        weights = shares.mean(axis=1)
        shares = shares[:2] / shares[:2].sum(axis=1, keepdims=True)
        means = shares @ values
        sds = np.sqrt(np.sum(shares * (values - means[:, None]) ** 2, axis=1)).clip(min=floor)
        stray_density = float(weights[2] / np.ptp(values))
        fit = TwoGaussians(_pair(means), _pair(sds), _pair(weights), stray_density)
        parts = fit.parts(values)
        previous, likelihood = likelihood, float(np.log(parts.sum(axis=0)).mean())
        if likelihood - previous < TOLERANCE:
            break
    return likelihood, fit


def _pair(values: Floats) -> tuple[float, float]:
    return float(values[0]), float(values[1])
