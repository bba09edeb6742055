"""Intervals of effects that come near the floor of log2(value + offset), as low counts do.

A mean m exceeds the log2 of the value itself by -log2(1 - offset / 2^m), which has no bound where
nothing was counted. And the log of n reads has a variance of 1 / n, whereas the model weighs each
count by the feature's usual level.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from biotempo.core.arrays import Floats
from biotempo.data.by_time import ROUNDING
from biotempo.data.course import TimeCourse
from biotempo.stats.grouped import TAIL


def contrast(columns: dict[str, Floats], name: str, times: Floats) -> Floats:
    """Features x times: 1 at the time of an effect, and -1 at its baseline."""
    peak, first = (columns[each][:, None] == times for each in (f"{name}_time", "baseline_time"))
    return np.asarray(1.0 * peak - first)


def widened(
    columns: dict[str, Floats], name: str, terms: Sequence[tuple[TimeCourse, Floats]]
) -> dict[str, Floats]:
    """The columns, with a wider interval for an effect that sums conditions' weighted means."""
    if not terms[0][0].log_offset:
        return columns
    with np.errstate(invalid="ignore", divide="ignore"):
        bias, variance = np.sum([_errors(course, weights) for course, weights in terms], axis=0)
    # If there is no bound in either direction, the effect could be anything.
    down, up = np.where(np.isnan(bias), np.inf, np.maximum([bias, -bias], 0))
    size, reach = columns[name], special.ndtri(TAIL) * np.sqrt(variance)
    low = size - np.hypot(size - columns[f"{name}_low"], reach) - down
    high = size + np.hypot(columns[f"{name}_high"] - size, reach) + up
    return columns | {f"{name}_low": low, f"{name}_high": high}


def _errors(course: TimeCourse, weights: Floats) -> Floats:
    """2 x features: the bias of a weighted sum of means, and the variance that the model misses."""
    by_time = course.by_time
    usual = np.nansum(by_time.means, axis=1) / np.count_nonzero(by_time.replicates, axis=1)
    rows, times = np.nonzero(weights)
    weight, replicates = weights[rows, times], by_time.replicates[rows, times]
    shifted = np.exp2(by_time.means[rows, times])
    own_share = 1 - course.log_offset / shifted
    bias = -np.log2(np.where(own_share > ROUNDING, own_share, 0))
    poisson = np.maximum(1 / shifted - np.exp2(-usual[rows]), 0) / replicates / np.log(2) ** 2
    poisson *= course.transform == "counts"
    parts = weight * bias, weight**2 * poisson
    return np.array([np.bincount(rows, part, len(usual)) for part in parts])
