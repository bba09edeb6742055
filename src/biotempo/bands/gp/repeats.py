"""How a band narrows toward a measured time, to the error of repeating that measurement.

The bank cannot tell noise from change that is quicker than the sampling: both are white to it,
with the variance w. Replicates can. If a mean y has the error variance e, the share
``c = min(e / w, 1)`` of its residual ``y - m`` is noise, and the rest would be seen again. The true
value is then ``y - c (y - m)``. The other times alone leave it the variance
``V = w / (1 - H) - c w``, where H is the weight of y in the bank's mean m, and y lowers that to
``e V / (V + e)``. A repeat adds e, which makes between e and ``2 e``.

What would be seen again fades out by the middle of each interval, where the bank's band holds,
unless it is narrower than the repeats on either side.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from biotempo.bands.gp.mixture import Mixture
from biotempo.bands.measurements import Measurements
from biotempo.core.arrays import Floats, Integers
from biotempo.data.by_time import ByTime, zero_gaps
from biotempo.features.noise import replicate_noise

# Given standard errors are taken as exact. Infinity gives NaN in some releases of SciPy.
EXACT_FREEDOM = 1e12
# The usual noise counts as this many degrees of freedom at each time, so that a few features'
# replicates do not make it noisier by chance.
PRIOR_FREEDOM_OF_TIME = 20


@dataclass(frozen=True, eq=False)
class MeanErrors:
    """Features x times: the error variance of each mean, or NaN if nothing tells it.

    `freedom` is that of a typical one. In a gap, it is the error that a mean would have had.
    """

    variances: Floats
    freedom: float

    @classmethod
    def of(cls, measurements: Measurements) -> Self | None:
        """From the moderated noise among replicates and from given errors; None with neither."""
        counts, given = measurements.counts, measurements.given_variances
        noise = replicate_noise(measurements.course) if counts.max() > 1 else None
        if noise is None:
            return None if np.isnan(given).all() else cls(given, EXACT_FREEDOM)
        usual = np.maximum(measurements.replicates, 1)
        variance = np.where(noise.freedom > 0, noise.variance, np.nan)
        pooled = np.outer(variance, _excess_noise(measurements.by_time, variance))
        pooled /= np.where(counts > 0, counts, usual)
        # A lone value has only its own error, and a mean is no surer than its parts allow.
        variances = np.where((counts == 1) & ~np.isnan(given), given, np.fmax(pooled, given))
        return cls(variances, float(np.median(noise.freedom[noise.freedom > 0])))

    @property
    def noisiness(self) -> Floats:
        """For each time, the features' mean error variance over that of a typical time."""
        known = self.variances[(self.variances > 0).all(axis=1)]
        if not len(known):
            return np.ones(self.variances.shape[1])
        relative = (known / known.mean(axis=1, keepdims=True)).mean(axis=0)
        # The limits keep the covariance well conditioned.
        return np.asarray(np.clip(relative / np.median(relative), 1e-3, 1e3))


@dataclass(frozen=True, eq=False)
class Repeats:
    """What a repeat of each measurement would give. Arrays are features x times.

    Attributes
    ----------
    shifts, variances
        Its mean less the bank's, and its variance; 0 where the error is not known.
    known
        1 where there is a measurement with a known error, else 0.
    """

    shifts: Floats
    variances: Floats
    known: Floats
    freedom: float

    @classmethod
    def of(cls, mixture: Mixture, errors: MeanErrors, rows: Integers) -> Self:
        """For the features of a mixture, which are the `rows` of `errors`."""
        bank, series, variances = mixture.bank, mixture.series, errors.variances[rows]
        fitted, _ = mixture.moments(np.arange(len(rows)), *bank.weights_at(bank.positions))
        residuals = series.levels[:, None] + series.unit * series.centred - fitted
        white = series.unit**2 * (mixture.variances @ bank.noise)
        from_others = 1 - mixture.shares @ bank.leverages
        with np.errstate(divide="ignore", invalid="ignore"):
            noise_share = np.where(series.missing, 1.0, np.fmin(variances / white, 1))
            prior = white * (1 - noise_share * from_others)
            leverages = np.fmin(prior / (prior + variances * from_others), 1)
        known = ~(series.missing | np.isnan(variances))
        repeated = zero_gaps(variances) * (1 + leverages)
        return cls(
            (1 - noise_share) * residuals, repeated, known.astype(np.float64), errors.freedom
        )

    def narrow(self, rows: Integers, neighbours: Floats, mean: Floats, variance: Floats) -> Floats:
        """Draw the bank's moments toward the repeats', in place, and return how far, from 0 to 1.

        `neighbours` is the result of `neighbour_shares`.
        """
        # This curve is flat at both ends, so the band has no corner.
        closeness = np.maximum(2 * neighbours - 1, 0)
        fading = closeness**4 * (5 - 4 * closeness)
        nearness, least = self.known[rows] @ fading, self.variances[rows] @ neighbours
        mean += self.shifts[rows] @ fading
        np.maximum(variance + nearness * (least - variance), least, out=variance)
        return np.asarray(nearness)


def _excess_noise(by_time: ByTime, variance: Floats) -> Floats:
    """For each time, its variance among replicates over the usual one, as a poor sample raises it.

    It is never below 1: features share noise, so a few replicates can agree in all by chance.
    """
    known = variance > 0
    scatter = (by_time.scatter[known] / variance[known, None]).sum(axis=0)
    freedom = np.maximum(by_time.replicates[known] - 1, 0).sum(axis=0)
    return np.asarray(1 + np.maximum(scatter - freedom, 0) / (freedom + PRIOR_FREEDOM_OF_TIME))


def neighbour_shares(measured: Floats, positions: Floats) -> Floats:
    """Measured x positions: the weights of a straight line between the measured times."""
    return np.array([np.interp(positions, measured, one) for one in np.eye(len(measured))])
