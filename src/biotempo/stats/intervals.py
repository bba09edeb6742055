"""95% intervals for counts, and for ratios of sums over independent units such as tracks."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaincinv, logit, stdtrit

from biotempo.core.arrays import Floats

TAIL = 0.025


class Estimate(NamedTuple):
    """A value with the ends of its 95% interval. Whatever is not known is NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def t_multiplier(units: int) -> float:
    """Half the width of Student's interval for a mean of `units` values, in standard errors."""
    return float(stdtrit(units - 1, 1 - TAIL))


def poisson_interval(count: float) -> Estimate:
    """Garwood's exact interval for the mean of a Poisson count.

    Examples
    --------
    >>> round(poisson_interval(0).high, 2)
    3.69
    """
    low = float(gammaincinv(count, TAIL)) if count else 0.0
    return Estimate(count, low, float(gammaincinv(count + 1, 1 - TAIL)))


def ratio_interval(numerators: Floats, denominators: Floats) -> Estimate:
    """The ratio of two sums of non-negative terms, with Student's interval on a log scale.

    Each pair of terms is one independent unit. A pair of zeros is no unit.
    """
    ratio, margin = _ratio_with_margin(numerators, denominators)
    if not ratio > 0:
        return Estimate(ratio)
    # Two very unequal units could make the factor overflow.
    factor = math.exp(np.minimum(margin / ratio, 100))
    return Estimate(ratio, ratio / factor, ratio * factor)


def share_interval(parts: Floats, wholes: Floats) -> Estimate:
    """As `ratio_interval`, on a logit scale, so that the interval stays between 0 and 1."""
    share, margin = _ratio_with_margin(parts, wholes)
    if not 0 < share < 1:
        return Estimate(share)
    low, high = expit(logit(share) + np.array([-margin, margin]) / (share * (1 - share)))
    return Estimate(share, float(low), float(high))


def rate_interval(counts: Floats, exposures: Floats) -> Estimate:
    """Events for each unit of exposure.

    The interval is never narrower than Poisson's, since a few units can agree by chance.
    """
    rate, low, high = ratio_interval(counts, exposures)
    if np.count_nonzero(exposures) < 2:
        return Estimate(rate)
    _, least, most = np.divide(poisson_interval(counts.sum()), exposures.sum())
    return Estimate(rate, float(np.fmin(low, least)), float(np.fmax(high, most)))


def spacing_interval(exposures: Floats, counts: Floats) -> Estimate:
    """Exposure for each event: the inverse of `rate_interval`."""
    rate, low, high = rate_interval(counts, exposures)
    return Estimate(1 / rate, 1 / high, 1 / low) if rate > 0 else Estimate()


def _ratio_with_margin(numerators: Floats, denominators: Floats) -> tuple[float, float]:
    total = float(denominators.sum())
    if not total > 0:
        return math.nan, math.nan
    ratio = float(numerators.sum()) / total
    if denominators.max() >= total:
        return ratio, math.nan
    units = int(np.count_nonzero(numerators + denominators))
    # A heavy unit pulls the ratio towards itself, and so hides part of its own residual.
    squares = (numerators - ratio * denominators) ** 2 / (1 - denominators / total)
    return ratio, t_multiplier(units) * math.sqrt(squares.sum()) / total
