"""Censored lengths: their survival curve, and how well exponentials describe them."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.batches import split_by_size
from biotempo.stats import simulated_p_value
from biotempo.transport.exponentials import Cells, likelihood_ratios

RESAMPLES = 399
# Simulation stops after the first batch if this many reach the observed ratio, as p is then large.
BATCH, ENOUGH_EXCEEDING = 57, 15
DRAWS_AT_ONCE = 200_000
LONGEST_SIMULATED = 15  # means, which one run in three million exceeds
# The chi-square has bins of about this many runs.
RUNS_A_BIN, MOST_BINS = 6, 20


class CensoredRuns(NamedTuple):
    """Runs, by how far they went past the detection limit, and how far their track had room for."""

    excess: Floats
    ended: Flags
    room: Floats
    track: Integers
    replicate: Integers


class TwoExponentials(NamedTuple):
    """Two exponentials, and the short one's share of the runs that pass the detection limit."""

    short: Any
    long: Any
    share_seen: Any

    @classmethod
    def of(cls, parameters: Floats, unit: float) -> "TwoExponentials":
        """From the parameters of `fit_two`, whose components come in either order."""
        odds, means = parameters[..., 0], unit * np.exp(-parameters[..., 1:])
        share = expit(np.where(means[..., 0] < means[..., 1], odds, -odds))
        return cls(means.min(axis=-1), means.max(axis=-1), share)

    def share(self, limit: float) -> Any:
        """The short one's share of all runs, seen or not."""
        log_odds = np.log(self.share_seen / (1 - self.share_seen))
        return expit(log_odds + limit / self.short - limit / self.long)

    def hazard(self, excess: Floats) -> Floats:
        """Minus the log of the share of runs that outlast each length."""
        short = np.log(self.share_seen) - excess / self.short
        hazard: Floats = -np.logaddexp(short, np.log(1 - self.share_seen) - excess / self.long)
        return hazard


def in_cells(sample: CensoredRuns, unit: float) -> tuple[Floats, Cells]:
    """The lengths in some unit, and cells that also hold any that may be simulated."""
    excess = sample.excess / unit
    return excess, Cells.up_to(max(excess.max(), LONGEST_SIMULATED))


def p_of_one_exponential(sample: CensoredRuns, rng: np.random.Generator) -> float:
    """Simulate one exponential, with each run cut short where its own track would cut it."""
    unit = sample.excess.sum() / sample.ended.sum()
    (excess, cells), room = in_cells(sample, unit), sample.room / unit
    counts = cells.count(excess, sample.ended, np.zeros_like(sample.track))
    ratio = float(likelihood_ratios(cells, counts)[0])

    def draw(samples: int) -> Floats:
        lengths = rng.standard_exponential((samples, len(room)))
        return cells.count(np.minimum(lengths, room), lengths < room, np.arange(samples)[:, None])

    def simulate() -> Floats:
        parts = split_by_size(np.full(BATCH, len(room)), DRAWS_AT_ONCE)
        return np.concatenate([draw(len(part)) for part in parts])

    ratios = likelihood_ratios(cells, simulate())
    if np.count_nonzero(ratios >= ratio) < ENOUGH_EXCEEDING:
        others = np.concatenate([simulate() for _ in range(RESAMPLES // BATCH - 1)])
        ratios = np.r_[ratios, likelihood_ratios(cells, others)]
    return simulated_p_value(ratio, ratios)


def reduced_chi2(sample: CensoredRuns, model: TwoExponentials, parameters: int) -> float:
    """Pearson's, in bins that expect equally many ends. A run can end only while it is at risk."""
    bins = min(int(sample.ended.sum()) // RUNS_A_BIN, MOST_BINS)
    if bins <= parameters:
        return math.nan
    hazards = model.hazard(sample.excess)
    ordered = np.sort(hazards)
    expected_so_far = ordered.cumsum() + ordered * np.arange(len(ordered))[::-1]
    expected = expected_so_far[-1] / bins
    edges = np.interp(expected * np.arange(1, bins), np.r_[0, expected_so_far], np.r_[0, ordered])
    observed = np.bincount(np.searchsorted(edges, hazards[sample.ended]), minlength=bins)
    return float(((observed - expected) ** 2).sum() / expected / (bins - parameters))


def kaplan_meier(sample: CensoredRuns) -> tuple[Floats, Floats]:
    """Each length, and the share of runs that outlast it."""
    from scipy.stats import CensoredData, ecdf

    curve = ecdf(CensoredData.right_censored(sample.excess, ~sample.ended)).sf
    return np.r_[0, curve.quantiles], np.r_[1, curve.probabilities]
