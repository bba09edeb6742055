"""Numbers as they are written in a sentence."""

import math

NO_BREAK_SPACE = "\u00a0"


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
