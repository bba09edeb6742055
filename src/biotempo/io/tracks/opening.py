"""From a file to its recordings: recognising the format, and passing over what holds no tracks."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from biotempo.core.errors import InputError
from biotempo.io.cells import NUMBER
from biotempo.io.delimited import DelimitedTable
from biotempo.io.sources import Source
from biotempo.io.text import as_texts, encoding_by_mark, head_of, read_chunks, read_texts
from biotempo.io.tracks.errors import CompanionError, NoTracksError
from biotempo.io.tracks.formats.base import Document
from biotempo.io.tracks.formats.registry import file_format, read_table
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.roles import count_known_headers

_START_BYTES = 2**12
# What a text starts with, and what that makes it.
_NOT_READ = {
    r"(?i:<!DOCTYPE|<html)": "a web page, not a table. Export the tracks as a CSV table.",
    r"!Series_": "a GEO series matrix, which holds no tracks. Check the file's name.",
    r"%+ (Configuration|Trajectory)": "a Mosaic report. Save 'All Trajectories to Table' instead.",
    r"scorer\W.*\s+(individuals|bodyparts)\W": "DeepLabCut's table, whose several header rows are "
    "not read. Save one header, such as frame,x1,y1,x2,y2, without the doubtful points.",
}


class OpenSheet(NamedTuple):
    """A file, or one sheet of a workbook, that is ready to be read.

    `is_stray` says whether an error in reading it shows only that it holds no tracks.
    """

    source: Source
    read: Callable[[Request], Recording]
    is_stray: Callable[[InputError], bool] = lambda error: isinstance(error, CompanionError)


def open_sheets(
    source: Source, wanted_format: str, encoding: str | None, skipped: dict[str, str]
) -> Iterator[OpenSheet]:
    """Each visible sheet of a workbook, or else the file. Hidden sheets join `skipped`."""
    with closing(read_chunks(source.path, source.name)) as chunks:
        head = next(chunks, b"")
        start = head[:_START_BYTES].decode(encoding_by_mark(head), "replace")
        if known := file_format(start, wanted_format):
            document = Document(source.path, source.name, encoding)
            yield OpenSheet(source, lambda request: known.read(document, request))
            return
        # Reading a large file again, in one piece, is quicker than joining its chunks.
        if source.path.is_file() and source.path.stat().st_size > len(head):
            texts = read_texts(source.path, source.name, encoding)
        else:
            texts = as_texts(b"".join([head, *chunks]), source.name, encoding)
    skipped |= {source.of_sheet(sheet).name: "hidden sheets" for sheet in texts.hidden}
    for sheet, text in texts.sheets.items():
        yield _text_sheet(text, source.of_sheet(sheet) if len(texts.sheets) > 1 else source)


def _text_sheet(text: bytes, source: Source) -> OpenSheet:
    def is_stray(error: InputError) -> bool:
        if isinstance(error, CompanionError) or (source.sheet and isinstance(error, NoTracksError)):
            return True
        return source.may_be_notes and not _has_row_of_numbers(text)

    return OpenSheet(source, lambda request: _read_text(text, source.name, request), is_stray)


def _read_text(text: bytes, name: str, request: Request) -> Recording:
    head = head_of(text)
    for opening, description in _NOT_READ.items():
        if re.match(rf"\s*({opening})", head):
            raise InputError(f"{name} is {description}")
    if re.match(r"\s*<(\?xml|!--)", head):
        raise CompanionError(name, "XML of an unknown program", "Export the tracks as a CSV table.")
    table = DelimitedTable(text, name, lambda cells: count_known_headers(cells, request.choices))
    return read_table(table, request)


def holds_numbers(source: Source, encoding: str | None) -> bool:
    """Whether a file that may be notes is a table."""
    texts = read_texts(source.path, source.name, encoding).sheets
    return any(map(_has_row_of_numbers, texts.values()))


def _has_row_of_numbers(text: bytes) -> bool:
    """Whether any line looks like data rather than prose: two numbers or more, and few words."""
    for line in head_of(text).splitlines():
        cells = re.findall(r'[^\s,;|"]+', line)
        if sum(map(bool, map(NUMBER.fullmatch, cells))) >= max(2, len(cells) / 2):
            return True
    return False
