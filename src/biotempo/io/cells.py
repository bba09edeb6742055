"""What the text of a cell means: a number, a name, or nothing."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

_MISSING = ("", "NA", "N/A", "#N/A", "<NA>", "N.A.", "NaN", "-NaN", "None", "Null", "Missing")
_NOT_MEASURED = ("ND", "N.D.", "-", "--", "–", "\N{EM DASH}", ".", "?")
_FORMULA_ERRORS = ("#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!")

MISSING_NAMES = frozenset(
    form for text in _MISSING for form in (text, text.lower(), text.upper(), text.title())
)
MISSING_NUMBERS = MISSING_NAMES | {
    form for text in _NOT_MEASURED + _FORMULA_ERRORS for form in (text, text.lower())
}

NUMBER = re.compile(r"\s*[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")


def is_fractional(cells: Iterable[str]) -> bool:
    """Whether any cell is a number with a fraction, as measurements have and names do not."""
    return any(NUMBER.fullmatch(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in cells)


def as_names(cells: pd.Series) -> pd.Categorical:
    """Cells as text without surrounding spaces. An empty cell is the empty name."""
    codes, values = pd.factorize(cells)
    # A missing cell has the code -1, and so takes the empty name at the end.
    spellings = pd.Index([*map(_as_name, values.to_list()), ""], dtype=object)
    # Values that differ only in their spaces or type become one name.
    merged, names = pd.factorize(spellings)
    return pd.Categorical.from_codes(merged[codes], names, validate=False)


def _as_name(value: object) -> str:
    # pandas holds whole numbers as floats when one of them is missing.
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    # An accent can be saved in two ways that look the same.
    return unicodedata.normalize("NFC", str(value).strip())
