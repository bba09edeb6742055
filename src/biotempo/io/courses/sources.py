"""Opening the files and frames of a time course, by the path that every reader shares."""

import os
from pathlib import Path

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.cells import as_names
from biotempo.io.courses.headers import count_known_headers, kind_of
from biotempo.io.delimited import DelimitedTable
from biotempo.io.frames import as_pandas
from biotempo.io.table import FrameTable, SourceTable
from biotempo.io.text import as_texts, read_bytes

# Room for a genome with one row a sample.
MAX_COLUMNS = 100_000


def as_path(source: object) -> Path | None:
    """The source as a path, if it is one."""
    if not isinstance(source, str | os.PathLike):
        return None
    return Path(os.path.expanduser(source))  # noqa: PTH111


def read_sheets(path: Path, encoding: str | None) -> dict[str, bytes]:
    """The text of a file, or of each sheet of a workbook."""
    return as_texts(read_bytes(path, path.name), path.name, encoding)


def text_table(text: str | bytes, name: str) -> SourceTable:
    """The table in delimited text."""
    return _checked(DelimitedTable(text, name, count_known_headers, matrix=True))


def workbook_tables(
    sheets: dict[str, bytes], name: str, worksheet: str | None
) -> tuple[SourceTable, SourceTable | None]:
    """The table of values, and the workbook's own sample sheet if it has one."""
    if worksheet is not None and worksheet not in sheets:
        found = f"Its sheets are {quoted(list(sheets))}" if all(sheets) else "It is no workbook"
        raise InputError(f"{name} has no sheet {worksheet!r}. {found}; correct `worksheet=`.")
    tables = _tables(sheets, name)
    described = [title for title in tables if len(tables) > 1 and _is_sample_sheet(tables[title])]
    measured = [title for title in tables if worksheet in (None, title) and title not in described]
    if len(measured) != 1:
        raise InputError(
            f"{name} has several sheets: {quoted(list(sheets))}. "
            "Name the one with the values, with `worksheet='NAME'`."
        )
    return tables[measured[0]], tables[described[0]] if len(described) == 1 else None


def open_table(source: object, what: str, encoding: str | None) -> SourceTable:
    """The one table of a file or a data frame. Messages call a frame `what`."""
    if not (path := as_path(source)):
        return frame_table(source, what)
    tables = _tables(read_sheets(path, encoding), path.name)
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
    return ["_".join(parts) for parts in zip(*map(as_names, levels), strict=True)]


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
