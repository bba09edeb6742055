"""A table of any origin, whose columns are read as numbers or as names."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.io.cells import MISSING_NUMBERS, as_names

PREVIEW_ROWS = 200


@dataclass(frozen=True)
class Columns:
    """Columns by position. A missing number is NaN, and a missing name is empty."""

    numbers: dict[int, NDArray[np.float64]]
    names: dict[int, pd.Categorical]


class Table(ABC):
    """Headers, and cells that are converted once a reader has said what each column holds.

    Columns go by position, since headers may repeat.
    """

    name: str
    headers: list[str]
    has_header: bool = True
    notes: tuple[str, ...] = ()

    @abstractmethod
    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""

    @abstractmethod
    def preview(self, column: int) -> list[str]:
        """The first cells of a column, as text."""

    @abstractmethod
    def locate(self, row: int) -> str:
        """Where a user finds this row."""

    def cell_error(self, row: int, column: int, problem: str) -> InputError:
        """An error that points at one cell."""
        place = f"{self.name}, {self.locate(row)}, column {self.headers[column]!r}"
        return InputError(f"{place}: {problem}")

    def parse_numbers(self, cells: pd.Series, column: int, decimal: str) -> NDArray[np.float64]:
        """Convert cells of text, or point at the first that is neither a number nor missing."""
        text = cells.astype("string").fillna("").str.strip()
        missing = text.isin(MISSING_NUMBERS).to_numpy()
        # Swapping the marks leaves a stray decimal point unreadable, as it should be.
        marks = {",": ".", ".": ","} if decimal == "," else {}
        plain = text.str.translate(str.maketrans({"−": "-", **marks}))
        numbers = pd.to_numeric(plain, errors="coerce").to_numpy(np.float64, na_value=np.nan)
        if (unreadable := np.isnan(numbers) & ~missing).any():
            row = int(unreadable.argmax())
            example = f"1234{decimal}5"
            raise self.cell_error(
                row,
                column,
                f"{text.iloc[row][:40]!r} is not a number written like {example}. "
                "Correct it, empty the cell, or delete the row.",
            )
        return numbers


class FrameTable(Table):
    """A pandas data frame, which is never modified."""

    def __init__(self, frame: pd.DataFrame) -> None:
        levels = [level for level in frame.index.names if level and level not in frame.columns]
        self._row_labels = frame.index
        self._frame = frame.reset_index(levels) if levels else frame
        self.name = "The data frame"
        self.headers = [
            # A column of durations carries its own unit.
            f"{header} (s)" if dtype.kind == "m" else str(header).strip()
            for header, dtype in self._frame.dtypes.items()
        ]

    def read(self, numbers: Collection[int], names: Collection[int]) -> Columns:
        """Convert some columns to numbers, and others to names."""
        return Columns(
            {column: self._numbers(column) for column in numbers},
            {column: as_names(self._frame.iloc[:, column]) for column in names},
        )

    def preview(self, column: int) -> list[str]:
        """The first cells of a column, as text."""
        return [str(cell) for cell in self._frame.iloc[:PREVIEW_ROWS, column]]

    def locate(self, row: int) -> str:
        """The row's label in the index."""
        return f"row {self._row_labels[row]}"

    def _numbers(self, column: int) -> NDArray[np.float64]:
        cells = self._frame.iloc[:, column]
        if cells.dtype.kind == "m":
            cells = cells.dt.total_seconds()
        if cells.dtype.kind in "iuf":
            return cells.to_numpy(np.float64, na_value=np.nan)
        return self.parse_numbers(cells, column, decimal=".")
