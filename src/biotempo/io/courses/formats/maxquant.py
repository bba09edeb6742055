"""MaxQuant's proteinGroups.txt, which has a block of columns for each kind of quantity."""

import re

import numpy as np

from biotempo.core.errors import InputError
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.formats.matrix import read_block
from biotempo.io.courses.headers import chosen_columns, symbol_column
from biotempo.io.courses.matrix import Matrix
from biotempo.io.courses.sources import CourseSource
from biotempo.io.headers import matching_header
from biotempo.io.table import SourceTable

_PROTEINS = "(majority )?protein ids"
# The best first.
_BLOCKS = ("LFQ intensity", "Reporter intensity corrected", "Intensity")
_FLAGS = {
    "reverse|decoy": "a decoy",
    "(potential )?contaminant": "a contaminant",
    "only identified by site": "only identified by site",
}


def _fits(source: CourseSource) -> bool:
    table = source.table
    return bool(matching_header(table.headers, _PROTEINS)) and any(
        _block(table, name) for name in _BLOCKS
    )


def _block(table: SourceTable, name: str) -> dict[int, str]:
    """The sample of each column that is headed by the name. R writes full stops for spaces."""
    start = "[ ._]".join(map(re.escape, name.split()))
    matches = (
        re.fullmatch(rf"{start}[ ._](?!peptides$)(.+)", each, re.I) for each in table.headers
    )
    return {column: match[1] for column, match in enumerate(matches) if match}


def _read(source: CourseSource) -> Matrix:
    table, choices = source.table, source.choices
    wanted = [chosen] if (chosen := choices.get("value")) else _BLOCKS
    name = next((name for name in wanted if _block(table, name)), None)
    if name is None:
        raise InputError(
            f"{table.name} has no columns that start with {wanted[0]!r}. Name how they start, "
            "such as with `columns={'value': 'iBAQ'}`."
        )
    block = _block(table, name)
    usual = table.headers.index(matching_header(table.headers, _PROTEINS) or table.headers[0])
    proteins = (chosen_columns(table, choices, "feature") or [usual])[0]
    symbols = symbol_column(table, choices, proteins)
    flags = {
        table.headers.index(header): reason
        for pattern, reason in _FLAGS.items()
        if (header := matching_header(table.headers, pattern))
    }
    values, texts = read_block(table, list(block), [proteins, symbols, *flags])
    rejected = [texts[column] == "+" for column in flags]
    note = (
        f"Read MaxQuant's {name}, in which 0 means not detected. For other columns, give how they "
        "start, such as `columns={'value': 'iBAQ'}`."
    )
    return Matrix(
        texts[proteins].tolist(),
        list(block.values()),
        np.where(values == 0, np.nan, values),
        (*table.notes, note),
        aliases=[table.headers[column] for column in block],
        symbols=texts.get(symbols),
        rejected=np.select(rejected, list(flags.values()), "") if flags else None,
    )


FORMAT = CourseFormat("maxquant", _fits, _read, ("feature", "symbol", "value"))
