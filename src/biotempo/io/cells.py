"""What the text of a cell means: a number, a name, or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.io.labels import Labels

_MISSING = ("", "NA", "N/A", "#N/A", "<NA>", "N.A.", "NaN", "-NaN", "None", "Null", "Missing")
# TrackMate's scripts write this for nothing.
_EMPTY_SET = "ø"
_NOT_MEASURED = ("ND", "N.D.", "-", "--", "–", "\N{EM DASH}", ".", "?")
_FORMULA_ERRORS = ("#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!")

MISSING_NAMES = frozenset(
    form
    for text in (*_MISSING, _EMPTY_SET)
    for form in (text, text.lower(), text.upper(), text.title())
)
MISSING_NUMBERS = MISSING_NAMES | {
    form for text in _NOT_MEASURED + _FORMULA_ERRORS for form in (text, text.lower())
}

SUMMARY_NAMES = frozenset({"total", "sum", "mean", "average", "median", "sd", "sem"})

# Text that fits in an integer, and is told apart as quickly as one.
SHORT_TEXT = np.dtype("S8")
# Any odd number can be multiplied out again; this one, from the golden ratio, mixes bits well.
_SCRAMBLE = 0x9E3779B97F4A7C15

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")

NUMBER = re.compile(r"\s*[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")


def is_text(cell: str) -> bool:
    """Whether a cell is neither a number nor missing."""
    return cell not in MISSING_NUMBERS and not NUMBER.fullmatch(cell)


def is_fractional(cells: Iterable[str]) -> bool:
    """Whether any cell is a number with a fraction, as measurements have and names do not."""
    return any(NUMBER.fullmatch(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in cells)


def as_names(cells: pd.Series | NDArray[Any] | list[str]) -> Labels:
    """Cells as text without surrounding spaces. An empty cell is the empty name."""
    if isinstance(cells, list):
        values = list(dict.fromkeys(cells))
        places = {value: place for place, value in enumerate(values)}
        codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
    elif cells.dtype == SHORT_TEXT:
        codes, values = _factorize_short(np.asarray(cells))
    else:
        codes, distinct = pd.factorize(cells)
        values = distinct.tolist()
    # Values that differ only in their spaces or type become one name. A missing cell has the
    # code -1, and so takes the empty name at the end.
    return Labels.merging(codes, [*map(as_name, values), ""])


def _factorize_short(cells: NDArray[np.bytes_]) -> tuple[NDArray[np.intp], list[str]]:
    """Take each cell's bytes for an integer, scrambled since pandas hashes digits badly."""
    codes, scrambled = pd.factorize(cells.view(np.uint64) * np.uint64(_SCRAMBLE), size_hint=2**16)
    distinct = (scrambled * np.uint64(pow(_SCRAMBLE, -1, 2**64))).view(SHORT_TEXT)
    return codes, [value.decode() for value in distinct.tolist()]


def as_name(value: object) -> str:
    """A cell as text, in which what looks the same is the same."""
    if isinstance(value, str) and value.isascii():
        return value.strip()
    # pandas holds whole numbers as floats when one of them is missing.
    if isinstance(value, (float, np.floating)) and value.is_integer():
        return str(int(value))
    # An accent can be saved in two ways, and a space in many.
    return unicodedata.normalize("NFC", re.sub(r"\s", " ", _INVISIBLE.sub("", str(value))).strip())
