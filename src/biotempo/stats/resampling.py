"""Bootstraps over clusters, and p-values from simulated statistics."""

import math

import numpy as np
from scipy.special import ndtr

from biotempo.core.arrays import Floats
from biotempo.stats.intervals import Estimate, t_multiplier

SIGNIFICANCE = 0.05


def resampled_sums(clusters: Floats, resamples: int, rng: np.random.Generator) -> Floats:
    """Draw rows with replacement and add them up. The result has one row a resample."""
    size = len(clusters)
    draws = [np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(resamples)]
    sums: Floats = np.array(draws, dtype=np.float64) @ clusters
    return sums


def percentile_interval(value: float, resampled: Floats, clusters: int) -> Estimate:
    """The bootstrap's percentile interval, widened for few clusters as Student's interval is."""
    tail = float(ndtr(-t_multiplier(clusters) * math.sqrt(clusters / (clusters - 1))))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    return Estimate(value, float(low), float(high))


def jackknife_interval(value: float, left_out: Floats) -> Estimate:
    """Student's interval for a positive value, on a log scale, from its value without each unit."""
    units = len(left_out)
    margin = t_multiplier(units) * math.sqrt((units - 1) * np.log(left_out).var())
    with np.errstate(over="ignore"):
        return Estimate(value, *(value * np.exp([-margin, margin])).tolist())


def simulated_p_value(observed: float, simulated: Floats) -> float:
    """The share of statistics that reach the observed one, which counts among them."""
    return (1 + int(np.count_nonzero(simulated >= observed))) / (1 + len(simulated))


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment for several tests. A NaN is no test, and stays NaN.

    Examples
    --------
    >>> holm(np.array([0.04, np.nan, 0.01])).tolist()
    [0.04, nan, 0.02]
    """
    order = np.argsort(p_values)
    remaining = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(order))
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * remaining), 1)
    return adjusted
