"""The intervals of `stats.grouped`, for one group of independent units such as tracks."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from biotempo.core.arrays import Floats, Integers
from biotempo.stats import grouped


class Estimate(NamedTuple):
    """A value with the ends of its 95% interval. Whatever is not known is NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def t_multiplier(units: int) -> float:
    """Half the width of Student's interval for a mean of `units` values, in standard errors."""
    return float(stdtrit(units - 1, 1 - grouped.TAIL))


def poisson_interval(count: float) -> Estimate:
    """Garwood's exact interval for the mean of a Poisson count.

    Examples
    --------
    >>> round(poisson_interval(0).high, 2)
    3.69
    """
    return _of_one_group(grouped.poisson_intervals, np.array([count], float), np.ones(1))


def ratio_interval(numerators: Floats, denominators: Floats) -> Estimate:
    """The ratio of two sums of non-negative terms, with Student's interval on a log scale.

    Each pair of terms is one independent unit. A pair of zeros is no unit.
    """
    return _of_one_group(grouped.ratio_intervals, numerators, denominators)


def share_interval(parts: Floats, wholes: Floats) -> Estimate:
    """As `ratio_interval`, on a logit scale, so that the interval stays between 0 and 1."""
    return _of_one_group(grouped.share_intervals, parts, wholes)


def rate_interval(counts: Floats, exposures: Floats) -> Estimate:
    """Events for each unit of exposure.

    The interval is never narrower than Poisson's, since a few units can agree by chance.
    """
    rate = _of_one_group(grouped.rate_intervals, counts, exposures)
    return rate if np.count_nonzero(exposures) > 1 else Estimate(rate.value)


def spacing_interval(exposures: Floats, counts: Floats) -> Estimate:
    """Exposure for each event: the inverse of `rate_interval`."""
    return Estimate(*grouped.inverted(np.array(rate_interval(counts, exposures))).tolist())


def _of_one_group(
    intervals: Callable[[Floats, Floats, Integers, int], Floats], tops: Floats, bottoms: Floats
) -> Estimate:
    groups = np.zeros(len(tops), np.int64)
    terms = np.asarray(tops, float), np.asarray(bottoms, float)
    return Estimate(*intervals(*terms, groups, 1)[:, 0].tolist())
