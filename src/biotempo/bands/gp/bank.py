"""The Gaussian processes of the bank, and the algebra of one of them.

A feature's means are ``y ~ N(level, sigma^2 K)`` with ``K = (1 - h) k + h D``, where k is a
correlation, h the share of noise, and D is diagonal: larger at times with fewer replicates. The
level has a flat prior. With ``a = K^-1 1`` and ``A = sum(a)``, the likelihood depends on y only
through the misfit ``y' P y``, where ``P = K^-1 - a a' / A``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple, Self

import numpy as np

from biotempo.bands.gp._kernels import gap_terms
from biotempo.bands.measurements import Measurements
from biotempo.core.arrays import Flags, Floats

NOISE_SHARES = (0.02, 0.1, 0.3, 0.7, 0.95)
LENGTHS = 5
# A clock that is learnt from fewer features explains their noise, and the bands come out narrow.
FEWEST_FOR_CHANGE_CLOCK = 5
# Fewer features than this find rhythms in their noise.
FEWEST_FOR_RHYTHMS = 20
# A rhythm has to repeat, and needs three samples a cycle. Both count cycles in the course.
FEWEST_CYCLES, MOST_CYCLES, CYCLE_STEP, SAMPLES_PER_CYCLE = 1.5, 16.0, 0.25, 3
RHYTHM_NOISE_SHARES = (0.1, 0.3)
LONGEST = 2.0


class Kernel(NamedTuple):
    """A correlation along a clock, which gives a reading from 0 to 1 at each position."""

    clock: Callable[[Floats], Floats]
    shape: Literal["rough", "smooth"]
    length: float
    noise: float
    cycles: float = 0.0

    def covariance(self, rows: Floats, columns: Floats) -> Floats:
        """Of the signal at two sets of positions."""
        distance = abs(self.clock(rows)[:, None] - self.clock(columns))
        if self.shape == "rough":
            correlation = np.exp(-distance / self.length)
        else:  # Matern 5/2
            reach = np.sqrt(5) * distance / self.length
            correlation = (1 + reach + reach**2 / 3) * np.exp(-reach)
        if self.cycles:
            correlation *= np.cos(2 * np.pi * self.cycles * distance)
        return np.asarray((1 - self.noise) * correlation)


@dataclass(frozen=True, eq=False)
class Process:
    """One kernel, solved at the measured times. Results are in units of sigma^2.

    Features are given as `centred`, with 0 in the gaps, and `missing`, which marks the gaps.
    """

    kernel: Kernel
    positions: Floats
    precision: Floats  # P
    level_weights: Floats  # a / A
    level_variance: float  # 1 / A
    log_volume: float  # log det K + log A

    @classmethod
    def of(cls, kernel: Kernel, positions: Floats, noisiness: Floats) -> Self:
        """Solve a kernel. `noisiness` is the diagonal of D."""
        covariance = kernel.covariance(positions, positions) + np.diag(kernel.noise * noisiness)
        inverse = np.linalg.inv(covariance)
        pull = inverse.sum(axis=1)
        total = pull.sum()
        precision = inverse - np.outer(pull, pull) / total
        log_volume = np.linalg.slogdet(covariance)[1] + np.log(total)
        return cls(kernel, positions, precision, pull / total, 1 / total, log_volume)

    def evidence(self, centred: Floats, missing: Flags) -> tuple[Floats, Floats]:
        """Each feature's misfit and log volume, at the times where it has values."""
        pull = centred @ self.precision
        misfit, log_volume = np.einsum("ij,ij->i", pull, centred), np.zeros(len(centred))
        if missing.any():
            no_weights = np.empty((centred.shape[1], 0))
            relief, log_volume, _, _ = gap_terms(self.precision, pull, missing, no_weights)
            misfit -= relief
        return np.maximum(misfit, 0), self.log_volume + log_volume

    def weights_at(self, positions: Floats) -> tuple[Floats, Floats]:
        """The weights of the measured times in a prediction, and a new measurement's variance."""
        cross = self.kernel.covariance(self.positions, positions)
        explained, shared = self.precision @ cross, self.level_weights @ cross
        variance = 1 - (explained * cross).sum(axis=0) - 2 * shared + self.level_variance
        return explained + self.level_weights[:, None], variance

    def predict(
        self, centred: Floats, missing: Flags, weights: Floats, variance: Floats
    ) -> tuple[Floats, Floats]:
        """Means and variances of new measurements, from the result of `weights_at`."""
        if not missing.any():
            return centred @ weights, variance
        _, _, shift, doubt = gap_terms(self.precision, centred @ self.precision, missing, weights)
        return centred @ weights - shift, variance + doubt


def steady_clock(positions: Floats) -> Floats:
    """The axis itself."""
    return positions


def change_clock(measurements: Measurements) -> Callable[[Floats], Floats]:
    """A clock that runs as fast as the features change, and changes its pace smoothly."""
    # Only here, as it is slow to import.
    from scipy.interpolate import PchipInterpolator

    change = np.cumsum(np.sqrt(measurements.squared_steps(measurements.varies)))
    return PchipInterpolator(measurements.axis.measured, np.append(0.0, change / change[-1]))


def bank_for(measurements: Measurements) -> list[Process]:
    """The processes that a course can tell apart."""
    positions, features = measurements.axis.measured, np.count_nonzero(measurements.varies)
    clocks: list[Callable[[Floats], Floats]] = [steady_clock]
    if features >= FEWEST_FOR_CHANGE_CLOCK:
        clocks.append(change_clock(measurements))
    lengths = np.geomspace(1 / (len(positions) - 1), LONGEST, LENGTHS)
    kernels = [
        Kernel(clock, shape, length, noise)
        for clock, length, noise in product(clocks, lengths, NOISE_SHARES)
        for shape in ("rough", "smooth")
    ]
    if features >= FEWEST_FOR_RHYTHMS:
        most = min((len(positions) - 1) / SAMPLES_PER_CYCLE, MOST_CYCLES)
        rhythms = np.arange(FEWEST_CYCLES, most + CYCLE_STEP / 2, CYCLE_STEP)
        kernels += [
            Kernel(steady_clock, "rough", LONGEST, noise, cycles)
            for cycles, noise in product(rhythms, RHYTHM_NOISE_SHARES)
        ]
    replicates = np.maximum(measurements.replicates, 1)
    return [Process.of(kernel, positions, np.median(replicates) / replicates) for kernel in kernels]
