"""CSV and its relatives."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.io.cells import MISSING_NUMBERS, SHORT_TEXT, as_names, is_text
from biotempo.io.decimals import decimal_mark
from biotempo.io.layout import HeaderScore, find_layout
from biotempo.io.table import MOST_SUBHEADERS, Columns, RowTest, SourceTable
from biotempo.io.text import head_of

if TYPE_CHECKING:
    from _csv import Reader

# The cheapest type to parse. Leaving columns out would stop pandas from noticing overlong rows.
_UNUSED = np.dtype("S1")
# Below this size, NumPy has finished before pandas has started.
_SMALL_BYTES = 2**16
_TAIL_BYTES = 2**16
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n|\A\s")
_PLAIN_NUMBERS = re.compile(r"[-+.\deE]*")


class DelimitedTable(SourceTable):
    """The table in text, or in UTF-8. Without a header, its columns are "1", "2" and so on."""

    def __init__(
        self, text: str | bytes, name: str, score_header: HeaderScore, *, matrix: bool = False
    ) -> None:
        self._content = _without_lone_returns(text.encode() if isinstance(text, str) else text)
        self._layout = layout = find_layout(
            head_of(self._content), name, score_header, matrix=matrix
        )
        widest = max(map(len, layout.first_rows), default=0)
        self.name = name
        self.has_header = layout.headers is not None
        self.headers = list(layout.headers or map(str, range(1, widest + 1)))
        # A header's trailing separators would make pandas pad every row, which 2.3 can fail at.
        while len(self.headers) > widest and not self.headers[-1]:
            self.headers.pop()
        self._width = max(widest, len(self.headers))
        if layout.title_lines:
            self.notes = (f"Skipped {counted(layout.title_lines, 'line')} above the table.",)
        self._refuse_cut_last_row()

    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""
        try:
            return self._read_quickly(numbers, names)
        except ValueError:
            # Slower, but it copes with stray spaces and can point at a cell that is wrong.
            return _as_columns(self._parse_cell_by_cell(numbers, names), numbers, names)

    def preview(self, column: int) -> list[str]:
        """The first cells of a column, as text."""
        return [row[column].strip() for row in self._layout.first_rows if column < len(row)]

    def locate(self, row: int) -> str:
        """The row's line in the file."""
        if b'"' not in self._content and not _BLANK_LINE.search(
            self._content, self._body().tell() - 1
        ):
            return self._line(row + 1)
        reader = self._reader()
        # As in pandas, blank lines are not rows, and a quoted cell may span lines.
        rows = (cells for cells in reader if len(cells) > 1 or "".join(cells).strip(" \t"))
        with suppress(csv.Error):
            next(islice(rows, row, None), None)
        return self._line(reader.line_num)

    def split_subheaders(self, is_subheader: RowTest) -> tuple[list[list[str]], Self]:
        """The first rows if they continue the header, and the table without them."""
        found: list[list[str]] = []
        rows = 0
        for index, cells in enumerate(self._layout.first_rows):
            if any(row := [cell.strip() for cell in cells]):
                if len(found) == MOST_SUBHEADERS or not is_subheader(row):
                    break
                found.append(row)
                rows = index + 1
        if not found:
            return [], self
        reader = self._reader()
        next(islice(reader, rows - 1, None), None)
        rest = copy(self)
        rest._layout = replace(
            self._layout,
            lines_before_rows=self._layout.lines_before_rows + reader.line_num,
            first_rows=self._layout.first_rows[rows:],
        )
        return found, rest

    def _body(self) -> BytesIO:
        """The rows of data, which are not copied."""
        body = BytesIO(self._content)
        for _ in range(self._layout.lines_before_rows):
            body.readline()
        return body

    def _reader(self) -> "Reader":
        lines = TextIOWrapper(self._body(), encoding="utf-8", newline="")
        return csv.reader(lines, delimiter=self._layout.separator, skipinitialspace=True)

    def _refuse_cut_last_row(self) -> None:
        """A file that stops within a row may stop within a number."""
        if self._content.endswith(b"\n"):
            return
        *earlier, last = self._content[-_TAIL_BYTES:].split(b"\n")
        separator = self._layout.separator.encode()
        # The first of the earlier lines may be only the end of one.
        counts = [line.count(separator) for line in earlier[1:] if line.strip()]
        is_short = last.count(separator) < min(len(self.headers) - 1, *counts) if counts else False
        if is_short and last.strip(separator + b" \t\x1a") and not last.endswith(b'"'):
            line = self._content.count(b"\n") + 1
            raise InputError(
                f"{self.name}, line {line}: the file ends in the middle of a row, so it was cut "
                "short. Copy or export it again, or delete that line."
            )

    def _line(self, line_of_body: int) -> str:
        return f"line {self._layout.lines_before_rows + line_of_body}"

    def _read_quickly(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Leave the numbers to a library, with the decimal mark that the first rows use."""
        decimal = self._first_decimal_mark(numbers)
        if decimal == "." and len(self._content) < _SMALL_BYTES:
            with suppress(ValueError):
                return self._read_small(numbers, names)
        short = [column for column in names if all(map(_is_short, {*self.preview(column)}))]
        cells = self._parse(numbers, names, decimal, short)
        if any(_may_be_cut(cells[column]) for column in short):
            cells = self._parse(numbers, names, decimal)
        return _as_columns(cells, numbers, names)

    def _first_decimal_mark(self, numbers: Collection[int]) -> str:
        separator = self._layout.separator
        cells = [cell for column in numbers for cell in self.preview(column)]
        if separator != ";" and _PLAIN_NUMBERS.fullmatch("".join(cells)):
            return "."
        decimal = decimal_mark(cells, separator)
        # pandas would read a column of True and False as numbers.
        if decimal is None or any(map(is_text, cells)):
            raise ValueError("The first rows leave the numbers in doubt.")
        return decimal

    def _read_small(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Read a table with no quotes, gaps or extra cells, or raise a ValueError."""
        rows = self._body().read().decode()
        if '"' in rows or not rows.strip() or self._width > len(self.headers):
            raise ValueError("The table is not a plain one.")
        types = dict.fromkeys(numbers, "f8") | dict.fromkeys(names, "O")
        fields = [(str(column), types.get(column, "U1")) for column in range(self._width)]
        cells = np.loadtxt(
            rows.split("\n"), fields, comments=None, delimiter=self._layout.separator, ndmin=1
        )
        return Columns(
            {column: cells[str(column)].copy() for column in numbers},
            {column: as_names(cells[str(column)]) for column in names},
        )

    def _parse_cell_by_cell(self, numbers: Collection[int], names: Collection[int]) -> pd.DataFrame:
        cells = self._parse(numbers=(), texts=[*numbers, *names])
        number_cells = cells[list(numbers)]
        decimal = decimal_mark(pd.unique(number_cells.to_numpy().ravel()), self._layout.separator)
        if decimal is None:
            raise self._thousands_error(number_cells)
        for column in numbers:
            cells[column] = self.parse_numbers(cells[column], column, decimal)
        return cells

    def _parse(
        self,
        numbers: Collection[int],
        texts: Collection[int],
        decimal: str = ".",
        short: Collection[int] = (),
    ) -> pd.DataFrame:
        # Not "category": some versions of pandas would turn the name 007 into 7.
        types: dict[Any, Any] = dict.fromkeys(range(self._width), _UNUSED)
        types |= dict.fromkeys(numbers, np.dtype(float)) | dict.fromkeys(texts, np.dtype(object))
        types |= dict.fromkeys(short, SHORT_TEXT)
        missing: dict[Any, list[str]] = {column: list(MISSING_NUMBERS) for column in numbers}
        try:
            cells = pd.read_csv(
                self._body(),
                sep=self._layout.separator,
                names=range(self._width),
                dtype=types,
                decimal=decimal,
                keep_default_na=False,
                na_values=missing,
                skipinitialspace=True,
                engine="c",
            )
        except pd.errors.ParserError as error:
            raise self._syntax_error(str(error)) from error
        for column in range(len(self.headers), self._width):
            if (filled := cells[column].to_numpy() != b"").any():
                raise self._overlong_error(self.locate(int(filled.argmax())))
        return cells

    def _syntax_error(self, message: str) -> InputError:
        if overlong := re.search(r"fields in line (\d+)", message):
            return self._overlong_error(self._line(int(overlong[1])))
        if unclosed := re.search(r"inside string starting at row (\d+)", message):
            place = self._line(int(unclosed[1]) + 1)
            return InputError(f"{self.name}, {place}: a quotation mark is not closed. Remove it.")
        return InputError(f"{self.name} is not a valid table ({message.strip()}). Save it as CSV.")

    def _overlong_error(self, place: str) -> InputError:
        return InputError(
            f"{self.name}, {place}: there are more cells than the "
            f"{len(self.headers)} headers. Head or delete the extra cells. If commas mark both "
            "decimals and columns, save the table with decimal points, or with semicolons."
        )

    def _thousands_error(self, cells: pd.DataFrame) -> InputError:
        marked = cells.apply(lambda column: column.str.contains(r"\d[.,]\d{3}"))
        row, position = np.argwhere(marked.to_numpy(bool))[0]
        return self.cell_error(
            row,
            cells.columns[position],
            f"the mark in {cells.iloc[row, position]!r} may separate decimals or thousands. "
            "Save the table with commas between columns, decimal points, and no thousands marks.",
        )


def _as_columns(cells: pd.DataFrame, numbers: Collection[int], names: Collection[int]) -> Columns:
    return Columns(
        {column: cells[column].to_numpy(np.float64) for column in numbers},
        {column: as_names(cells[column].to_numpy()) for column in names},
    )


def _is_short(name: str) -> bool:
    # Serial numbers gain digits further down.
    return len(name.encode()) <= SHORT_TEXT.itemsize - 2


def _may_be_cut(names: pd.Series) -> bool:
    """Whether a name fills the room that it was given, or pandas chose another type."""
    width = SHORT_TEXT.itemsize
    last_bytes = slice(width - 1, None, width)
    return names.dtype != SHORT_TEXT or bool(names.to_numpy().view(np.uint8)[last_bytes].any())


def _without_lone_returns(content: bytes) -> bytes:
    """After a line that ends in CR alone, pandas can lose the next row's empty first cell."""
    if b"\r" in content and re.search(rb"\r(?!\n)", content):
        return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content
