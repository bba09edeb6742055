"""CSV and its relatives, parsed by pandas."""

import re
from collections.abc import Collection
from io import BytesIO

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.cells import MISSING_NUMBERS, as_names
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
        self._body = text.encode().split(b"\n", layout.lines_before_rows)[-1]
        if not layout.first_rows:
            self._body = b""
        widest = max(map(len, layout.first_rows), default=0)
        self.name = name
        self.has_header = layout.headers is not None
        self.headers = layout.headers or [str(column + 1) for column in range(widest)]
        # One column to spare lets any row end in a separator.
        self._width = max(widest, len(self.headers)) + 1
        if layout.title_lines:
            self.notes = (f"Skipped {counted(layout.title_lines, 'line')} above the table.",)

    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""
        first_cells = [cell for column in numbers for cell in self.preview(column)]
        decimal = decimal_mark(first_cells, self._layout.separator)
        cells = self._parse(numbers, names, decimal) if decimal else None
        if cells is None:
            return self._read_cell_by_cell(numbers, names)
        return Columns(
            {column: cells[column].to_numpy(np.float64) for column in numbers},
            {column: as_names(cells[column]) for column in names},
        )

    def preview(self, column: int) -> list[str]:
        """The first cells of a column, as text."""
        return [row[column] for row in self._layout.first_rows if column < len(row)]

    def locate(self, row: int) -> str:
        """The row's line in the file."""
        return f"line {self._layout.lines_before_rows + row + 1}"

    def _read_cell_by_cell(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """The slow way, which copes with stray spaces and can point at a cell that is wrong."""
        cells = self._parse((), [*numbers, *names], ".")
        assert cells is not None
        distinct = [cell for column in numbers for cell in cells[column].cat.categories]
        decimal = decimal_mark(distinct, self._layout.separator)
        if decimal is None:
            raise self._thousands_error(cells[list(numbers)])
        return Columns(
            {column: self.parse_numbers(cells[column], column, decimal) for column in numbers},
            {column: as_names(cells[column]) for column in names},
        )

    def _parse(
        self, numbers: Collection[int], names: Collection[int], decimal: str
    ) -> pd.DataFrame | None:
        """Every row, blank ones too, or None if pandas cannot read one of the numbers."""
        surplus = range(len(self.headers), self._width)
        types = dict.fromkeys(range(self._width), _UNUSED)
        types |= dict.fromkeys(numbers, "float64") | dict.fromkeys([*names, *surplus], "category")
        try:
            cells = pd.read_csv(
                BytesIO(self._body),
                sep=self._layout.separator,
                names=range(self._width),
                dtype=types,
                decimal=decimal,
                keep_default_na=False,
                na_values=dict.fromkeys(numbers, list(MISSING_NUMBERS)),
                skip_blank_lines=False,
                skipinitialspace=True,
                engine="c",
            )
        except pd.errors.ParserError as error:
            raise self._syntax_error(str(error)) from error
        except ValueError:
            return None
        for column in surplus:
            if (filled := as_names(cells[column]) != "").any():
                raise self._overlong_error(int(filled.argmax()))
        return cells

    def _syntax_error(self, message: str) -> InputError:
        if overlong := re.search(r"fields in line (\d+)", message):
            return self._overlong_error(int(overlong[1]) - 1)
        if unclosed := re.search(r"inside string starting at row (\d+)", message):
            place = self.locate(int(unclosed[1]))
            return InputError(f"{self.name}, {place}: a quotation mark is not closed. Remove it.")
        return InputError(f"{self.name} is not a valid table ({message.strip()}). Save it as CSV.")

    def _overlong_error(self, row: int) -> InputError:
        return InputError(
            f"{self.name}, {self.locate(row)}: there are more cells than the "
            f"{len(self.headers)} headers. Give every column a header. If commas mark both "
            "decimals and columns, save the table with decimal points, or with semicolons."
        )

    def _thousands_error(self, cells: pd.DataFrame) -> InputError:
        marked = cells.apply(lambda column: column.astype(str).str.contains(r"\d[.,]\d{3}"))
        row, position = np.argwhere(marked.to_numpy(bool))[0]
        return self.cell_error(
            row,
            cells.columns[position],
            f"the mark in {cells.iloc[row, position]!r} may separate decimals or thousands. "
            "Save the table with commas between columns, decimal points, and no thousands marks.",
        )
