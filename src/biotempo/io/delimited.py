"""CSV and its relatives, parsed by pandas."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.cells import MISSING_NUMBERS, NUMBER, as_names
from biotempo.io.decimals import decimal_mark
from biotempo.io.layout import HeaderScore, find_layout
from biotempo.io.phrases import counted
from biotempo.io.table import Columns, Table

# The cheapest type to parse. Leaving columns out would stop pandas from noticing overlong rows.
_UNUSED = "S1"


class DelimitedTable(Table):
    """The table in a file's text. Without a header, its columns are called "1", "2" and so on."""

    def __init__(self, text: str, name: str, score_header: HeaderScore) -> None:
        self._layout = layout = find_layout(text, name, score_header)
        self._body = _without_lone_returns(text[layout.rows_start :].encode())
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

    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""
        try:
            cells = self._parse_quickly(numbers, names)
        except ValueError:
            # Slower, but it copes with stray spaces and can point at a cell that is wrong.
            cells = self._parse_cell_by_cell(numbers, names)
        return Columns(
            {column: cells[column].to_numpy(np.float64) for column in numbers},
            {column: as_names(cells[column]) for column in names},
        )

    def preview(self, column: int) -> list[str]:
        """The first cells of a column, as text."""
        return [row[column] for row in self._layout.first_rows if column < len(row)]

    def locate(self, row: int) -> str:
        """The row's line in the file."""
        lines = TextIOWrapper(BytesIO(self._body), encoding="utf-8", newline="")
        reader = csv.reader(lines, delimiter=self._layout.separator, skipinitialspace=True)
        # As in pandas, blank lines are not rows, and a quoted cell may span lines.
        rows = (cells for cells in reader if len(cells) > 1 or "".join(cells).strip(" \t"))
        with suppress(csv.Error):
            next(islice(rows, row, None), None)
        return self._line(reader.line_num)

    def _line(self, line_of_body: int) -> str:
        return f"line {self._layout.lines_before_rows + line_of_body}"

    def _parse_quickly(self, numbers: Collection[int], names: Collection[int]) -> pd.DataFrame:
        """Leave the numbers to pandas, with the decimal mark that the first rows use."""
        first_cells = [cell for column in numbers for cell in self.preview(column)]
        decimal = decimal_mark(first_cells, self._layout.separator)
        # pandas would read a column of True and False as numbers.
        is_plain = all(NUMBER.fullmatch(cell) or cell in MISSING_NUMBERS for cell in first_cells)
        if decimal is None or not is_plain:
            raise ValueError("The first rows leave the numbers in doubt.")
        return self._parse(numbers, names, decimal)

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
        self, numbers: Collection[int], texts: Collection[int], decimal: str = "."
    ) -> pd.DataFrame:
        # Not "category": some versions of pandas would turn the name 007 into 7.
        types = dict.fromkeys(numbers, "float64") | dict.fromkeys(texts, "object")
        missing: dict[Any, list[str]] = {column: list(MISSING_NUMBERS) for column in numbers}
        try:
            cells = pd.read_csv(
                BytesIO(self._body),
                sep=self._layout.separator,
                names=range(self._width),
                dtype=dict.fromkeys(range(self._width), _UNUSED) | types,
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


def _without_lone_returns(content: bytes) -> bytes:
    """After a line that ends in CR alone, pandas can lose the next row's empty first cell."""
    if b"\r" in content and content.count(b"\r") > content.count(b"\r\n"):
        return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content
