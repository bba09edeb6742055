"""A course as arrays: each feature's mean at each time, and that mean's error."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from biotempo.bands.axis import Axis
from biotempo.bands.options import Scale
from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.option_types import converted
from biotempo.data.by_time import ROUNDING, ByTime
from biotempo.data.course import TimeCourse, require_course
from biotempo.features.blocking import Blocking

FEWEST_TIMES = 3
MOST_TIMES = 500
# Both methods keep some results in single precision.
LARGEST_VALUE = 1e30


@dataclass(frozen=True, eq=False)
class Measurements:
    """The replicate means of a course with one condition. Arrays are features x times."""

    course: TimeCourse
    axis: Axis

    @classmethod
    def of(cls, course: TimeCourse, scale: Scale, analysis: str) -> Self:
        """Check that `analysis` can use the course, and set its empty samples aside."""
        require_course(course, analysis)
        course = course.with_samples(course.values.notna().any().to_numpy())
        times, name = course.times, course.time_name
        if len(times) < FEWEST_TIMES:
            raise InputError(
                f"{course.name} has values at {len(times)} {name}(s), and bands need at "
                f"least {FEWEST_TIMES}. Measure more, or check the samples' {name}s (`samples=`)."
            )
        if len(times) > MOST_TIMES:
            raise InputError(
                f"{course.name} has {len(times):,} {name}s, and bands take at most "
                f"{MOST_TIMES}. Analyse it in parts."
            )
        if (abs(course.values.to_numpy()) > LARGEST_VALUE).any():
            raise InputError(
                f"{course.name} has values beyond {LARGEST_VALUE:g}. If they stand for "
                "missing ones, leave those cells empty; otherwise give `transform='log2'`."
            )
        measurements = cls(course, Axis.of(times, scale, name))
        if not measurements.usable.any():
            raise InputError(
                f"{course.name} has no feature with values at {FEWEST_TIMES} or more "
                f"{name}s, which bands need. Check its missing values."
            )
        return measurements

    @cached_property
    def by_time(self) -> ByTime:
        """The course's summary by time."""
        return self.course.by_time

    @property
    def counts(self) -> Floats:
        """Number of replicates with a value."""
        return self.by_time.replicates

    @cached_property
    def blocking(self) -> Blocking:
        """The subjects and batches that the samples name. Replicate labels do not count."""
        samples = self.course.samples
        return Blocking.of(samples.assign(replicate=samples["sample"]), self.by_time.time_of_sample)

    @cached_property
    def means(self) -> Floats:
        """Mean of those replicates; NaN where there is none.

        The offsets of subjects and batches are taken out, or one that leaves would make a step.
        """
        values = self.blocking.without_offsets(self.by_time.values)
        return replace(self.by_time, values=values).means

    @cached_property
    def usable(self) -> Flags:
        """For each feature, whether it has enough times for a band."""
        return np.asarray(np.count_nonzero(self.counts, axis=1) >= FEWEST_TIMES)

    @cached_property
    def varies(self) -> Flags:
        """For each feature, whether it is usable and its means differ by more than rounding."""
        low, high = np.fmin.reduce(self.means, axis=1), np.fmax.reduce(self.means, axis=1)
        return np.asarray(self.usable & (high - low > ROUNDING * np.maximum(abs(low), abs(high))))

    @cached_property
    def replicates(self) -> Floats:
        """For each time, the mean number of replicates of the features that were measured then."""
        return np.asarray(self.counts.sum(axis=0) / np.maximum((self.counts > 0).sum(axis=0), 1))

    def own_squared_steps(self, features: Flags) -> Floats:
        """Some features x intervals: the squared change across each; NaN beyond a feature's ends.

        A feature with a gap spreads its change evenly along the axis, as a random walk would.
        """
        means, positions = self.means[features], self.axis.measured
        if not np.isnan(means).any():
            return np.asarray(np.diff(means) ** 2)
        before, after = nearest_present(~np.isnan(means))
        start, end = before[:, :-1], after[:, 1:]
        change = np.take_along_axis(means, end, 1) - np.take_along_axis(means, start, 1)
        return np.asarray(change**2 * np.diff(positions) / (positions[end] - positions[start]))

    def squared_steps(self, features: Flags) -> Floats:
        """For each interval, the mean of those that are known."""
        return known_mean(self.own_squared_steps(features))

    def squared_detours(self, features: Flags) -> Floats:
        """As `squared_steps`, judged by how far the means stray from their neighbours' chords.

        The two agree for a random walk, but a steady trend makes no detours. An interval with no
        three neighbouring values at either end gets NaN.
        """
        means, lengths = self.means[features], np.diff(self.axis.measured)
        bends = np.diff(np.diff(means) / lengths)
        known = np.count_nonzero(~np.isnan(bends), axis=0)
        # A random walk's bend has the variance: rate / length before + rate / length after.
        with np.errstate(invalid="ignore"):
            rates = np.nansum(bends**2, axis=0) / known / (1 / lengths[:-1] + 1 / lengths[1:])
        before, after = np.append(rates[0], rates), np.append(rates, rates[-1])
        return np.asarray(np.sqrt(np.fmin(before, after) * np.fmax(before, after)) * lengths)

    def squared_change(self, features: Flags) -> Floats:
        """For each interval, the mean of `squared_steps` and `squared_detours`."""
        steps, detours = self.squared_steps(features), self.squared_detours(features)
        return np.where(np.isnan(detours), steps, (steps + detours) / 2)

    @cached_property
    def given_variances(self) -> Floats:
        """The error variance of each mean, from given standard errors; NaN where there is none."""
        if self.course.standard_errors is None:
            return np.full(self.means.shape, np.nan)
        by_time, squares = self.by_time, self.course.standard_errors.to_numpy() ** 2
        is_given = ~np.isnan(by_time.values + squares)
        with np.errstate(invalid="ignore"):
            typical = by_time.sums(np.where(is_given, squares, 0.0)) / by_time.sums(is_given)
            return np.asarray(typical / self.counts)

    def errors(self) -> tuple[Floats, Floats]:
        """Standard errors of the means as Falin and Tyler take them, with their freedom.

        They come from the replicates at that time, else from a given standard error (which is
        taken as exact), else from the feature's replicates at other times. Otherwise they are 0.
        """
        by_time, is_alone = self.by_time, self.counts < 2
        freedom = np.where(is_alone, np.maximum(by_time.freedom, 1)[:, None], self.counts - 1)
        pooled = np.nan_to_num(by_time.variance)[:, None]
        variance = np.where(is_alone, pooled, by_time.scatter / freedom)
        errors = np.sqrt(variance / np.maximum(self.counts, 1))
        is_given = is_alone & ~np.isnan(self.given_variances)
        errors = np.where(is_given, np.sqrt(self.given_variances), errors)
        return errors, np.where(is_given, np.inf, freedom)


def known_mean(values: Floats) -> Floats:
    """Of each column, without NaN; 0 if it has nothing else."""
    return np.asarray(np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1))


def nearest_present(present: Flags) -> tuple[Integers, Integers]:
    """For each cell, the nearest marked column up to it, and from it on; else the end."""
    columns = np.arange(present.shape[1])
    before = np.maximum.accumulate(np.where(present, columns, 0), axis=1)
    after = np.minimum.accumulate(np.where(present, columns, columns[-1])[:, ::-1], axis=1)
    return before, after[:, ::-1]


def rows_named(index: "pd.Index[str]", features: str | Iterable[str] | None) -> Integers:
    """Positions of the named features, in the order given, or of all. Names may repeat."""
    if features is None:
        return np.arange(len(index))
    names = list(dict.fromkeys(converted(features, tuple[str, ...])))
    rows, absent = index.get_indexer_non_unique(pd.Index(names, dtype=object))
    if len(absent) or not names:
        fault = f"There is no feature {names[absent[0]]!r}" if names else "No feature was named"
        raise InputError(
            f"{fault}. Give `features=` names from the table, such as {index[0]!r}; "
            "those left out in reading are listed in .excluded."
        )
    return rows.astype(np.int64)
