"""Numbers as they are written in a sentence."""

import math

import pandas as pd

NO_BREAK_SPACE = "\u00a0"
# Quartiles of fewer values would suggest a spread that was not measured.
FEWEST_FOR_QUARTILES = 5


def number(value: float) -> str:
    """Three significant figures, but every digit before the point. A dash where there is no value.

    Examples
    --------
    >>> [number(value) for value in (0.012345, -2.5, 12345.6, math.nan)]
    ['0.0123', '−2.5', '12,346', '–']
    """
    if math.isnan(value):
        return "–"
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}").replace("-", "−")


def quantity(value: float, unit: str) -> str:
    """A number that stays on one line with its unit."""
    return f"{number(value)}{NO_BREAK_SPACE}{unit}"


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 track" or "1,200 tracks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """A share that is never rounded to none or to all.

    Examples
    --------
    >>> [percent(share) for share in (0, 0.001, 0.256, 0.999, 1)]
    ['0%', 'under 1%', '26%', 'over 99%', '100%']
    """
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def median_with_spread(values: "pd.Series[float]", unit: str) -> str:
    """The median, and the interquartile range if there are enough values for one."""
    median = quantity(values.median(), unit)
    if len(values) < FEWEST_FOR_QUARTILES:
        return median
    low, high = values.quantile([0.25, 0.75])
    return f"{median} (interquartile range {number(low)} to {number(high)})"
