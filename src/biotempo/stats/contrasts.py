"""Tests of a difference between two groups, for many pairs of groups at once."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from biotempo.core.arrays import Floats
from biotempo.stats.grouped import TAIL, quotient

NORMAL_MULTIPLIER = float(ndtri(1 - TAIL))


class Sample(NamedTuple):
    """The mean of each group, the squared deviations from it added up, and the group's size."""

    mean: Floats
    squares: Floats
    size: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """One group a row. A NaN is no value."""
        size = (~np.isnan(values)).sum(axis=-1).astype(np.float64)
        mean = quotient(np.nansum(values, axis=-1), size)
        return cls(mean, np.nansum((values - mean[..., None]) ** 2, axis=-1), size)


class Error(NamedTuple):
    """The variance of a difference, and its degrees of freedom. NaN if the groups are too small."""

    variance: Floats
    freedom: Floats


def student_error(first: Sample, second: Sample) -> Error:
    """For independent groups with one variance. One of them may have a single value."""
    freedom = first.size + second.size - 2
    sizes = quotient(first.size + second.size, first.size * second.size)
    return Error(quotient(first.squares + second.squares, freedom) * sizes, freedom)


def paired_error(differences: Sample) -> Error:
    """For the mean of the differences within pairs."""
    freedom = differences.size - 1
    return Error(quotient(differences.squares, freedom * differences.size), freedom)


def welch_error(first: Error, second: Error) -> Error:
    """For two independent estimates, with Satterthwaite's degrees of freedom."""
    variance = first.variance + second.variance
    spread = sum(quotient(each.variance**2, each.freedom) for each in (first, second))
    fewest = np.minimum(first.freedom, second.freedom)
    return Error(variance, np.fmax(quotient(variance**2, np.asarray(spread)), fewest))


def multiplier(freedom: Floats) -> Floats:
    """Half the width of a 95% interval, in standard errors."""
    return np.asarray(stdtrit(freedom, 1 - TAIL), np.float64)


def margin_and_p_value(difference: Floats, error: Error, least: Floats) -> tuple[Floats, Floats]:
    """Half the 95% interval and the two-sided p-value of Student's test.

    `least` is a variance that is known to be there, such as that of counting, which a few units
    can hide by agreeing by chance. Neither result is smaller than it alone would give.
    """
    size, known = -np.abs(difference), np.sqrt(least)
    measured = np.sqrt(error.variance)
    margin = np.maximum(multiplier(error.freedom) * measured, NORMAL_MULTIPLIER * known)
    tail = np.fmax(stdtr(error.freedom, quotient(size, measured)), ndtr(quotient(size, known)))
    return np.where(margin > 0, margin, np.nan), np.where(margin > 0, 2 * tail, np.nan)
