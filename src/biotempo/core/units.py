"""Units of length and time. Calibrated data is held in um and s."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from biotempo.core.errors import InputError

# A number, or text with a unit.
Quantity = float | str
LengthUnit = Literal["um", "px", "unknown"]
TimeUnit = Literal["s", "frame", "unknown"]


class Unit(NamedTuple):
    """A unit, and its size in um or s. Pixels and frames have no size until they are calibrated."""

    symbol: str
    size: float | None


PIXEL = Unit("px", None)
FRAME = Unit("frame", None)
SECOND = Unit("s", 1.0)
MICROMETRE = Unit("um", 1.0)


@dataclass(frozen=True)
class Dimension:
    """Length or time: its units, each with a pattern for the ways that people spell it."""

    name: str
    spellings: Mapping[Unit, str]
    example: str

    def find_unit(self, text: str) -> Unit | None:
        """The unit that `text` spells, if any."""
        if not text:
            return None
        # Case folding also turns the micro sign into the Greek letter that looks the same.
        spelling = text.strip().casefold().replace("μ", "u").removesuffix(".")
        matches = (unit for unit, known in self.spellings.items() if re.fullmatch(known, spelling))
        return next(matches, None)

    def stated_unit(self, text: str) -> Unit | None:
        """The unit in a cell such as "um" or "(inch)". An unknown one in brackets has no size."""
        symbol = text.strip("()[] ")
        is_bracketed = symbol and text.startswith(("(", "["))
        return self.find_unit(symbol) or (Unit(symbol, None) if is_bracketed else None)

    def parse_unit(self, text: str) -> Unit:
        """The unit that `text` spells, or an error that lists the units."""
        if unit := self.find_unit(str(text)):
            return unit
        symbols = ", ".join(unit.symbol for unit in self.spellings)
        raise InputError(f"{text!r} is not a unit of {self.name}. Use one of {symbols}.")

    def size_of(self, text: str) -> float | None:
        """Size in um or s of the unit that `text` spells, if it is a physical one."""
        unit = self.find_unit(text)
        return unit.size if unit else None


LENGTH = Dimension(
    "length",
    {
        Unit("nm", 1e-3): "nm|nanomet(er|re)s?",
        # The micro sign often arrives garbled by a wrong encoding.
        MICROMETRE: "[u\ufffd]m|âum|microns?|micromet(er|re)s?",
        Unit("mm", 1e3): "mm|millimet(er|re)s?",
        Unit("cm", 1e4): "cm|centimet(er|re)s?",
        Unit("m", 1e6): "m|met(er|re)s?",
        PIXEL: "px|pix|pixels?",
    },
    example="0.1um",
)
TIME = Dimension(
    "time",
    {
        Unit("us", 1e-6): "us|usecs?|microseconds?",
        Unit("ms", 1e-3): "ms|msecs?|milliseconds?",
        SECOND: "s|secs?|seconds?",
        Unit("min", 60.0): "mins?|minutes?",
        Unit("h", 3600.0): "h|hrs?|hours?",
        Unit("day", 86400.0): "d|days?",
        FRAME: "frames?|slices?",
    },
    example="50ms",
)
_DAY = 86400.0
MINUTE, HOUR, MONTH = Unit("min", 60.0), Unit("h", 3600.0), Unit("month", 365.25 / 12 * _DAY)
COURSE_TIME = Dimension(
    "time",
    {
        **{unit: spelling for unit, spelling in TIME.spellings.items() if unit.size},
        # Hours or days after infection, fertilisation and the like; circadian time; days in vitro.
        HOUR: "h|hrs?|hours?|hp[aeifstw]|zt|ct",
        Unit("day", _DAY): "d|days?|dp[aceifstw]|div",
        Unit("week", 7 * _DAY): "w|wks?|weeks?|wpi",
        MONTH: "mos?|mths?|months?",
        Unit("year", 365.25 * _DAY): "y|yrs?|years?",
    },
    example="30min",
)

_AMOUNT = re.compile(r"\s*(?P<number>(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)\s*(?P<unit>.*?)\s*", re.I)


def parse_length(length: Quantity) -> float:
    """A positive length in um, from text with a unit or from a number of um.

    Examples
    --------
    >>> parse_length("250 nm")
    0.25
    """
    return _parse_positive(length, LENGTH, MICROMETRE)


def parse_duration(duration: Quantity) -> float:
    """A positive duration in s, from text with a unit or from a number of s.

    Examples
    --------
    >>> parse_duration("50ms")
    0.05
    """
    return _parse_positive(duration, TIME, SECOND)


def parse_speed(speed: Quantity) -> float:
    """A speed of zero or more in um/s, from text with a unit or from a number of um/s.

    Examples
    --------
    >>> parse_speed("6 um/min")
    0.1
    """
    try:
        return in_unit(speed, "um/s")
    except ValueError:
        raise InputError(
            f"{speed!r} is not a speed. Give a number and a unit, such as 100nm/s."
        ) from None


def in_unit(value: Quantity, unit: str) -> float:
    """A length, time or speed of zero or more, as a number of `unit`. A bare number is one already.

    Examples
    --------
    >>> in_unit("2min", "s"), in_unit("3", "um/min")
    (120.0, 3.0)
    """
    number, given = _split_amount(value) or (math.nan, unit)
    if not given:
        return number
    dimensions = (
        [LENGTH, TIME] if "/" in unit else [LENGTH if LENGTH.size_of(unit) else COURSE_TIME]
    )
    parts = zip(dimensions, given.split("/"), unit.split("/"), strict=True)
    ratios = [
        (kind.size_of(old) or math.nan) / (kind.size_of(new) or math.nan)
        for kind, old, new in parts
    ]
    if math.isnan(result := number * ratios[0] / math.prod(ratios[1:])):
        raise ValueError(f"{value!r} cannot be given in {unit}")
    return result


def is_quantity(value: Quantity) -> bool:
    """Whether this is a number of zero or more, with no unit or with known ones.

    Examples
    --------
    >>> [is_quantity(value) for value in (2, "6 um/min", "-1", "0.1umm", "fast")]
    [True, True, False, False, False]
    """
    if not (amount := _split_amount(value)):
        return False
    symbols = amount[1].split("/") if amount[1] else []
    return all(
        any(kind.find_unit(each) for kind in (LENGTH, TIME, COURSE_TIME)) for each in symbols
    )


def _parse_positive(value: Quantity, dimension: Dimension, unit: Unit) -> float:
    with suppress(ValueError):
        if number := in_unit(value, unit.symbol):
            return number
    raise InputError(
        f"{value!r} is not a usable {dimension.name}. "
        f"Give a number above zero and a unit, such as {dimension.example}."
    )


def _split_amount(value: Quantity) -> tuple[float, str] | None:
    """The finite, unsigned number that `value` starts with, and the text after it."""
    match = _AMOUNT.fullmatch(str(value))
    if match and math.isfinite(number := float(match["number"])):
        return number, match["unit"]
    return None
