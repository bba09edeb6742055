"""Tables as CSV files that open safely in a spreadsheet."""

import re
from codecs import BOM_UTF8
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

from biotempo.core.formulas import guarded
from biotempo.core.results import Table
from biotempo.core.spelling import as_flags

ROWS_AT_ONCE = 50_000
NEEDS_QUOTES = re.compile('[",\r\n]')


def write_csv(table: Table, file: Path) -> None:
    """Write a table with units in its headers and numbers at full precision.

    Cells are formatted a column at a time, which is several times as fast as `DataFrame.to_csv`.
    """
    heading = b",".join(_field(guarded(title)) for title in headers(table))
    columns = [_Column(values) for _, values in table.frame.items()]
    with file.open("wb") as stream:
        # Excel reads UTF-8 only after a byte-order mark, which some other programs stumble on.
        if not (heading.isascii() and all(column.is_ascii for column in columns)):
            stream.write(BOM_UTF8)
        stream.write(heading + b"\n")
        for start in range(0, len(table.frame), ROWS_AT_ONCE):
            cells = [column.cells(slice(start, start + ROWS_AT_ONCE)) for column in columns]
            stream.write(b"\n".join(map(b",".join, zip(*cells, strict=True))) + b"\n")


class _Column:
    """Floats as they are, and anything else as codes for its distinct fields."""

    def __init__(self, values: "pd.Series") -> None:
        self._fields = None
        if values.dtype == np.float64 and not np.isinf(values).any():
            self._values = np.ascontiguousarray(values)
        else:
            self._values, distinct = pd.factorize(values)
            texts = [_as_text(value, values.name == "reason") for value in distinct.tolist()]
            # A missing value has the code -1.
            self._fields = np.array([*map(_field, texts), b""], object)
        self.is_ascii = self._fields is None or all(map(bytes.isascii, self._fields))

    def cells(self, rows: slice) -> list[bytes]:
        if self._fields is not None:
            return list(self._fields[self._values[rows]].tolist())
        numbers = orjson.dumps(self._values[rows], option=orjson.OPT_SERIALIZE_NUMPY)
        return numbers[1:-1].replace(b"null", b"").split(b",")


def _field(text: str) -> bytes:
    quoted = '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
    return quoted.encode(errors="replace")


def write_ranked_list(table: Table, file: Path) -> None:
    """Write GSEA's RNK format: a name, a tab and a score on each line, with no header or quotes."""
    rows = table.frame.itertuples(index=False)
    lines = (f"{guarded(' '.join(name.split()))}\t{score:.8g}\n" for name, score in rows)
    file.write_text("".join(lines), encoding="utf-8", newline="\n")


def headers(table: Table) -> list[str]:
    """The name of each column, with its unit."""
    return [_header(str(column), table.units.get(column)) for column in table.frame.columns]


def _header(column: str, unit: str | None) -> str:
    return f"{column} ({unit.replace('µ', 'u')})" if unit else column


def _as_text(value: object, names_options: bool) -> str:
    if not isinstance(value, str):
        return str(value)
    return guarded(as_flags(value) if names_options else value)
