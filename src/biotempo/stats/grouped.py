"""95% intervals for counts and ratios of sums, for thousands of groups at once.

Each interval function takes one pair of terms for each independent unit, and the group, from 0
to `count` - 1, that the unit is in. It returns three rows: value, low and high.
"""

import numpy as np
from scipy.special import betaincinv, expit, gammaincinv, logit, stdtrit

from biotempo.core.arrays import Floats, Integers

# Each side of a 95% interval.
TAIL = 0.025
_SIDES = np.array([[-1.0], [1.0]])


def sums(groups: Integers, terms: Floats, count: int = 0) -> Floats:
    """The sum of the terms, or of their rows, in each group."""
    if terms.ndim == 1:
        return np.asarray(np.bincount(groups, terms, count), float)
    width = terms.shape[1]
    cells = groups[:, None] * width + np.arange(width)
    return sums(cells.ravel(), terms.ravel(), count * width).reshape(-1, width)


def quotient(top: Floats, bottom: Floats) -> Floats:
    """One over the other, or NaN where the divisor is not above zero."""
    return top / np.where(bottom > 0, bottom, np.nan)


def residuals(tops: Floats, bottoms: Floats, groups: Integers, count: int) -> Floats:
    """Each unit's part in the error of its group's ratio. Their squares sum to its variance."""
    total = sums(groups, bottoms, count)[groups]
    ratio = quotient(sums(groups, tops, count)[groups], total)
    # A heavy unit pulls the ratio towards itself, and so hides part of its own residual.
    shown = np.sqrt(np.maximum(1 - quotient(bottoms, total), 0))
    return quotient(tops - ratio * bottoms, total * shown)


def ratio_intervals(tops: Floats, bottoms: Floats, groups: Integers, count: int) -> Floats:
    """Ratios of sums, with Student's intervals on a log scale."""
    ratio, margin = _ratios_with_margins(tops, bottoms, groups, count)
    # Two very unequal units could make the factor overflow.
    return np.vstack([ratio, ratio * np.exp(_SIDES * np.minimum(quotient(margin, ratio), 100))])


def share_intervals(parts: Floats, wholes: Floats, groups: Integers, count: int) -> Floats:
    """Shares of sums, with Student's intervals on a logit scale."""
    share, margin = _ratios_with_margins(parts, wholes, groups, count)
    return np.vstack([share, expit(logit(share) + _SIDES * quotient(margin, share - share**2))])


def signed_intervals(tops: Floats, bottoms: Floats, groups: Integers, count: int) -> Floats:
    """Ratios of sums of either sign, with Student's intervals."""
    ratio, margin = _ratios_with_margins(tops, bottoms, groups, count)
    return np.vstack([ratio, ratio + _SIDES * margin])


def proportion_intervals(counts: Floats, wholes: Floats, groups: Integers, count: int) -> Floats:
    """Clopper and Pearson's intervals, widened where the units differ more than chance allows."""
    share, low, high = share_intervals(counts, wholes, groups, count)
    inside, outside = sums(groups, counts, count), sums(groups, wholes - counts, count)
    least = np.where(inside > 0, betaincinv(inside, outside + 1, TAIL), 0 * share)
    most = np.where(outside > 0, betaincinv(inside + 1, outside, 1 - TAIL), share)
    return np.vstack([share, np.fmin(low, least), np.fmax(high, most)])


def poisson_intervals(counts: Floats, exposures: Floats, groups: Integers, count: int) -> Floats:
    """Events for each unit of exposure, with Garwood's exact intervals."""
    totals = sums(groups, counts, count)
    distinct, places = np.unique(totals, return_inverse=True)
    low = np.where(distinct > 0, gammaincinv(distinct, TAIL), 0)[places]
    high = gammaincinv(distinct + 1, 1 - TAIL)[places]
    return quotient(np.vstack([totals, low, high]), sums(groups, exposures, count))


def rate_intervals(counts: Floats, exposures: Floats, groups: Integers, count: int) -> Floats:
    """Poisson's intervals, widened where the units differ more than chance allows."""
    rate, least, most = poisson_intervals(counts, exposures, groups, count)
    _, low, high = ratio_intervals(counts, exposures, groups, count)
    return np.vstack([rate, np.fmin(low, least), np.fmax(high, most)])


def inverted(rates: Floats) -> Floats:
    """Exposure for each event, from the three rows of events for each unit of exposure."""
    rate, low, high = rates
    return 1 / np.where(rate > 0, [rate, high, low], np.nan)


def _ratios_with_margins(
    tops: Floats, bottoms: Floats, groups: Integers, count: int
) -> tuple[Floats, Floats]:
    ratio = quotient(sums(groups, tops, count), sums(groups, bottoms, count))
    variance = sums(groups, residuals(tops, bottoms, groups, count) ** 2, count)
    units, places = np.unique(
        np.bincount(groups, (tops != 0) | (bottoms != 0), count), return_inverse=True
    )
    return ratio, np.asarray(stdtrit(units - 1, 1 - TAIL)[places] * np.sqrt(variance), float)
