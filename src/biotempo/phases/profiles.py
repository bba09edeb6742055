"""The features and samples of a course that can be analysed, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.data.course import TimeCourse

# A sample with a smaller share of the features says more about what was lost than about its time.
LEAST_SHARE_OF_SAMPLE = 0.1
# Variation below this share of a feature's size is rounding error.
ROUNDING = 1e-12


def usable_part(course: TimeCourse) -> tuple[TimeCourse, tuple[str, ...]]:
    """The course without flat or mostly missing features and nearly empty samples, and a note."""
    course = course.without_flat_features()
    present = ~np.isnan(course.values.to_numpy())
    kept = present.sum(axis=0) >= LEAST_SHARE_OF_SAMPLE * present.sum(axis=0).max()
    notes: tuple[str, ...] = ()
    if not kept.all():
        names = ", ".join(course.samples["sample"][~kept])
        notes = (f"Samples with almost no values were left out: {names}.",)
        course = course.with_samples(kept).without_flat_features()
        present = ~np.isnan(course.values.to_numpy())
    is_sparse = 2 * present.sum(axis=1) < present.shape[1]
    return course.exclude(is_sparse, "more than half missing"), notes


@dataclass(frozen=True, eq=False)
class Profiles:
    """Features x samples, sorted by time, with NaN in the gaps.

    The samples of time ``i`` are the columns ``offsets[i] : offsets[i + 1]``. Samples with the
    same number in `series` come from the same culture or animal, as far as the labels tell.
    """

    values: Floats
    times: Floats
    offsets: Integers
    series: Integers

    @classmethod
    def of(cls, course: TimeCourse) -> Self:
        """The arrays of a course with one condition."""
        sample_times = course.samples["time"].to_numpy(np.float64)
        times, firsts, time_of = np.unique(sample_times, return_index=True, return_inverse=True)
        series, labels = pd.factorize(course.samples["replicate"])
        if 2 * len(labels) > len(series):
            # Labels that hardly recur name samples, not series.
            series = np.arange(len(series)) - firsts[time_of]
        values = course.values.to_numpy(np.float64)
        return cls(values, times, np.append(firsts, len(series)), series)

    @cached_property
    def counts(self) -> Integers:
        """Number of samples at each time."""
        return np.diff(self.offsets)

    @cached_property
    def time_of_sample(self) -> Integers:
        """Position in `times` of each sample."""
        return np.repeat(np.arange(len(self.times)), self.counts)

    @cached_property
    def membership(self) -> Floats:
        """Samples x times, with 1 where the sample belongs to the time."""
        return np.eye(len(self.times))[self.time_of_sample]

    @cached_property
    def means(self) -> Floats:
        """Features x times: the mean of the replicates that are present."""
        if len(self.times) == len(self.series):
            return self.values
        present = ~np.isnan(self.values)
        with np.errstate(invalid="ignore"):
            return (zero_gaps(self.values) @ self.membership) / (present @ self.membership)

    @cached_property
    def standardised(self) -> Floats:
        """Features x times: z-scores of `means`, with 0 in the gaps."""
        return z_scores(self.means)

    @cached_property
    def scatter(self) -> Floats:
        """Features x times: the summed squares of the replicates about their mean."""
        return zero_gaps(self.values - self.means[:, self.time_of_sample]) ** 2 @ self.membership

    @cached_property
    def noise_scale(self) -> Floats:
        """Each feature's sd among replicates, raised by the typical one.

        Without that floor, features whose few replicates agree by chance would lead.
        """
        freedom = (~np.isnan(self.values)).sum(axis=1) - (~np.isnan(self.means)).sum(axis=1)
        variance = self.scatter.sum(axis=1) / np.maximum(freedom, 1)
        varies = variance > ROUNDING**2 * sum_of_squares(zero_gaps(self.means))
        typical = np.median(variance[varies]) if varies.any() else 1.0
        scale: Floats = np.sqrt(np.where(freedom > 0, variance, typical) + typical)
        return scale

    def most_variable(self, count: int) -> Integers:
        """Rows of the features whose means vary most over time."""
        return np.argsort(-np.nanvar(self.means, axis=1), kind="stable")[:count]


def zero_gaps(values: Floats) -> Floats:
    """The values with 0 for NaN; the same array if it has none."""
    gaps = np.isnan(values)
    return np.where(gaps, 0.0, values) if gaps.any() else values


def sum_of_squares(values: Floats) -> Floats:
    """Of each row."""
    sums: Floats = np.einsum("ij,ij->i", values, values)
    return sums


def centre(values: Floats) -> tuple[Floats, Floats, Integers]:
    """Each row less its mean, with 0 in the gaps; that mean; and the number of values present."""
    gaps = np.isnan(values)
    if not gaps.any():
        means = values.mean(axis=1)
        return values - means[:, None], means, np.full(len(values), values.shape[1])
    present = values.shape[1] - gaps.sum(axis=1)
    with np.errstate(invalid="ignore"):
        means = zero_gaps(values).sum(axis=1) / present
    return zero_gaps(values - means[:, None]), means, present


def z_scores(values: Floats) -> Floats:
    """Each row centred and scaled on its values present. Gaps and constant rows become 0."""
    centred, means, present = centre(values)
    sd = np.sqrt(sum_of_squares(centred) / np.maximum(present, 1))
    centred *= np.divide(1, sd, out=np.zeros_like(sd), where=sd > ROUNDING * abs(means))[:, None]
    return centred
