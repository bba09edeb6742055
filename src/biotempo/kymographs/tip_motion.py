"""Where a tip is in each row, given the evidence for each place and how tips move."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biotempo.core.arrays import Floats, Singles
from biotempo.kymographs._kernels import tip

# Chances a row of going from growth, shortening or a pause (rows) to each of them (columns).
_SWITCHES = np.array([[0.993, 0.005, 0.002], [0.05, 0.9, 0.05], [0.02, 0.005, 0.975]], np.float32)
# One row can be wrong, as when debris drifts by, so it may rule out no place by more than this.
_LEAST_LIKELIHOOD = 1e-6


@dataclass(frozen=True)
class TipMotion:
    """In pixels a row: growth's mean step and its deviation, and the mean fall in shortening."""

    growth: float
    scatter: float
    fall: float


@dataclass(frozen=True)
class TipPosterior:
    """Chances by row, mode and place, with `fineness` places to a pixel."""

    chances: Singles
    fineness: int
    log_likelihood: float

    @cached_property
    def by_place(self) -> Singles:
        """Chances by row and place."""
        return np.asarray(self.chances.sum(axis=1))

    @cached_property
    def path(self) -> Floats:
        """The mean place in each row, in pixels."""
        return self._moment(1)

    @property
    def errors(self) -> Floats:
        """The standard deviation of each row's place, in pixels."""
        return np.sqrt(np.maximum(self._moment(2) - self.path**2, 0))

    @property
    def beyond(self) -> Singles:
        """The chance that the tip is beyond each pixel."""
        chances = self.by_place
        passed = np.cumsum(chances, axis=1)[:, :: self.fineness]
        return np.asarray(1 - passed + chances[:, :: self.fineness] / 2, np.float32)

    def speeds(self, guess: TipMotion) -> tuple[float, float]:
        """The mean step in growth and fall in shortening, with a guess that counts as one row."""
        modes = self.chances[1:, : tip.PAUSED].sum(axis=2)
        moved = np.diff(self.path) @ modes + [guess.growth, -guess.fall]
        growth, shortening = moved / (modes.sum(axis=0) + 1)
        return max(growth, 0.02), max(-shortening, 1)

    def _moment(self, order: int) -> Floats:
        places = np.arange(self.chances.shape[2]) / self.fineness
        sums = np.einsum("tx,x->t", self.by_place, places**order)
        return np.asarray(sums / self.by_place.sum(axis=1, dtype=float))


def follow_tip(evidence: Singles, motion: TipMotion, fineness: int) -> TipPosterior:
    """The posterior of a tip that grows rightward, from its log likelihood at each pixel."""
    best = evidence.max(axis=1, keepdims=True)
    likelihood = np.exp(_subdivided(np.maximum(evidence - best, -30), fineness))
    likelihood += np.float32(_LEAST_LIKELIHOOD)
    mean, deviation = fineness * motion.growth, fineness * motion.scatter
    steps = np.arange(int(mean - 4 * deviation), int(mean + 4 * deviation) + 1)
    weights = np.exp(-0.5 * ((steps - mean) / deviation) ** 2).astype(np.float32)
    rows, places = likelihood.shape
    chances = np.full((rows, 3, places), 1 / (3 * places), np.float32)
    total = tip.smooth(
        likelihood,
        weights / weights.sum(),
        int(steps[0]),
        float(fineness * motion.fall),
        np.stack([_SWITCHES, _SWITCHES.T]),
        chances,
        np.ones((2, 3, places), np.float32),
    )
    return TipPosterior(chances, fineness, total + float(best.sum()))


def _subdivided(values: Singles, fineness: int) -> Singles:
    """Rows interpolated linearly between their pixels."""
    fine = np.empty((len(values), fineness * (values.shape[1] - 1) + 1), np.float32)
    fine[:, ::fineness], slopes = values, np.diff(values) / fineness
    for part in range(1, fineness):
        fine[:, part::fineness] = values[:, :-1] + part * slopes
    return fine
