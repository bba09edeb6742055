"""The one summary of a course by time: replicates, their means and their noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers

# Variation below this share of a feature's size is rounding error.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class ByTime:
    """The samples of one condition, grouped by time. Reach it as `TimeCourse.by_time`.

    Attributes
    ----------
    values
        Features x samples, sorted by time, with NaN in the gaps.
    times
        The distinct times.
    offsets
        The samples of time ``i`` are the columns ``offsets[i] : offsets[i + 1]``.
    """

    values: Floats
    times: Floats
    offsets: Integers

    @cached_property
    def counts(self) -> Integers:
        """Number of samples at each time."""
        return np.diff(self.offsets)

    @cached_property
    def time_of_sample(self) -> Integers:
        """Position in `times` of each sample."""
        return np.repeat(np.arange(len(self.times)), self.counts)

    @cached_property
    def replicates(self) -> Floats:
        """Features x times: the number of replicates that have a value."""
        return self.sums(~np.isnan(self.values))

    @cached_property
    def means(self) -> Floats:
        """Features x times: the mean of those replicates; NaN where there is none."""
        if len(self.times) == self.values.shape[1]:
            return self.values
        with np.errstate(invalid="ignore"):
            return self.sums(zero_gaps(self.values)) / self.replicates

    @cached_property
    def scatter(self) -> Floats:
        """Features x times: the summed squares of the replicates about their mean."""
        return self.sums(zero_gaps(self.values - self.means[:, self.time_of_sample]) ** 2)

    @cached_property
    def freedom(self) -> Floats:
        """Each feature's degrees of freedom among replicates, over all times."""
        return np.asarray(np.maximum(self.replicates - 1, 0).sum(axis=1))

    @cached_property
    def variance(self) -> Floats:
        """Each feature's variance among replicates, pooled over times; NaN if it has none."""
        with np.errstate(invalid="ignore"):
            return np.asarray(self.scatter.sum(axis=1) / self.freedom)

    def sums(self, values: Floats | Flags) -> Floats:
        """Features x times: any features x samples, added up within each time."""
        return np.add.reduceat(values, self.offsets[:-1], axis=1, dtype=np.float64)


def zero_gaps(values: Floats) -> Floats:
    """The values with 0 for NaN; the same array if it has none."""
    gaps = np.isnan(values)
    return np.where(gaps, 0.0, values) if gaps.any() else values
