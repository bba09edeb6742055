"""Numbers as they are written in a sentence."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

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


def with_error(value: float, error: float) -> str:
    """A value and its error, both rounded to the error's second figure.

    Examples
    --------
    >>> with_error(2.9226, 0.1312), with_error(1523.0, 250.0), with_error(2.5, math.nan)
    ('2.92 ± 0.13', '1,523 ± 250', '2.5')
    """
    if not error > 1e-9 * abs(value):
        return number(value)
    decimals = max(1 - math.floor(math.log10(error)), 0)
    return f"{value:,.{decimals}f} ± {error:,.{decimals}f}".replace("-", "−")


def quantity(value: float, unit: str) -> str:
    """A number that stays on one line with its unit."""
    return f"{number(value)}{NO_BREAK_SPACE}{unit}"


def percent(share: float) -> str:
    """A share that is never rounded to none or to all.

    Examples
    --------
    >>> [percent(share) for share in (0, 0.001, 0.256, 0.999, 1, math.nan)]
    ['0%', 'under 1%', '26%', 'over 99%', '100%', '–']
    """
    if math.isnan(share):
        return "–"
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def listed(items: Sequence[str], last: str = "and", most: int = 12) -> str:
    """Several things as part of a sentence.

    Examples
    --------
    >>> listed(["a", "b", "c"], "or"), listed(["a", "b", "c", "d"], most=2)
    ('a, b or c', 'a, b and 2 more')
    """
    *others, final = [*items[:most], f"{len(items) - most:,} more"] if items[most:] else items
    return f"{', '.join(others)} {last} {final}" if others else final


def cell(value: object) -> str:
    """A value as a table shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return number(float(value)) if isinstance(value, Real) else str(value)
