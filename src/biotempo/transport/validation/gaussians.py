"""Two Gaussians fitted to segment velocities, by maximum likelihood."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError

FEWEST_VALUES = 10
# Without a floor, a Gaussian on one value has infinite likelihood. As a share of the overall sd.
NARROWEST = 0.01
# A Gaussian with less weight than this describes a few strays, not a state.
LEAST_WEIGHT = 0.05
MOST_ROUNDS = 200
TOLERANCE = 1e-6  # in mean log likelihood


@dataclass(frozen=True)
class TwoGaussians:
    """A mixture of two Gaussians, the one with the lower mean first.

    Attributes
    ----------
    means, sds
        In the units of the velocities.
    weights
        The share of the velocities in each.
    """

    means: tuple[float, float]
    sds: tuple[float, float]
    weights: tuple[float, float]

    def density(self, velocities: ArrayLike) -> Floats:
        """Probability density of the mixture."""
        density: Floats = np.exp(self._log_parts(velocities)).sum(axis=0)
        return density

    def membership(self, velocities: ArrayLike) -> Floats:
        """Probability that each velocity belongs to the second Gaussian."""
        first, second = self._log_parts(velocities)
        shares: Floats = np.exp(second - np.logaddexp(first, second))
        return shares

    @property
    def has_two_peaks(self) -> bool:
        """Whether both Gaussians carry weight, and the density dips between them."""
        density = self.density(np.linspace(*self.means, 200))
        from_left = np.maximum.accumulate(density)
        from_right = np.maximum.accumulate(density[::-1])[::-1]
        dips = np.any(density < np.minimum(from_left, from_right) * (1 - TOLERANCE))
        return bool(dips) and min(self.weights) >= LEAST_WEIGHT

    def _log_parts(self, velocities: ArrayLike) -> Floats:
        means, sds, weights = np.array([self.means, self.sds, self.weights])[:, :, None]
        scores = (np.ravel(velocities) - means) / sds
        parts: Floats = np.log(weights / (sds * math.sqrt(2 * math.pi))) - scores**2 / 2
        return parts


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
    fits = [_climb(values, (values > split).astype(float)) for split in splits]
    best = max(fits, key=lambda fit: fit[0])[1]
    if best.means[0] <= best.means[1]:
        return best
    return TwoGaussians(best.means[::-1], best.sds[::-1], best.weights[::-1])


def can_be_fitted(values: Floats) -> bool:
    """Whether `fit_two_gaussians` accepts these values."""
    return len(values) >= FEWEST_VALUES and bool(np.isfinite(values).all() and np.ptp(values) > 0)


def _climb(values: Floats, membership: Floats) -> tuple[float, TwoGaussians]:
    """Expectation-maximisation from a first guess; returns the mean log likelihood too."""
    floor, likelihood = NARROWEST * values.std(), -math.inf
    for _ in range(MOST_ROUNDS):
        shares = np.array([1 - membership, membership]) + np.finfo(float).eps
        totals = shares.sum(axis=1)
        means = shares @ values / totals
        variances = np.sum(shares * (values - means[:, None]) ** 2, axis=1) / totals
        sds = np.maximum(np.sqrt(variances), floor)
        fit = TwoGaussians(_pair(means), _pair(sds), _pair(totals / totals.sum()))
        first, second = fit._log_parts(values)
        both = np.logaddexp(first, second)
        membership = np.exp(second - both)
        previous, likelihood = likelihood, float(both.mean())
        if likelihood - previous < TOLERANCE:
            break
    return likelihood, fit


def _pair(values: Floats) -> tuple[float, float]:
    return float(values[0]), float(values[1])
