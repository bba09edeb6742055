"""The default method's bands: the bank's mixture, narrowed toward the measured times."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from biotempo.bands.gp.bank import Bank, correlations_for
from biotempo.bands.gp.mixture import BLOCK, CentredMeans, Mixture
from biotempo.bands.gp.repeats import MeanErrors, Repeats, neighbour_shares
from biotempo.bands.measurements import Measurements
from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress

# Withheld measurements have heavier tails, and more spread, than the mixture expects. They follow
# Student's t with these degrees of freedom, whose scale is this share of the mixture's sd.
TAIL_FREEDOM, TAIL_SCALE = 4, 0.88
# Times that are predicted at once, which bounds the memory of the bank's weights.
TIMES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class ProcessBands:
    """The features' mixtures. `repeats` is None if no mean has a known error."""

    mixture: Mixture
    repeats: Repeats | None

    @classmethod
    def fit(
        cls,
        measurements: Measurements,
        rows: Integers,
        executor: Executor,
        progress: Progress | None,
    ) -> Self:
        """Learn from all the features that vary, and describe those in `rows`."""
        errors, series = MeanErrors.of(measurements), CentredMeans.of(measurements.means)
        noisiness = errors.noisiness if errors else np.ones(len(measurements.axis.times))
        bank = Bank.of(correlations_for(measurements), measurements.axis.measured, noisiness)
        mixture = Mixture.fit(bank, series, measurements.varies, rows, executor, progress)
        return cls(mixture, Repeats.of(mixture, errors, rows) if errors else None)

    def quantiles(self, rows: Integers, positions: Floats, levels: Floats) -> Floats:
        """Features x positions x levels."""
        far = TAIL_SCALE * stdtrit(TAIL_FREEDOM, levels)
        near = stdtrit(self.repeats.freedom, levels) if self.repeats else far
        multiples = np.array([np.ones(len(levels)), far, near - far])
        quantiles = np.empty((len(rows), len(positions), len(levels)))
        for times in _slices(len(positions), TIMES_AT_ONCE):
            weights = self.mixture.bank.weights_at(positions[times])
            neighbours = neighbour_shares(self.mixture.bank.positions, positions[times])
            for part in _slices(len(rows), BLOCK):
                mean, variance = self.mixture.moments(rows[part], *weights)
                nearness = np.zeros(1)
                if self.repeats:
                    nearness = self.repeats.narrow(rows[part], neighbours, mean, variance)
                sd = np.sqrt(variance, out=variance)
                terms = np.array([mean, sd, sd * nearness]).reshape(3, -1)
                quantiles[part, times] = (terms.T @ multiples).reshape(*sd.shape, len(levels))
        return quantiles


def _slices(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]
