"""Excel and OpenDocument workbooks. A sheet becomes CSV, and is then read as any table is."""

import csv
import re
from datetime import timedelta
from functools import reduce
from io import BytesIO, StringIO
from zipfile import ZipFile, ZipInfo

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.limits import check_size, unpacked_limit

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_SIGNATURES = (_ZIP, _OLD_OFFICE)

# A sheet is held as a full rectangle, so one stray cell far out can ask for all of the memory.
MAX_CELLS = 50_000_000
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')


def sheets_as_text(content: bytes, name: str) -> tuple[dict[str, str], list[str]]:
    """Each visible sheet that is not empty, by its name; and the names of the hidden sheets.

    Line numbers are the sheet's row numbers.
    """
    try:
        if content.startswith(_ZIP):
            _check_archive(content, name)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
        texts = {
            sheet.name: _as_csv(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
            for sheet in sheets
            if sheet.name not in hidden
        }
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    # Damage raises errors of many kinds, among them Rust panics, which are not Exceptions.
    except BaseException as error:
        raise InputError(
            f"{name} is a damaged or protected Excel workbook, or another kind of archive "
            f"({error}). Save the table as CSV."
        ) from error
    texts = {sheet: text for sheet, text in texts.items() if re.search(r'[^\s,"]', text)}
    if not texts:
        remedy = f"Unhide {quoted(hidden)}" if hidden else "Export it again"
        raise InputError(f"{name} is empty. {remedy}.")
    return texts, hidden


def _check_archive(content: bytes, name: str) -> None:
    with ZipFile(BytesIO(content)) as archive:
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), name, unpacked_limit(len(content)))
        for part in parts:
            _check_extent(archive, part, name)


def _check_extent(archive: ZipFile, part: ZipInfo, name: str) -> None:
    with archive.open(part) as file:
        last = _LAST_CELL.search(file.read(2**12))
    if last:
        columns = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, last[1], 0)
        if columns * int(last[2]) > MAX_CELLS:
            raise InputError(
                f"{name} has a sheet that reaches cell {(last[1] + last[2]).decode()}, past the "
                f"limit of {MAX_CELLS:,} cells. Delete stray cells, or save the table as CSV."
            )


def _as_csv(sheet: CalamineSheet) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        # Excel holds every number as a float, but shows the track 7 as 7.
        [repr(cell).removesuffix(".0") if isinstance(cell, float) else _shown(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    )
    return text.getvalue()


def _shown(cell: object) -> object:
    if not isinstance(cell, timedelta):
        return cell
    minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
