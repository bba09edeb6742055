"""CSV and its relatives."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import copy
from io import BytesIO, TextIOWrapper
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.io.cells import MISSING_NUMBERS, SHORT_TEXT, as_names, is_text
from biotempo.io.layout import HeaderScore, find_layout
from biotempo.io.numbers import GROUPED_THOUSANDS, decimal_mark
from biotempo.io.table import MOST_SUBHEADERS, PREVIEW_ROWS, Columns, RowTest, SourceTable
from biotempo.io.text import head_of

if TYPE_CHECKING:
    from _csv import Reader

# The cheapest type to parse. Leaving columns out would stop pandas from noticing overlong rows.
_UNUSED = np.dtype("S1")
# Below this size, the csv module is done before pandas has started: a folder of small files is
# read six times as quickly.
_SMALL_BYTES = 2**16
_PREVIEW_CELLS, _GLANCE_CELLS = 100_000, 1000
_TAIL_BYTES = 2**16


class DelimitedTable(SourceTable):
    """The table in text, or in UTF-8. Without a header, its columns are "1", "2" and so on."""

    separator: str

    def __init__(
        self, text: str | bytes, name: str, score_header: HeaderScore, *, matrix: bool = False
    ) -> None:
        self.name = name
        self._content = _with_plain_ends(text.encode() if isinstance(text, str) else text)
        layout = find_layout(head_of(self._content), name, score_header, matrix=matrix)
        self.separator, self._lines_above = layout.separator, layout.lines_before_rows
        self._preview_rows = min(PREVIEW_ROWS, 5 + _PREVIEW_CELLS // len(layout.headers or [""]))
        self._split_first_rows()
        widest = max(map(len, self._first_rows), default=0)
        self.titles = layout.titles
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
        if self.separator == " ":
            self._refuse_short_rows()
        cells = self._split_small() or self._parse(numbers, names)
        texts = {column: cells[column] for column in numbers if not _is_parsed(cells[column])}
        if not (decimal := decimal_mark(list(texts.values()), self.separator)):
            cells_in_doubt = (
                (row, column, cell)
                for column, each in texts.items()
                for row, cell in enumerate(each)
                if GROUPED_THOUSANDS.fullmatch(cell)
            )
            raise self.thousands_error(*min(cells_in_doubt))
        converted = {column: self.parse_numbers(texts[column], column, decimal) for column in texts}
        return Columns(
            {column: converted.get(column, cells[column]) for column in numbers},
            {column: as_names(cells[column]) for column in names},
        )

    def preview(self, column: int, count: int = PREVIEW_ROWS) -> list[str]:
        """The first cells of a column, as text."""
        rows = islice(filter(any, self._first_rows), count)
        return [row[column].strip() for row in rows if column < len(row)]

    def locate(self, row: int) -> str:
        """The row's line in the file."""
        if b'"' not in self._content:
            return f"line {self._lines_above + row + 1}"
        return f"line {self._lines_above + self._lines_through(row)}"

    def first_blank_row(self) -> int | None:
        """The first row with no text at all that lies just above a row with some."""
        is_filled = (any(map(str.strip, cells)) for cells in self._reader())
        with suppress(csv.Error):
            return next(
                (row for row, (a, b) in enumerate(pairwise(is_filled)) if b and not a), None
            )
        return None

    def split_subheaders(self, is_subheader: RowTest) -> tuple[list[list[str]], Self]:
        """The first rows if they continue the header, and the table without them."""
        found: dict[int, list[str]] = {}
        for row, cells in enumerate(self._first_rows):
            if any(stripped := [cell.strip() for cell in cells]):
                if len(found) == MOST_SUBHEADERS or not is_subheader(stripped):
                    break
                found[row] = stripped
        if not found:
            return [], self
        rest = copy(self)
        rest._lines_above += self._lines_through(max(found))
        rest._split_first_rows()
        return list(found.values()), rest

    def _body(self) -> BytesIO:
        """The rows of data, which are not copied."""
        body = BytesIO(self._content)
        for _ in range(self._lines_above):
            body.readline()
        return body

    def _reader(self, *, strict: bool = False) -> "Reader":
        lines: Iterator[str] = TextIOWrapper(self._body(), encoding="utf-8", newline="")
        if self.separator == " ":
            lines = map(str.strip, lines)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _lines_through(self, row: int) -> int:
        """How many lines the rows up to this one take, since a quoted cell may span several."""
        reader = self._reader()
        with suppress(csv.Error):
            next(islice(reader, row, None), None)
        return reader.line_num

    def _split_first_rows(self) -> None:
        self._first_rows: list[list[str]] = []
        with suppress(csv.Error):
            self._first_rows += islice(self._reader(), self._preview_rows)

    def _split_small(self) -> dict[int, Any] | None:
        """Each column of a small table, as text. One with a fault is left to `_parse`."""
        if len(self._content) > _SMALL_BYTES:
            return None
        # One flat list, since a list kept for each row would set the garbage collector to work.
        width, cells = len(self.headers), list[str]()
        try:
            for row in self._reader(strict=True):
                cells += row
                if len(row) != width:
                    if len(row) > width:
                        return None
                    cells += [""] * (width - len(row))
        except csv.Error:
            return None
        return {column: cells[column::width] for column in range(width)}

    def _parse(self, numbers: Collection[int], names: Collection[int]) -> dict[int, Any]:
        """Each column as floats or short text where that can be trusted, and else as text."""
        # Not "category": some versions of pandas would turn the name 007 into 7.
        texts: dict[int, Any] = dict.fromkeys([*numbers, *names], np.dtype(object))
        first_numbers = [self.preview(c, 8 + _GLANCE_CELLS // len(numbers)) for c in numbers]
        decimal = decimal_mark(first_numbers, self.separator)
        short = [column for column in names if all(map(_is_short, {*self.preview(column)}))]
        # pandas would read a column of True and False as numbers.
        if decimal and not any(is_text(cell) for cells in first_numbers for cell in cells[:3]):
            floats = dict.fromkeys(numbers, np.dtype(float))
            with suppress(ValueError):
                cells = self._read_csv(texts | floats | dict.fromkeys(short, SHORT_TEXT), decimal)
                if any(_may_be_cut(cells[column]) for column in short):
                    cells = self._read_csv(texts | floats, decimal)
                return cells
        return self._read_csv(texts, ".")

    def _read_csv(self, types: dict[int, Any], decimal: str) -> dict[int, Any]:
        spellings = list(MISSING_NUMBERS)
        missing: dict[Any, Any] = {c: spellings for c, kind in types.items() if kind.kind == "f"}
        every_type: dict[Any, Any] = dict.fromkeys(range(self._width), _UNUSED) | types
        try:
            cells = pd.read_csv(
                self._body(),
                sep=r"\s+" if self.separator == " " else self.separator,
                names=range(self._width),
                dtype=every_type,
                decimal=decimal,
                keep_default_na=False,
                na_values=missing,
                skipinitialspace=True,
                skip_blank_lines=False,
                engine="c",
            )
        except pd.errors.ParserError as error:
            raise self._syntax_error(str(error)) from error
        for column in range(len(self.headers), self._width):
            if (filled := cells[column].to_numpy() != b"").any():
                raise self._overlong_error(self.locate(int(filled.argmax())))
        return {column: cells[column].to_numpy() for column in types}

    def _refuse_short_rows(self) -> None:
        """Spaces leave no trace of an empty cell, so the cells after it would move over."""
        with suppress(csv.Error):
            for row, cells in enumerate(self._reader()):
                if 0 < len(cells) < len(self.headers):
                    raise InputError(
                        f"{self.name}, {self.locate(row)}: there are fewer cells between the "
                        f"spaces than the {len(self.headers)} columns. Write NA in empty cells "
                        "and no spaces in headers, or save the table as CSV."
                    )

    def _refuse_cut_last_row(self) -> None:
        """A file that stops within a row may stop within a number."""
        if self._content.endswith(b"\n"):
            return
        *earlier, last = self._content[-_TAIL_BYTES:].split(b"\n")
        separator = self.separator.encode()
        # The first of the earlier lines may be only the end of one.
        counts = [line.count(separator) for line in earlier[1:] if line.strip()]
        is_short = last.count(separator) < min(len(self.headers) - 1, *counts) if counts else False
        if is_short and last.strip(separator + b" \t\x1a") and not last.endswith(b'"'):
            line = self._content.count(b"\n") + 1
            raise InputError(
                f"{self.name}, line {line}: the file ends in the middle of a row, so it was cut "
                "short. Copy or export it again, or delete that line."
            )

    def _syntax_error(self, message: str) -> InputError:
        if overlong := re.search(r"fields in line (\d+)", message):
            return self._overlong_error(f"line {self._lines_above + int(overlong[1])}")
        if unclosed := re.search(r"inside string starting at row (\d+)", message):
            place = f"line {self._lines_above + int(unclosed[1]) + 1}"
            return InputError(f"{self.name}, {place}: a quotation mark is not closed. Remove it.")
        return InputError(f"{self.name} is not a valid table ({message.strip()}). Save it as CSV.")

    def _overlong_error(self, place: str) -> InputError:
        return InputError(
            f"{self.name}, {place}: there are more cells than the "
            f"{len(self.headers)} headers. Head or delete the extra cells; from R's "
            "write.table, it is the first column that lacks a header. If commas mark both "
            "decimals and columns, save the table with decimal points, or with semicolons."
        )


def _is_parsed(cells: object) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind == "f"


def _is_short(name: str) -> bool:
    # Serial numbers gain digits further down.
    return len(name.encode()) <= SHORT_TEXT.itemsize - 2


def _may_be_cut(names: Any) -> bool:
    """Whether a name fills the room that it was given, or pandas chose another type."""
    width = SHORT_TEXT.itemsize
    return names.dtype != SHORT_TEXT or bool(names.view(np.uint8)[width - 1 :: width].any())


def _with_plain_ends(content: bytes) -> bytes:
    """After a line that ends in CR alone, pandas can lose the next row's empty first cell."""
    if b"\r" in content and re.search(rb"\r(?!\n)", content):
        return re.sub(rb"\r+\n", b"\n", content).replace(b"\r", b"\n")
    return content
