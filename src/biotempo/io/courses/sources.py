"""Opening the files and frames of a time course, by the path that every reader shares."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import as_names
from biotempo.io.choices import check_roles
from biotempo.io.courses.headers import ROLES, VALUE_ROLES, count_known_headers, kind_of
from biotempo.io.courses.sheets import SampleSheet
from biotempo.io.delimited import DelimitedTable
from biotempo.io.frames import as_pandas
from biotempo.io.options import CourseFileOptions
from biotempo.io.sources import Source, as_path, list_sources
from biotempo.io.table import FrameTable, SourceTable
from biotempo.io.text import Texts, read_texts

# Room for a genome with one row a sample.
MAX_COLUMNS = 100_000


class CourseSource:
    """Files, or an object such as a data frame, opened only as far as a format asks."""

    def __init__(self, source: Any, options: CourseFileOptions) -> None:
        self.object, self._options = source, options
        self.choices, self.encoding = check_roles(options.columns, ROLES), options.encoding
        self.is_certain = options.format != "auto"
        self.files: list[Source] = []
        self.skipped: dict[str, str] = {}
        self.name = (
            "The data frame" if hasattr(source, "columns") else f"The {type(source).__name__}"
        )
        if isinstance(source, str | os.PathLike | list | tuple):
            self.files, self.skipped, folder, _ = list_sources(source, as_path(options.samples))
            if not self.files:
                raise InputError(f"{folder} holds no table. Check the folder, or name a file.")
            self.name = self.files[0].name if len(self.files) == 1 else folder.name
        if options.worksheet is not None and options.worksheet not in self.texts.sheets:
            sheets = list(self.texts.sheets)
            found = (
                f"Its visible sheets are {quoted(sheets)}" if any(sheets) else "It is no workbook"
            )
            raise InputError(
                f"{self.name} has no sheet {options.worksheet!r}. {found}; correct `worksheet=`."
            )

    @property
    def path(self) -> Path:
        """Its one file."""
        if len(self.files) != 1:
            raise InputError(f"{self.name} is not one file, which this `format=` takes.")
        return self.files[0].path

    @cached_property
    def texts(self) -> Texts:
        """The text of its one file, if it is one."""
        is_file = len(self.files) == 1
        return read_texts(self.path, self.name, self.encoding) if is_file else Texts({}, [])

    @cached_property
    def tables(self) -> dict[str, SourceTable]:
        """The table of each sheet, or the only one."""
        if not self.files:
            return {"": frame_table(self.object, self.name)}
        return _tables(self.texts.sheets, self.path.name)

    @cached_property
    def table(self) -> SourceTable:
        """The table of values."""
        wanted = self._options.worksheet
        titles = [each for each in self.tables if wanted in (None, each)]
        measured = [title for title in titles if title not in self._sample_sheets]
        if len(measured) != 1:
            raise InputError(
                f"{self.name} has several sheets: {quoted(list(self.texts.sheets))}. "
                "Name the one with the values, with `worksheet='NAME'`."
            )
        table = self.tables[measured[0]]
        if self.texts.hidden:
            table.notes += (f"Skipped hidden sheets: {quoted(self.texts.hidden)}.",)
        return table

    @cached_property
    def sheet(self) -> SampleSheet | None:
        """The sample sheet that was given, or else a workbook's own."""
        if (given := self._options.samples) is not None:
            return SampleSheet(open_table(given, "The sample sheet", self.encoding), self.choices)
        # Formats that are no tables have never opened any.
        own = self._sample_sheets if "tables" in vars(self) else []
        return SampleSheet(self.tables[own[0]], self.choices) if len(own) == 1 else None

    @cached_property
    def listed_headers(self) -> set[str]:
        """The headers of the table that the sample sheet knows as samples."""
        headers = self.table.headers
        return self.sheet.listed(headers) if self.sheet else set()

    @cached_property
    def table_choices(self) -> ColumnChoices:
        """The choices for the table of values. Those that describe samples go to any sheet."""
        has_sheet = bool(self.table and self.sheet)
        return {r: each for r, each in self.choices.items() if r in VALUE_ROLES or not has_sheet}

    @property
    def _sample_sheets(self) -> list[str]:
        tables = self.tables
        return [title for title in tables if len(tables) > 1 and _is_sample_sheet(tables[title])]


def text_table(text: str | bytes, name: str) -> SourceTable:
    """The table in delimited text."""
    return _checked(DelimitedTable(text, name, count_known_headers, matrix=True))


def open_table(source: object, what: str, encoding: str | None) -> SourceTable:
    """The one table of a file or a data frame. Messages call a frame `what`."""
    if not (path := as_path(source)):
        return frame_table(source, what)
    tables = _tables(read_texts(path, path.name, encoding).sheets, path.name)
    found = [table for table in tables.values() if len(tables) == 1 or _is_sample_sheet(table)]
    if len(found) != 1:
        raise InputError(
            f"{path.name} has several sheets: {quoted(list(tables))}. "
            "Save the one to read by itself."
        )
    return found[0]


def frame_table(source: object, name: str) -> SourceTable:
    """A data frame as a table, whose first column is the index if that holds names."""
    if (frame := as_pandas(source)) is None:
        raise InputError(
            f"This {type(source).__name__} cannot be read as a time course or its sample sheet. "
            "Give one path, one data frame or an AnnData."
        )
    if frame.empty:
        raise InputError(f"{name} is empty. Check the steps that made it.")
    frame = frame.set_axis(_joined(frame.columns), axis="columns")
    index = frame.index
    has_words = any(dtype.kind not in "iufm" for dtype in frame.dtypes)
    is_row_count = index.dtype.kind in "iu" and has_words
    if not any(index.names) and not is_row_count:
        frame.insert(0, "", _joined(index), allow_duplicates=True)
    return _checked(FrameTable(frame, name))


def _joined(labels: pd.Index) -> list[str]:
    """Labels as text; those of several levels as "wt_2h_1"."""
    levels = (pd.Series(labels.get_level_values(level)) for level in range(labels.nlevels))
    return [
        "_".join(parts)
        for parts in zip(*(as_names(each).as_array() for each in levels), strict=True)
    ]


def _tables(sheets: dict[str, bytes], name: str) -> dict[str, SourceTable]:
    """The sheets that hold tables. Others, such as a page of remarks, are passed over."""
    tables, errors = {}, []
    for title, text in sheets.items():
        try:
            table = text_table(text, f"{name}, sheet {title!r}" if len(sheets) > 1 else name)
        except InputError as error:
            errors.append(error)
            continue
        if len(sheets) == 1 or any(map(table.preview, range(1, len(table.headers)))):
            tables[title] = table
    if not tables:
        raise errors[0] if errors else InputError(f"{name} has no sheet with rows of data.")
    return tables


def _is_sample_sheet(table: SourceTable) -> bool:
    kinds = set(map(kind_of, table.headers))
    return "sample" in kinds and bool(kinds & {"time", "dose"}) and "value" not in kinds


def _checked(table: SourceTable) -> SourceTable:
    if len(table.headers) > MAX_COLUMNS:
        raise InputError(
            f"{table.name} has more than the limit of {MAX_COLUMNS:,} columns. "
            "Give it a row for each feature and a column for each sample."
        )
    return table
