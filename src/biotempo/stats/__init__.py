"""Intervals, resampling and adjustment, shared by the analyses."""

from biotempo.stats.intervals import (
    Estimate,
    poisson_interval,
    rate_interval,
    ratio_interval,
    share_interval,
    spacing_interval,
)
from biotempo.stats.resampling import (
    SIGNIFICANCE,
    holm,
    percentile_interval,
    resampled_sums,
    simulated_p_value,
)

__all__ = [
    "SIGNIFICANCE",
    "Estimate",
    "holm",
    "percentile_interval",
    "poisson_interval",
    "rate_interval",
    "ratio_interval",
    "resampled_sums",
    "share_interval",
    "simulated_p_value",
    "spacing_interval",
]
