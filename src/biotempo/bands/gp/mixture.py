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

from biotempo.bands.gp._kernels import mixed_moments
from biotempo.bands.gp.bank import Bank
from biotempo.core.arrays import Flags, Floats, Integers, Singles
from biotempo.core.batches import Progress, run_all
from biotempo.data.by_time import zero_gaps

PRIOR_FREEDOM = 6
SCALE_RATIO, MOST_SCALES = 5.0, 24
# Of variances: what single precision can hold with room to spare.
WIDEST_RANGE = 1e30
LEARNING_STEPS = 30
# Without these, a few features settle on the kernel that happens to fit their noise.
IMAGINED_FEATURES = 5
# More features than this no longer move the members' weights.
MOST_TO_LEARN_FROM = 1000
# A process with less of a feature's posterior is skipped when predicting.
NEGLIGIBLE = 1e-3
# Features in a job: few enough for their likelihoods to stay in the processor's cache.
BLOCK = 256


class CentredMeans(NamedTuple):
    """Features x times, each less its level and in units of `unit`, with 0 in the gaps."""

    centred: Floats
    missing: Flags
    levels: Floats
    unit: float

    @classmethod
    def of(cls, means: Floats) -> Self:
        """From means with NaN in the gaps."""
        missing = np.isnan(means)
        levels = zero_gaps(means).sum(axis=1) / np.maximum((~missing).sum(axis=1), 1)
        centred = zero_gaps(means - levels[:, None])
        unit = float(abs(centred).max()) or 1.0
        return cls(centred / unit, missing, levels, unit)

    @property
    def counts(self) -> Integers:
        """Number of values of each feature."""
        return np.asarray((~self.missing).sum(axis=1))

    def take(self, rows: Integers) -> "CentredMeans":
        """Some of the features."""
        return CentredMeans(self.centred[rows], self.missing[rows], self.levels[rows], self.unit)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each feature's posterior over the bank.

    `shares` and `variances` are features x processes: a process's posterior probability, and
    that times the expected sigma^2.
    """

    bank: Bank
    series: CentredMeans
    shares: Singles
    variances: Singles

    @classmethod
    def fit(
        cls,
        bank: Bank,
        series: CentredMeans,
        varies: Flags,
        rows: Integers,
        executor: Executor,
        progress: Progress | None,
    ) -> Self:
        """Weigh the members across the features that vary, and then for each of those in `rows`."""
        if not varies.any():
            alike = np.full((len(rows), len(bank.noise)), 1 / len(bank.noise), np.float32)
            return cls(bank, series.take(rows), alike, np.zeros_like(alike))
        scales, training = scales_and_training_rows(series, np.flatnonzero(varies))
        jobs = [partial(likelihoods, bank, scales, series.take(part)) for part in blocks(training)]
        learnt = learn_weights(np.concatenate([fit for fit, _ in run_all(jobs, executor)], axis=2))
        jobs = [
            partial(posterior, bank, scales, learnt, series.take(part)) for part in blocks(rows)
        ]
        shares, variances = map(np.vstack, zip(*run_all(jobs, executor, progress), strict=True))
        return cls(bank, series.take(rows), shares, variances)

    def moments(self, rows: Integers, weights: Singles, spreads: Singles) -> tuple[Floats, Floats]:
        """The mean and variance of new measurements, from the result of `Bank.weights_at`."""
        centred, missing, levels, unit = self.series.take(rows)
        posterior = self.shares[rows], self.variances[rows]
        mean, variance = mixed_moments(
            self.bank.precisions, weights, spreads, centred, missing, *posterior
        )
        mean *= unit
        mean += levels[:, None]
        variance *= unit**2
        return mean, variance


def blocks(rows: Integers) -> list[Integers]:
    """The rows, a `BLOCK` at a time."""
    return np.split(rows, range(BLOCK, len(rows), BLOCK))


def scales_and_training_rows(series: CentredMeans, varying: Integers) -> tuple[Floats, Integers]:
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


def likelihoods(bank: Bank, scales: Floats, series: CentredMeans) -> tuple[Singles, Singles]:
    """Likelihoods over each feature's largest (processes x scales x features), and the misfits."""
    misfits, log_volumes = bank.evidence(series.centred, series.missing)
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
    return np.exp(logs.clip(-40, 0, out=logs), out=logs), misfits.astype(np.float32)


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
    bank: Bank, scales: Floats, weights: Singles, series: CentredMeans
) -> tuple[Singles, Singles]:
    """The `shares` and `variances` of some features."""
    members, misfits = likelihoods(bank, scales, series)
    shares = np.einsum("ps,psf->pf", weights, members)
    prior = np.einsum("ps,psf->pf", weights * scales.astype(np.float32), members) / shares
    shares[shares < NEGLIGIBLE * shares.sum(axis=0)] = 0
    shares /= shares.sum(axis=0)
    expected = (PRIOR_FREEDOM * prior + misfits) / (series.counts - 3 + PRIOR_FREEDOM)
    return np.ascontiguousarray(shares.T), (shares * expected).T.astype(np.float32, order="C")
