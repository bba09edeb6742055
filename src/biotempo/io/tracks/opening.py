"""From a file to its recordings: recognising the format, and passing over what holds no tracks."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from typing import NamedTuple

from biotempo.core.errors import InputError
from biotempo.io.cells import NUMBER
from biotempo.io.delimited import DelimitedTable
from biotempo.io.text import as_texts, head_of, read_bytes, read_chunks
from biotempo.io.tracks.errors import CompanionError, NoTracksError
from biotempo.io.tracks.formats import kymobutler, mtrackj
from biotempo.io.tracks.formats.table_formats import TableFormat, read_as, read_table
from biotempo.io.tracks.formats.trackmate_xml import read_xml
from biotempo.io.tracks.formats.xml_stream import is_xml
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.roles import count_known_headers
from biotempo.io.tracks.sources import Source

_DOCUMENTS = (
    (mtrackj.START, mtrackj.as_table, TableFormat("an MTrackJ data file", ())),
    (kymobutler.START, kymobutler.as_table, TableFormat("KymoButler's JSON", ())),
)
# What a text starts with, and what that makes it.
_NOT_READ = {
    r"(?i:<!DOCTYPE|<html)": "a web page, not a table. Export the tracks as a CSV table.",
    r"!Series_": "a GEO series matrix, which holds no tracks. Check the file's name.",
    r"%+ (Configuration|Trajectory)": "a Mosaic report. Save 'All Trajectories to Table' instead.",
}


class Sheet(NamedTuple):
    """A file, or one sheet of a workbook, that is ready to be read.

    `is_stray` says whether an error in reading it shows only that it holds no tracks.
    """

    source: Source
    read: Callable[[Request], Recording]
    is_stray: Callable[[InputError], bool]


def open_sheets(source: Source, encoding: str | None) -> Iterator[Sheet]:
    """Each sheet of a workbook, or else the file. Read each before asking for the next."""
    with closing(read_chunks(source.path, source.name)) as chunks:
        head = next(chunks, b"")
        if is_xml(head):
            yield Sheet(
                source,
                lambda request: read_xml(chain([head], chunks), source.name, request),
                lambda error: isinstance(error, CompanionError),
            )
            return
        # Reading a large file again, in one piece, is quicker than joining its chunks.
        is_large = source.path.is_file() and source.path.stat().st_size > len(head)
        content = read_bytes(source.path, source.name) if is_large else b"".join([head, *chunks])
    texts = as_texts(content, source.name, encoding)
    for sheet, text in texts.items():
        yield _text_sheet(text, source.of_sheet(sheet) if len(texts) > 1 else source)


def _text_sheet(text: bytes, source: Source) -> Sheet:
    def is_stray(error: InputError) -> bool:
        if isinstance(error, CompanionError) or (source.sheet and isinstance(error, NoTracksError)):
            return True
        return source.may_be_notes and not _has_row_of_numbers(text)

    return Sheet(source, lambda request: _read_text(text, source.name, request), is_stray)


def _read_text(text: bytes, name: str, request: Request) -> Recording:
    head = head_of(text)
    for start, as_table, known in _DOCUMENTS:
        if start.match(head):
            return read_as(known, as_table(text.decode(), name), request)
    for opening, description in _NOT_READ.items():
        if re.match(rf"\s*({opening})", head):
            raise InputError(f"{name} is {description}")
    table = DelimitedTable(text, name, lambda cells: count_known_headers(cells, request.choices))
    return read_table(table, request)


def _has_row_of_numbers(text: bytes) -> bool:
    """Whether any line looks like data rather than prose: two numbers or more, and few words."""
    for line in head_of(text).splitlines():
        cells = re.findall(r'[^\s,;|"]+', line)
        if sum(map(bool, map(NUMBER.fullmatch, cells))) >= max(2, len(cells) / 2):
            return True
    return False
