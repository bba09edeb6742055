"""Intervals, resampling and adjustment, shared by the analyses."""

from biotempo.stats.intervals import (
    Estimate,
    share_interval,
    spacing_interval,
)
from biotempo.stats.resampling import (
    SIGNIFICANCE,
    holm,
    jackknife_interval,
    percentile_interval,
    resampled_sums,
    simulated_p_value,
)

__all__ = [
    "SIGNIFICANCE",
    "Estimate",
    "holm",
    "jackknife_interval",
    "percentile_interval",
    "resampled_sums",
    "share_interval",
    "simulated_p_value",
    "spacing_interval",
]
