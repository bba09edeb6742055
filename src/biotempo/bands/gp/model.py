"""Weigh the bank's processes for each feature, and mix their predictions.

A member of the bank is a process with a prior for sigma^2: scaled inverse chi-squared, with
scale s and `PRIOR_FREEDOM` degrees of freedom (nu). For n values with misfit Q, and
``S = nu s + Q``, its log likelihood is ``(nu log s - log volume - (n - 1 + nu) log S) / 2``, and
sigma^2 is expected to be ``S / (n - 3 + nu)``. The members' weights are learnt across features.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from biotempo.bands.gp._kernels import add_moments
from biotempo.bands.gp.bank import Process, bank_for
from biotempo.bands.measurements import Measurements
from biotempo.core.arrays import Flags, Floats, Integers, Singles
from biotempo.core.batches import Progress, run_all

PRIOR_FREEDOM = 4
# Withheld measurements have heavier tails, and more spread, than the mixture expects. So its sd
# is taken as the scale of Student's t with this many degrees of freedom.
TAIL_FREEDOM = 6
SCALE_RATIO, MOST_SCALES = 3.0, 24
# Of variances: what single precision can hold with room to spare.
WIDEST_RANGE = 1e30
LEARNING_STEPS = 50
# Without these, a few features settle on the kernel that happens to fit their noise.
IMAGINED_FEATURES = 10
# More features than this no longer move the members' weights.
MOST_TO_LEARN_FROM = 2000
# A process with less of a feature's posterior is skipped when predicting.
NEGLIGIBLE = 1e-4
# Features in a job: few enough for their likelihoods to stay in the processor's cache.
BLOCK = 512
PREDICTED_AT_ONCE = 10 * BLOCK


class Series(NamedTuple):
    """Features x times, each less its level and in units of `unit`, with 0 in the gaps."""

    centred: Floats
    missing: Flags
    levels: Floats
    unit: float

    @classmethod
    def of(cls, means: Floats) -> Self:
        """From means with NaN in the gaps."""
        missing = np.isnan(means)
        levels = np.nansum(means, axis=1) / np.maximum((~missing).sum(axis=1), 1)
        centred = np.nan_to_num(means - levels[:, None])
        unit = float(abs(centred).max()) or 1.0
        return cls(centred / unit, missing, levels, unit)

    @property
    def counts(self) -> Integers:
        """Number of values of each feature."""
        return np.asarray((~self.missing).sum(axis=1))

    def take(self, rows: Integers) -> "Series":
        """Some of the features."""
        return Series(self.centred[rows], self.missing[rows], self.levels[rows], self.unit)


@dataclass(frozen=True, eq=False)
class ProcessMixture:
    """Each feature's posterior over the bank.

    `shares` and `variances` are processes x features: a process's posterior probability, and
    that times the expected sigma^2.
    """

    bank: list[Process]
    series: Series
    shares: Singles
    variances: Singles

    @classmethod
    def fit(
        cls,
        measurements: Measurements,
        rows: Integers,
        executor: Executor,
        progress: Progress | None,
    ) -> Self:
        """Learn from all the features that vary, and describe those in `rows`."""
        bank, series = bank_for(measurements), Series.of(measurements.means)
        if not measurements.varies.any():
            certain = np.ones((1, len(rows)), np.float32)
            return cls(bank[:1], series.take(rows), certain, np.zeros_like(certain))
        scales, teachers = scales_and_teachers(series, np.flatnonzero(measurements.varies))
        jobs = [partial(likelihoods, bank, scales, series.take(part)) for part in blocks(teachers)]
        learnt = learn_weights(np.concatenate([fit for fit, _ in run_all(jobs, executor)], axis=2))
        jobs = [
            partial(posterior, bank, scales, learnt, series.take(part)) for part in blocks(rows)
        ]
        shares, variances = map(np.hstack, zip(*run_all(jobs, executor, progress), strict=True))
        return cls(bank, series.take(rows), shares, variances)

    def moments(self, rows: Integers, positions: Floats) -> tuple[Floats, Floats]:
        """Features x positions: the mean and sd of a new measurement."""
        mean, square = sums = np.zeros((2, len(rows), len(positions)))
        for process, shares, variances in zip(self.bank, self.shares, self.variances, strict=True):
            users = np.flatnonzero(shares[rows] != 0)
            if not len(users):
                continue
            weights = process.weights_at(positions)
            for part in blocks(users):
                own = rows[part]
                centred, missing = self.series.centred[own], self.series.missing[own]
                predicted, variance = process.predict(centred, missing, *weights)
                variance = np.atleast_2d(variance)
                add_moments(sums, part, shares[own], variances[own], predicted, variance)
        # Shares are stored in single precision, so their sum is not exactly 1.
        total = self.shares[:, rows].sum(axis=0, dtype=np.float64)[:, None]
        mean /= total
        sd = np.sqrt(np.maximum(square / total - mean**2, 0))
        return self.series.levels[rows, None] + self.series.unit * mean, self.series.unit * sd

    def quantiles(self, rows: Integers, positions: Floats, levels: Floats) -> Floats:
        """Features x positions x levels."""
        quantiles = np.empty((len(rows), len(positions), len(levels)))
        multiples = np.array([np.ones(len(levels)), stdtrit(TAIL_FREEDOM, levels)])
        for start in range(0, len(rows), PREDICTED_AT_ONCE):
            part = slice(start, start + PREDICTED_AT_ONCE)
            mean_and_sd = np.stack(self.moments(rows[part], positions), axis=-1)
            np.matmul(mean_and_sd, multiples, out=quantiles[part])
        return quantiles


def blocks(rows: Integers) -> list[Integers]:
    """The rows, a `BLOCK` at a time."""
    return np.split(rows, range(BLOCK, len(rows), BLOCK))


def scales_and_teachers(series: Series, varying: Integers) -> tuple[Floats, Integers]:
    """Prior scales that span the features' variances, and the features to learn from.

    Those are spread evenly over the variances, so the order of the table does not matter.
    """
    variances = (series.centred[varying] ** 2).sum(axis=1) / (series.counts[varying] - 1)
    most = variances.max()
    least = max(np.quantile(variances, 0.005) / 4, most / WIDEST_RANGE)
    count = min(int(np.ceil(np.log(most / least) / np.log(SCALE_RATIO))) + 1, MOST_SCALES)
    ranks = np.linspace(0, len(varying) - 1, min(len(varying), MOST_TO_LEARN_FROM)).round()
    order = np.argsort(variances, kind="stable")
    return np.geomspace(least, most, count), varying[order[ranks.astype(np.int64)]]


def likelihoods(bank: list[Process], scales: Floats, series: Series) -> tuple[Singles, Singles]:
    """Likelihoods over each feature's largest (processes x scales x features), and the misfits."""
    evidence = [process.evidence(series.centred, series.missing) for process in bank]
    misfits, log_volumes = np.array(evidence).transpose(1, 0, 2)
    # In each feature's own units, single precision is ample whatever the scale of the data.
    units = misfits.min(axis=0) + PRIOR_FREEDOM * scales[0]
    own_scales = (scales[:, None] / units).astype(np.float32)
    logs = (misfits / units).astype(np.float32)[:, None] + PRIOR_FREEDOM * own_scales
    np.log(logs, out=logs)
    logs *= -(series.counts - 1 + PRIOR_FREEDOM).astype(np.float32) / 2
    logs += PRIOR_FREEDOM / 2 * np.log(own_scales)
    logs -= (log_volumes / 2).astype(np.float32)[:, None]
    logs -= logs.max(axis=(0, 1))
    # The floor keeps the arithmetic clear of subnormal numbers, which are very slow.
    return np.exp(np.maximum(logs, -40, out=logs), out=logs), misfits.astype(np.float32)


def learn_weights(likelihoods: Singles) -> Singles:
    """Processes x scales: the members' weights, by expectation-maximisation.

    Imagined features favour all members alike, so that a few real ones rule none out.
    """
    processes, scales, features = likelihoods.shape
    members = likelihoods.reshape(processes * scales, features)
    weights = np.full(len(members), 1 / len(members), np.float32)
    for _ in range(LEARNING_STEPS):
        # Unlike BLAS, einsum adds in the same order on any number of threads.
        evidence = np.einsum("m,mf->f", weights, members)
        credit = weights * np.einsum("mf,f->m", members, 1 / evidence)
        weights = (credit + IMAGINED_FEATURES / len(members)) / (features + IMAGINED_FEATURES)
    return weights.reshape(processes, scales)


def posterior(
    bank: list[Process], scales: Floats, weights: Singles, series: Series
) -> tuple[Singles, Singles]:
    """The `shares` and `variances` of some features."""
    members, misfits = likelihoods(bank, scales, series)
    shares = np.einsum("ps,psf->pf", weights, members)
    prior = np.einsum("ps,psf->pf", weights * scales.astype(np.float32), members) / shares
    shares[shares < NEGLIGIBLE * shares.sum(axis=0)] = 0
    shares /= shares.sum(axis=0)
    expected = (PRIOR_FREEDOM * prior + misfits) / (series.counts - 3 + PRIOR_FREEDOM)
    return shares, (shares * expected).astype(np.float32)
