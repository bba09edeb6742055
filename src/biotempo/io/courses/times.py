"""Times and doses as people write them, such as "30 min", "Day 4", "ZT2" and "10 µM"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biotempo.core.units import COURSE_TIME, MINUTE, MONTH, Unit

TIME_UNITS = "|".join(COURSE_TIME.spellings.values())
# Minutes or months: only the other units of a course can tell.
_BARE_M = Unit("m", None)
_MOLAR = {
    symbol: Unit(symbol, 1000.0**power) for power, symbol in enumerate(["pM", "nM", "uM", "mM"])
}

NUMERAL = r"\d+(?:[.,p]\d+)?"
RANK_WORDS = r"time[\s_.-]?(?:point|interval)?|tp|t"
_LABEL = re.compile(
    rf"(?:(?:{RANK_WORDS})[\s_.=:]*|(?P<before>[^\W\d_]+)[\s_.]*)?"
    rf"(?P<number>[-+−]?{NUMERAL}(?:e[-+]?\d+)?)[\s_.-]*(?P<after>[^\W\d_]*)\.?"
    r"(?:\s+(?:post|after|old)\b.*|-old)?",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    """One time or dose, with its unit if it states one."""

    number: float
    unit: Unit | None = None


@dataclass(frozen=True)
class Times:
    """Each sample's time or dose, in one unit."""

    numbers: NDArray[np.float64]
    unit: str = "unknown"
    name: str = "time"


def find_unit(text: str) -> Unit | None:
    """The unit of time or of molar concentration that `text` spells, if any."""
    if molar := _MOLAR.get(re.sub("[µμ]", "u", text)):
        return molar
    return _BARE_M if text in ("m", "M") else COURSE_TIME.find_unit(text)


def is_dose(unit: Unit | None) -> bool:
    """Whether a unit is a concentration."""
    return unit in _MOLAR.values()


def to_number(numeral: str) -> float:
    """The number in "0.5", "0,5" or "0p5"."""
    return float(re.sub("[,pP]", ".", numeral).replace("−", "-"))


def parse_label(label: str) -> Amount | None:
    """The one time that a cell states, or None.

    Examples
    --------
    >>> amount = parse_label("Day 4")
    >>> amount.number, amount.unit.symbol
    (4.0, 'day')
    """
    match = _LABEL.fullmatch(label)
    # The comma of "1,440 min" may separate thousands.
    if not match or re.search(r"[1-9]\d*,\d{3}$", match["number"]):
        return None
    spelt = [text for text in (match["before"], match["after"]) if text]
    if not spelt:
        return Amount(to_number(match["number"]))
    unit = find_unit(spelt[0]) if len(spelt) == 1 else None
    return Amount(to_number(match["number"]), unit) if unit else None


def in_one_unit(amounts: Sequence[Amount], *, is_age: bool = False) -> Times | None:
    """The amounts in the smallest of their units, or None if they do not convert.

    Zero needs no unit.
    """
    units = {amount.unit for amount in amounts if amount.number} or {None}
    symbols = {unit.symbol for unit in units if unit}
    is_brief, is_long = symbols & {"s", "h"}, is_age or symbols & {"week", "year"}
    if _BARE_M in units and (is_brief or is_long):
        meant = MINUTE if is_brief else MONTH
        return in_one_unit([Amount(n, meant if u == _BARE_M else u) for n, u in amounts])
    numbers = np.array([amount.number for amount in amounts])
    if units in ({None}, {_BARE_M}):
        return Times(numbers)
    sizes = {unit: unit.size for unit in units if unit and unit.size}
    if len(sizes) < len(units) or len(set(map(is_dose, sizes))) > 1:
        return None
    smallest = min(sizes, key=sizes.__getitem__)
    if len(sizes) > 1:
        factors = {unit: size / sizes[smallest] for unit, size in sizes.items()}
        # Rounding keeps 0.1 h and 6 min one time.
        numbers = np.round(numbers * [factors[unit] if n and unit else 1 for n, unit in amounts], 9)
    return Times(numbers, smallest.symbol, "dose" if is_dose(smallest) else "time")
