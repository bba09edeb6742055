"""Telling a time course from tracks, without reading either in full."""

from contextlib import suppress

from biotempo.core.errors import InputError
from biotempo.io.courses.annotated import is_h5ad
from biotempo.io.courses.geo import is_series_matrix
from biotempo.io.courses.layouts import has_a_row_a_feature, holds_tracks
from biotempo.io.courses.sources import as_path, text_table
from biotempo.io.files import PathLike
from biotempo.io.text import as_texts, read_chunks
from biotempo.io.workbook import WORKBOOK_SIGNATURES

_MARKUP = (b"<", b"{", b"[", b"MTrackJ")


def looks_like_time_course(path: PathLike, *, encoding: str | None = None) -> bool:
    """Whether a file is laid out as a time course rather than as tracks.

    A table of times and then a column a series could be either, and counts as tracks. So does a
    file that cannot be read.

    Examples
    --------
    >>> looks_like_time_course("no such file.csv")
    False
    """
    if not (file := as_path(path)):
        return False
    if is_h5ad(file):
        return True
    with suppress(InputError):
        chunks = read_chunks(file, file.name)
        start = next(chunks, b"")
        if start.startswith(WORKBOOK_SIGNATURES):
            start += b"".join(chunks)
        elif next(chunks, None):
            start = _whole_lines(start)
        chunks.close()
        return any(map(_holds_course, as_texts(start, file.name, encoding).values()))
    return False


def _whole_lines(start: bytes) -> bytes:
    end = max(start.rfind(b"\n"), start.rfind(b"\r")) + 1
    # In UTF-16 the line end has a second byte.
    return start[: end + (start[end : end + 1] == b"\0")]


def _holds_course(text: bytes) -> bool:
    if is_series_matrix(text):
        return True
    with suppress(InputError):
        if not text[:100].lstrip().startswith(_MARKUP):
            table = text_table(text, "")
            return not holds_tracks(table) and has_a_row_a_feature(table)
    return False
