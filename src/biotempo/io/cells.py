"""What the text of a cell means: a number, a name, or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_MISSING = ("", "NA", "N/A", "#N/A", "<NA>", "N.A.", "NaN", "-NaN", "None", "Null", "Missing")
_NOT_MEASURED = ("ND", "N.D.", "-", "--", "–", "\N{EM DASH}", ".", "?")
_FORMULA_ERRORS = ("#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!")

MISSING_NAMES = frozenset(
    form for text in _MISSING for form in (text, text.lower(), text.upper(), text.title())
)
MISSING_NUMBERS = MISSING_NAMES | {
    form for text in _NOT_MEASURED + _FORMULA_ERRORS for form in (text, text.lower())
}

# Text that fits in an integer, and is told apart as quickly as one.
SHORT_TEXT = np.dtype("S8")

NUMBER = re.compile(r"\s*[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")


def is_text(cell: str) -> bool:
    """Whether a cell is neither a number nor missing."""
    return cell not in MISSING_NUMBERS and not NUMBER.fullmatch(cell)


def is_fractional(cells: Iterable[str]) -> bool:
    """Whether any cell is a number with a fraction, as measurements have and names do not."""
    return any(NUMBER.fullmatch(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in cells)


def as_names(cells: pd.Series | NDArray[Any]) -> pd.Categorical:
    """Cells as text without surrounding spaces. An empty cell is the empty name."""
    if cells.dtype == SHORT_TEXT:
        codes, integers = pd.factorize(np.asarray(cells).view(np.uint64))
        values = [value.decode() for value in integers.view(SHORT_TEXT).tolist()]
    else:
        codes, distinct = pd.factorize(cells)
        values = distinct.tolist()
    # Values that differ only in their spaces or type become one name. A missing cell has the
    # code -1, and so takes the empty name at the end.
    names: dict[str, int] = {}
    merged = np.array([names.setdefault(_as_name(value), len(names)) for value in [*values, ""]])
    return pd.Categorical.from_codes(merged[codes], pd.Index(names, dtype=object), validate=False)


def _as_name(value: object) -> str:
    # pandas holds whole numbers as floats when one of them is missing.
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    # An accent can be saved in two ways that look the same.
    return unicodedata.normalize("NFC", str(value).strip())
