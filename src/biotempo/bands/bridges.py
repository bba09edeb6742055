"""The uncertainty at candidate times, as Brownian bridges between the times that are known.

In an interval whose features change by s in mean square, two candidates at fractions u <= w have
the covariance ``s u (1 - w)``. Measuring a candidate pins the bridge there and leaves two shorter
ones, so no matrix is needed. The fractions may be read on a clock whose pace leans toward the
busier of the neighbouring intervals.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import exprel

from biotempo.core.arrays import Floats, Integers

# The pace may change this much within an interval, in natural logs. Beside a flat interval there
# would otherwise be no bound.
STEEPEST_TILT = 3.0


@dataclass(frozen=True, eq=False)
class Bridges:
    """Sorted candidates, each with the known positions around it and its variance per length."""

    positions: Floats
    starts: Floats
    ends: Floats
    rates: Floats

    @classmethod
    def between(cls, measured: Floats, squared_steps: Floats, candidates: Floats) -> Self:
        """For candidates strictly within intervals."""
        interval = np.searchsorted(measured, candidates) - 1
        rates = squared_steps / np.diff(measured)
        return cls(candidates, measured[interval], measured[interval + 1], rates[interval])

    @classmethod
    def leaning(cls, measured: Floats, squared_steps: Floats, candidates: Floats) -> Self:
        """As `between`, with a pace that grows exponentially from one end of an interval."""
        even, lengths = cls.between(measured, squared_steps, candidates), np.diff(measured)
        # The pace is that of the sd, and the floor keeps its log finite.
        pace = np.sqrt(squared_steps / lengths)
        slopes = np.gradient(np.log(pace + 1e-6 * pace.max()), measured[:-1] + lengths / 2)
        interval = np.searchsorted(measured, candidates) - 1
        tilt = np.clip(slopes * lengths, -STEEPEST_TILT, STEEPEST_TILT)[interval]
        since = candidates - even.starts
        stretch = exprel(tilt * since / lengths[interval]) / exprel(tilt)
        return replace(even, positions=even.starts + since * stretch)

    def take(self, candidates: Integers) -> Self:
        """Those of some of the candidates."""
        return type(self)(*(values[candidates] for values in vars(self).values()))

    @property
    def variances(self) -> Floats:
        """Of each candidate; 0 for one that has been measured."""
        since, until = self.positions - self.starts, self.ends - self.positions
        return self.rates * since * until / (self.ends - self.starts)

    @property
    def gaps(self) -> list[Integers]:
        """The candidates not yet measured, in groups that share a bridge."""
        (free,) = np.nonzero(self.positions > self.starts)
        return np.split(free, np.flatnonzero(np.diff(self.starts[free])) + 1)

    def gains(self, weights: Floats) -> Floats:
        """What measuring each takes from the weighted variances: sum_i C[i,j]^2 / C[j,j]."""
        gains = np.zeros(len(weights))
        for gap in self.gaps:
            since, until = (
                self.positions[gap] - self.starts[gap],
                self.ends[gap] - self.positions[gap],
            )
            up_to = np.cumsum(weights[gap] * since**2)
            beyond = np.cumsum((weights[gap] * until**2)[::-1])[::-1] - weights[gap] * until**2
            gains[gap] = up_to / since**2 + beyond / until**2
        return gains * self.variances

    def pinned(self, candidate: int) -> Self:
        """The bridges once a candidate has been measured."""
        position, shared = self.positions[candidate], self.starts == self.starts[candidate]
        return replace(
            self,
            starts=np.where(shared & (self.positions >= position), position, self.starts),
            ends=np.where(shared & (self.positions < position), position, self.ends),
        )
