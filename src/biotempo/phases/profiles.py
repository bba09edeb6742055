"""The features and samples of a course that can be analysed, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.data.by_time import ROUNDING, ByTime, zero_gaps
from biotempo.data.course import TimeCourse
from biotempo.features.blocking import Blocking
from biotempo.phases.grams import Grams, sum_of_squares

# A sample with a smaller share of the features says more about what was lost than about its time.
LEAST_SHARE_OF_SAMPLE = 0.1


def usable_part(course: TimeCourse) -> tuple[TimeCourse, tuple[str, ...]]:
    """The course without flat or mostly missing features and nearly empty samples, and a note."""
    course = course.without_flat_features()
    present = ~np.isnan(course.values.to_numpy())
    if present.all():
        return course, ()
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
class Profiles(ByTime):
    """A course by time, with its design and the summaries that phases are found on."""

    course: TimeCourse
    mends: bool = False

    @classmethod
    def of(cls, course: TimeCourse) -> Self:
        """The arrays of a course with one condition."""
        by_time = course.by_time
        return cls(by_time.values, by_time.times, by_time.offsets, course)

    @cached_property
    def blocking(self) -> Blocking:
        """The subjects and batches that are allowed for."""
        return Blocking.of(self.course.samples, self.time_of_sample)

    @cached_property
    def grams(self) -> Grams:
        """The products of the samples and of the times, over the features."""
        return Grams.of(self.values, self.blocking, mends=self.mends)

    @cached_property
    def adjusted(self) -> ByTime:
        """The course without the offsets of its subjects and batches."""
        return ByTime(self.blocking.without_offsets(self.values), self.times, self.offsets)

    @cached_property
    def standardised(self) -> Floats:
        """Features x times: z-scores of `means`, with 0 in the gaps."""
        return z_scores(self.means)

    def most_variable(self, count: int) -> Integers:
        """Rows of the features whose means vary most over time."""
        return np.argsort(-np.nanvar(self.adjusted.means, axis=1), kind="stable")[:count]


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
