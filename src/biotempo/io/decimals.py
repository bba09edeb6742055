"""Whether a table's numbers have decimal points or decimal commas."""

import re
from collections.abc import Iterable

from biotempo.io.cells import NUMBER

_GROUPED_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*")
_HUNDREDS = re.compile(r"\s*[-+−]?\d{3}\s*")


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that most numbers use, or None if it may as well separate thousands."""
    usual, unusual = ",." if separator == ";" else ".,"
    numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
    marked = [number for number in numbers if unusual in number]
    if len(marked) <= sum(usual in number for number in numbers):
        return usual
    if not all(map(_GROUPED_THOUSANDS.fullmatch, marked)):
        return unusual
    # ImageJ writes three decimals, so "1.002" is in doubt only beside the likes of "998".
    return None if unusual == "," or any(map(_HUNDREDS.fullmatch, numbers)) else unusual
