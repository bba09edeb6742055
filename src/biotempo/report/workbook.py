"""Every table of a report as one Excel workbook, in which text is never a formula or a link."""

import math
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from biotempo.core.results import Table
from biotempo.core.spelling import as_flags
from biotempo.report.tables import headers

WORKBOOK = "tables.xlsx"
# This many take about a second, and hold a row for each gene of a genome.
MOST_CELLS, MOST_COLUMNS = 300_000, 16_384
LONGEST_SHEET_NAME = 31
CONTENTS = "contents"
NARROWEST, WIDEST = 11, 40


def fits_a_sheet(table: Table) -> bool:
    """Whether a table goes in the workbook. A larger one is left out, rather than cut."""
    return (
        table.in_workbook
        and table.frame.size <= MOST_CELLS
        and table.frame.shape[1] <= MOST_COLUMNS
    )


def write_workbook(tables: Sequence[Table], file: Path) -> None:
    """Write a sheet of contents, and then a sheet for each table."""
    sheets = {CONTENTS: _contents(tables)} | {
        _sheet_name(table.name, number): table
        for number, table in enumerate(tables, start=1)
        if fits_a_sheet(table)
    }
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # With a fixed date, the same tables give the same file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            _add_sheet(book, name, table, bold)
        book.get_worksheet_by_name(CONTENTS).set_column(0, 1, LONGEST_SHEET_NAME)
    file.write_bytes(content.getvalue())


def _contents(tables: Sequence[Table]) -> Table:
    rows = []
    for number, table in enumerate(tables, start=1):
        name, caption = _sheet_name(table.name, number), as_flags(table.caption)
        if not fits_a_sheet(table):
            name = ""
            caption = f"Not in this workbook; see tables/{table.name}.csv. {caption}"
        rows.append((table.name, name, len(table.frame), caption))
    frame = pd.DataFrame(rows, columns=["table", "sheet", "rows", "what it holds"])
    return Table(CONTENTS, "The tables of this workbook.", frame)


def _sheet_name(name: str, number: int) -> str:
    """The number keeps apart long names that begin alike."""
    is_short = len(name) <= LONGEST_SHEET_NAME
    return name if is_short else f"{number} {name}"[:LONGEST_SHEET_NAME]


def _add_sheet(book: Any, name: str, table: Table, bold: Any) -> None:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for column, title in enumerate(headers(table)):
        sheet.set_column(column, column, min(max(len(title) + 2, NARROWEST), WIDEST))
        _write_text(sheet, 0, column, title, bold)
        values = table.frame.iloc[:, column].reset_index(drop=True).dropna()
        for row, value in zip((values.index + 1).tolist(), values.tolist(), strict=True):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, (float, int)) and math.isfinite(value):
                sheet.write_number(row, column, value)
            elif text := str(value):
                _write_text(sheet, row, column, text)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter takes text in these tags for its own markup, and would write it unescaped.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
