"""The rows of a workbook's sheets, as XML.

XlsxWriter makes the workbook, but takes one cell at a time, which would be the slowest part of a
large run. Here the cells are formatted a column at a time, and put below its headers.
"""

import math
import re
from collections.abc import Iterator, Sequence
from html import escape
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

CELLS_AT_ONCE = 200_000
# A part may take 2 GB, and a cell rarely takes 200 bytes.
MOST_CELLS_IN_A_PLAIN_ZIP = 10_000_000
LONGEST_TEXT = 32_767
END_OF_ROWS = b"</sheetData>"
# What XML cannot hold is spelt _xHHHH_, and so is the first character of such a spelling.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_with_rows(workbook: bytes, frames: Sequence[pd.DataFrame], file: Path) -> None:
    """Copy a workbook whose sheets hold only headers, and add a frame to each."""
    by_part = {f"xl/worksheets/sheet{number}.xml": frame for number, frame in enumerate(frames, 1)}
    with (
        ZipFile(BytesIO(workbook)) as source,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            content, frame = source.read(name), by_part.get(name)
            is_vast = frame is not None and frame.size > MOST_CELLS_IN_A_PLAIN_ZIP
            with target.open(name, "w", force_zip64=is_vast) as part:
                part.writelines(
                    [content] if frame is None or frame.empty else _filled(content, frame)
                )


def _filled(sheet: bytes, frame: pd.DataFrame) -> Iterator[bytes]:
    head, tail = sheet.split(END_OF_ROWS)
    last_cell = xl_rowcol_to_cell(len(frame), frame.shape[1] - 1)
    yield re.sub(b'(?<=<dimension ref=")[^"]*', f"A1:{last_cell}".encode(), head)
    step = CELLS_AT_ONCE // frame.shape[1]
    for start in range(0, len(frame), step):
        yield _rows(frame.iloc[start : start + step], first=start + 2).encode()
    yield END_OF_ROWS + tail


def _rows(frame: pd.DataFrame, first: int) -> str:
    numbers = [str(number) for number in range(first, first + len(frame))]
    columns = []
    for place, (_, values) in enumerate(frame.items()):
        letters = xl_col_to_name(place)
        cells = zip(numbers, _cell_ends(values), strict=True)
        columns.append([end and f'<c r="{letters}{number}"{end}' for number, end in cells])
    rows = zip(numbers, map("".join, zip(*columns, strict=True)), strict=True)
    return "".join(f'<row r="{number}">{cells}</row>' for number, cells in rows)


def _cell_ends(values: "pd.Series") -> list[str]:
    """What follows each cell's address; nothing for an empty cell."""
    if values.dtype == object:
        # Among mixed types, `factorize` would take 1 and True for one value.
        return [_cell_end(value) for value in values.mask(values.isna(), "")]
    codes, distinct = values.factorize()
    ends = np.array([*map(_cell_end, distinct.tolist()), ""], dtype=object)
    return list(ends[codes])


def _cell_end(value: object) -> str:
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    if isinstance(value, float | int) and math.isfinite(value):
        return f"><v>{value:.16G}</v></c>"
    if not (text := str(value)[:LONGEST_TEXT]):
        return ""
    text = escape(UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
