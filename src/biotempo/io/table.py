"""A table of any origin, whose columns are read as numbers or as names."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.cells import MISSING_NUMBERS, as_name, as_names, is_text
from biotempo.io.labels import Labels
from biotempo.io.numbers import NotANumberError, as_numbers

PREVIEW_ROWS = 200
# TrackMate writes three rows below its header.
MOST_SUBHEADERS = 3

RowTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Columns:
    """Columns by position. A missing number is NaN, and a missing name is empty."""

    numbers: dict[int, NDArray[np.float64]]
    names: dict[int, Labels]


class SourceTable(ABC):
    """Headers, and cells that are converted once a reader has said what each column holds.

    Columns go by position, since headers may repeat. A blank line is a row of missing cells.
    """

    name: str
    headers: list[str]
    has_header: bool = True
    notes: tuple[str, ...] = ()
    # What text has, and a data frame has not: a separator, and any cells just above the headers.
    separator: str | None = None
    titles: Sequence[str] = ()

    @abstractmethod
    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""

    @abstractmethod
    def preview(self, column: int, count: int = PREVIEW_ROWS) -> list[str]:
        """The first cells of a column, as text."""

    @abstractmethod
    def locate(self, row: int) -> str:
        """Where a user finds this row."""

    @abstractmethod
    def split_subheaders(self, is_subheader: RowTest) -> tuple[list[list[str]], Self]:
        """The first rows if they continue the header, and the table without them."""

    def names(self, column: int) -> Labels:
        """One column, as names."""
        return self.read((), [column]).names[column]

    def describe_unused(self, used: Collection[int]) -> list[str]:
        """A note on the headed columns that were not used, if there are any."""
        known = {"", *(self.headers[column] for column in used)}
        unused = [header for header in self.headers if header not in known]
        return [f"Columns not used: {quoted(unused)}."] if unused else []

    def first_blank_row(self) -> int | None:
        """The first row with no text at all that lies just above a row with some."""
        return None

    def holds_text(self, column: int) -> bool:
        """Whether a column's first cells are mostly words, rather than numbers with a slip."""
        cells = [cell for cell in self.preview(column) if cell not in MISSING_NUMBERS]
        words = sum(is_text(cell) and not cell.lower().endswith("inf") for cell in cells)
        return words > len(cells) / 2

    def cell_error(self, row: int, column: int, problem: str) -> InputError:
        """An error that points at one cell."""
        place = f"{self.name}, {self.locate(row)}, column {self.headers[column]!r}"
        return InputError(f"{place}: {problem}")

    def thousands_error(self, row: int, column: int, cell: str) -> InputError:
        """The error for a number such as 1,002 that can be read in two ways."""
        return self.cell_error(
            row,
            column,
            f"the mark in {cell!r} may separate decimals or thousands. Save the table with commas "
            "between columns, decimal points, and no thousands marks.",
        )

    def parse_numbers(self, cells: Sequence[str], column: int, decimal: str) -> NDArray[np.float64]:
        """Convert cells of text, or point at the first that is neither a number nor missing."""
        try:
            return as_numbers(cells, decimal)
        except NotANumberError as error:
            [row] = error.args
            raise self.cell_error(
                row,
                column,
                f"{cells[row].strip()[:40]!r} is not a number written like 1234{decimal}5. "
                "Correct it, empty the cell, or delete the row.",
            ) from None


class FrameTable(SourceTable):
    """A pandas data frame, which is never modified. Messages call its rows `row_noun`."""

    def __init__(
        self, frame: pd.DataFrame, name: str = "The data frame", row_noun: str = "row"
    ) -> None:
        levels = [level for level in frame.index.names if level and level not in frame.columns]
        self._row_labels = frame.index
        self._frame = frame.reset_index(levels) if levels else frame
        self._row_noun = row_noun
        self.name = name
        self.headers = [
            # A column of durations carries its own unit.
            f"{header} (s)" if dtype.kind == "m" else as_name(header)
            for header, dtype in self._frame.dtypes.items()
        ]

    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""
        return Columns(
            {column: self._numbers(column) for column in numbers},
            {column: as_names(self._frame.iloc[:, column]) for column in names},
        )

    def preview(self, column: int, count: int = PREVIEW_ROWS) -> list[str]:
        """The first cells of a column, as text."""
        return [str(cell) for cell in self._frame.iloc[:count, column]]

    def locate(self, row: int) -> str:
        """The row's label in the index."""
        return f"{self._row_noun} {self._row_labels[row]}"

    def split_subheaders(self, is_subheader: RowTest) -> tuple[list[list[str]], Self]:
        """The first rows if they continue the header, and the table without them."""
        first_rows = self._frame.iloc[:MOST_SUBHEADERS].to_numpy(object)
        rows = list(takewhile(is_subheader, ([*map(str, row)] for row in first_rows)))
        rest = copy(self)
        rest._frame, rest._row_labels = self._frame.iloc[len(rows) :], self._row_labels[len(rows) :]
        return rows, rest

    def _numbers(self, column: int) -> NDArray[np.float64]:
        cells = self._frame.iloc[:, column]
        if cells.dtype.kind == "m":
            cells = cells.dt.total_seconds()
        if cells.dtype.kind in "iuf":
            return cells.to_numpy(np.float64, na_value=np.nan)
        return self.parse_numbers(cells.astype("string").fillna("").to_list(), column, ".")
