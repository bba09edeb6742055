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


def share_interval(parts: Floats, wholes: Floats) -> Estimate:
    """The share of two sums, with Student's interval on a logit scale.

    Each pair of terms is one independent unit. A pair of zeros is no unit.
    """
    return _of_one_group(grouped.share_intervals, parts, wholes)


def spacing_interval(exposures: Floats, counts: Floats) -> Estimate:
    """Exposure for each event.

    The interval is never narrower than Poisson's, since a few units can agree by chance.
    """
    rate = _of_one_group(grouped.rate_intervals, counts, exposures)
    rate = rate if np.count_nonzero(exposures) > 1 else Estimate(rate.value)
    return Estimate(*grouped.inverted(np.array(rate)).tolist())


def _of_one_group(
    intervals: Callable[[Floats, Floats, Integers, int], Floats], tops: Floats, bottoms: Floats
) -> Estimate:
    groups = np.zeros(len(tops), np.int64)
    terms = np.asarray(tops, float), np.asarray(bottoms, float)
    return Estimate(*intervals(*terms, groups, 1)[:, 0].tolist())
