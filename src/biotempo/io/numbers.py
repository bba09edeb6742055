"""From cells of text to numbers, with decimal points or decimal commas."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.io.cells import MISSING_NUMBERS, NUMBER

GROUPED_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*")
_HUNDREDS = re.compile(r"\s*[-+−]?\d{3}\s*")
# Swapping the marks leaves a stray point unreadable, as it should be. Python would take 1_000.
_SPELLINGS = {".": str.maketrans("−_", "-?"), ",": str.maketrans("−_,.", "-?.,")}


class NotANumberError(ValueError):
    """Its argument is the place of a cell that is neither a number nor missing."""


def decimal_mark(columns: Sequence[Sequence[str]], separator: str) -> str | None:
    """The mark that most numbers use, or None if it may as well separate thousands."""
    usual, unusual = ",." if separator == ";" else ".,"
    if not any(unusual in "".join(cells) for cells in columns):
        return usual
    numbers = list(filter(NUMBER.fullmatch, set().union(*columns)))
    marked = [number for number in numbers if unusual in number]
    if len(marked) <= sum(usual in number for number in numbers):
        return usual
    if not all(map(GROUPED_THOUSANDS.fullmatch, marked)):
        return unusual
    # ImageJ writes three decimals, so "1.002" is in doubt only beside the likes of "998".
    return None if unusual == "," or any(map(_HUNDREDS.fullmatch, numbers)) else unusual


def as_numbers(cells: Sequence[str], decimal: str) -> Floats:
    """The cells as numbers, with NaN for those that are missing."""
    if decimal == "." and "_" not in "".join(cells):
        with suppress(ValueError):
            return np.fromiter(map(float, cells), float, len(cells))
    numbers: list[float] = []
    try:
        for cell in map(str.strip, cells):
            is_missing = cell in MISSING_NUMBERS
            numbers.append(np.nan if is_missing else float(cell.translate(_SPELLINGS[decimal])))
    except ValueError:
        raise NotANumberError(len(numbers)) from None
    return np.array(numbers)
