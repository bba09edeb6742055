"""Every table of a report as one Excel workbook, in which text is never a formula or a link."""

import math
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from biotempo.report.content import Table
from biotempo.report.tables import headers

WORKBOOK = "tables.xlsx"
# Excel's own limits. The first row holds the headers.
MOST_ROWS, MOST_COLUMNS, LONGEST_SHEET_NAME = 1_048_575, 16_384, 31
CONTENTS = "contents"
NARROWEST, WIDEST = 11, 40


def fits_a_sheet(table: Table) -> bool:
    """Whether Excel can hold all of a table. One that it cannot is left out, rather than cut."""
    rows, columns = table.frame.shape
    return rows <= MOST_ROWS and columns <= MOST_COLUMNS


def write_workbook(tables: Sequence[Table], file: Path) -> None:
    """Write a sheet of contents, and then a sheet for each table."""
    try:
        file.write_bytes(_workbook(tables, scratch=file.parent))
    except FileCreateError as error:
        # Such as a full disk, which the command reports as it does for any other file.
        raise error.args[0] from None


def _workbook(tables: Sequence[Table], scratch: Path) -> bytes:
    content = BytesIO()
    with Workbook(content, {"constant_memory": True, "tmpdir": str(scratch)}) as book:
        # With a fixed date, the same tables give the same file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        bold = book.add_format({"bold": True})
        contents = _sheet(book, CONTENTS, ["table", "sheet", "rows", "what it holds"], bold)
        contents.set_column(0, 1, LONGEST_SHEET_NAME)
        for number, table in enumerate(tables, start=1):
            name, caption = "", table.caption
            if fits_a_sheet(table):
                name = _sheet_name(table.name, number)
                sheet = _sheet(book, name, headers(table), bold)
                for row, cells in enumerate(table.frame.to_numpy(object, na_value=None), start=1):
                    _write_row(sheet, row, cells)
            else:
                caption = (
                    f"Not in this workbook, as a sheet holds only {MOST_ROWS:,} rows and "
                    f"{MOST_COLUMNS:,} columns. All of it is in tables/{table.name}.csv. {caption}"
                )
            _write_row(contents, number, [table.name, name, len(table.frame), caption])
    return content.getvalue()


def _sheet_name(name: str, number: int) -> str:
    """The number keeps apart long names that begin alike."""
    is_short = len(name) <= LONGEST_SHEET_NAME
    return name if is_short else f"{number} {name}"[:LONGEST_SHEET_NAME]


def _sheet(book: Any, name: str, titles: Sequence[str], bold: Any) -> Any:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for column, title in enumerate(titles):
        sheet.set_column(column, column, min(max(len(title) + 2, NARROWEST), WIDEST))
        _write_text(sheet, 0, column, title, bold)
    return sheet


def _write_row(sheet: Any, row: int, cells: Sequence[object]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, float | int) and math.isfinite(cell):
            sheet.write_number(row, column, cell)
        elif cell is not None and (text := str(cell)):
            _write_text(sheet, row, column, text)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter takes text in these tags for its own markup, and would write it unescaped.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
