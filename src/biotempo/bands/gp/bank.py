"""The Gaussian processes that all features share, solved at the measured times.

A feature's means are ``y ~ N(level, sigma^2 K)`` with ``K = (1 - h) k + h D``, where k is a
correlation, h the share of noise, and D is diagonal: larger at times whose means are noisier. The
level has a flat prior. With ``a = K^-1 1`` and ``A = sum(a)``, the likelihood depends on y only
through the misfit ``y' P y``, where ``P = K^-1 - a a' / A``.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple, Self

import numpy as np

from biotempo.bands.gp._kernels import allow_for_gaps
from biotempo.bands.measurements import Measurements, known_mean
from biotempo.core.arrays import Flags, Floats, Singles
from biotempo.data.by_time import ROUNDING

# Finer grids scored little better on withheld times, and less noise left small panels too sure.
NOISE_SHARES, LENGTHS, LONGEST = (0.02, 0.12, 0.4, 0.9), 4, 2.0
# With fewer features, too few are left to cross-validate a clock.
FEWEST_FOR_CHANGE_CLOCK = 3
# Fewer features than this find rhythms in their noise.
FEWEST_FOR_RHYTHMS = 20
# A rhythm has to repeat, and needs three samples a cycle. Both count cycles in the course.
FEWEST_CYCLES, MOST_CYCLES, CYCLE_STEP, SAMPLES_PER_CYCLE = 1.5, 16.0, 0.25, 3
RHYTHM_NOISE_SHARES = (0.1, 0.3)
# Values of ``P y`` that are held at once: few enough to stay in the processor's cache.
PULLS_AT_ONCE = 100_000

Clock = Callable[[Floats], Floats]


class Correlation(NamedTuple):
    """k along a clock, which reads from 0 to 1, and the shares of noise that it is tried with.

    `optimism` is the deviance that a feature is spared only because it helped to set the clock.
    """

    clock: Clock
    shape: Literal["rough", "smooth"]
    length: float
    noise_shares: tuple[float, ...] = NOISE_SHARES
    cycles: float = 0.0
    optimism: float = 0.0

    def at(self, distance: Floats) -> Floats:
        """Noise shares x distances: ``(1 - h) k``."""
        if self.shape == "rough":
            correlation = np.exp(-distance / self.length)
        else:  # Matern 5/2
            reach = np.sqrt(5) * distance / self.length
            correlation = (1 + reach + reach**2 / 3) * np.exp(-reach)
        if self.cycles:
            correlation *= np.cos(2 * np.pi * self.cycles * distance)
        return np.asarray(np.multiply.outer(1 - np.array(self.noise_shares), correlation))


@dataclass(frozen=True, eq=False)
class Bank:
    """A process for each correlation and share of noise. Variances are in units of sigma^2.

    The first axis of every array but `positions` counts processes.
    """

    correlations: list[Correlation]
    positions: Floats
    noise: Floats  # the diagonal of h D
    precisions: Floats  # P
    level_weights: Floats  # a / A
    level_variances: Floats  # 1 / A
    log_volumes: Floats  # log det K + log A + optimism

    @classmethod
    def of(cls, correlations: list[Correlation], positions: Floats, noisiness: Floats) -> Self:
        """Solve the processes. `noisiness` is the diagonal of D."""
        noise = np.outer([h for each in correlations for h in each.noise_shares], noisiness)
        precisions = np.empty((*noise.shape, len(positions)))
        pulls, log_determinants = np.empty(noise.shape), np.empty(len(noise))
        for part, signal in covariances(correlations, positions, positions):
            covariance = signal + noise[part, None] * np.eye(len(positions))
            inverse = np.linalg.inv(covariance)
            pulls[part] = pull = inverse.sum(axis=2)
            precisions[part] = inverse - pull[:, None] * (pull.T / pull.sum(axis=1)).T[..., None]
            log_determinants[part] = np.linalg.slogdet(covariance)[1]
        totals = pulls.sum(axis=1)
        levels = pulls / totals[:, None], 1 / totals
        optimism = [each.optimism for each in correlations for _ in each.noise_shares]
        log_volumes = log_determinants + np.log(totals) + optimism
        return cls(correlations, positions, noise, precisions, *levels, log_volumes)

    @property
    def leverages(self) -> Floats:
        """Processes x times: the weight of a measurement in the prediction at its own time."""
        return np.asarray(1 - self.noise * np.diagonal(self.precisions, axis1=1, axis2=2))

    def evidence(self, centred: Floats, missing: Flags) -> tuple[Floats, Floats]:
        """Processes x features: misfits and log volumes. `centred` has 0 in the gaps."""
        columns = np.ascontiguousarray(centred.T)
        together = max(PULLS_AT_ONCE // centred.size, 1)
        parts = np.split(self.precisions, range(together, len(self.precisions), together))
        misfits = np.vstack([np.einsum("ptf,tf->pf", part @ columns, columns) for part in parts])
        log_volumes = self.log_volumes[:, None].repeat(len(centred), axis=1)
        if missing.any():
            allow_for_gaps(self.precisions, centred, missing, misfits, log_volumes)
        return np.maximum(misfits, 0), log_volumes

    def weights_at(self, positions: Floats) -> tuple[Singles, Singles]:
        """The weights of the measured times in a prediction, and a new measurement's variance."""
        weights = np.empty((*self.noise.shape, len(positions)), np.float32)
        variances = np.empty((len(self.noise), len(positions)), np.float32)
        for part, cross in covariances(self.correlations, self.positions, positions):
            explained, level = self.precisions[part] @ cross, self.level_weights[part, :, None]
            weights[part] = explained + level
            known = np.einsum("ptn,ptn->pn", explained + 2 * level, cross)
            variances[part] = 1 - known + self.level_variances[part, None]
        return weights, variances


def covariances(
    correlations: list[Correlation], rows: Floats, columns: Floats
) -> Iterator[tuple[slice, Floats]]:
    """Each correlation's processes, and their signals' covariance at two sets of positions."""
    clocks = {each.clock for each in correlations}
    distances = {clock: abs(clock(rows)[:, None] - clock(columns)) for clock in clocks}
    stop = 0
    for each in correlations:
        start, stop = stop, stop + len(each.noise_shares)
        yield slice(start, stop), each.at(distances[each.clock])


def steady_clock(positions: Floats) -> Floats:
    """The axis itself."""
    return positions


def change_clock(measurements: Measurements) -> tuple[Clock, float]:
    """A clock that runs as fast as the features change, and its optimism by cross-validation.

    For that, each feature is taken as a random walk, on this clock and on that of the others.
    """
    # Only here, as it is slow to import.
    from scipy.interpolate import PchipInterpolator

    steps = measurements.own_squared_steps(measurements.varies)
    usual = known_mean(steps)
    steps = np.where(np.isnan(steps), usual, steps)

    def deviance(squares: Floats) -> float:
        paces = np.sqrt(np.maximum(squares, ROUNDING * usual.max()))
        scales = (steps / paces).sum(axis=1, keepdims=True)
        return float(np.log(paces * scales).sum(axis=1).mean())

    change = np.cumsum(np.sqrt(usual))
    clock = PchipInterpolator(measurements.axis.measured, np.append(0.0, change / change[-1]))
    return clock, deviance(usual - steps / len(steps)) - deviance(usual)


def correlations_for(measurements: Measurements) -> list[Correlation]:
    """The correlations that a course can tell apart."""
    intervals, features = len(measurements.axis.times) - 1, np.count_nonzero(measurements.varies)
    clocks: list[tuple[Clock, float]] = [(steady_clock, 0.0)]
    if features >= FEWEST_FOR_CHANGE_CLOCK:
        clocks.append(change_clock(measurements))
    lengths = np.geomspace(1 / intervals, LONGEST, LENGTHS)
    correlations = [
        Correlation(clock, shape, length, optimism=optimism)
        for (clock, optimism), length in product(clocks, lengths)
        for shape in ("rough", "smooth")
    ]
    if features >= FEWEST_FOR_RHYTHMS:
        most = min(intervals / SAMPLES_PER_CYCLE, MOST_CYCLES)
        correlations += [
            Correlation(steady_clock, "rough", LONGEST, RHYTHM_NOISE_SHARES, float(cycles))
            for cycles in np.arange(FEWEST_CYCLES, most + CYCLE_STEP / 2, CYCLE_STEP)
        ]
    return correlations
