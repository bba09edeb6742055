"""From a file to its text: decompression, limits on size, and decoding."""

import codecs
import gzip
import math
import zlib
from collections.abc import Generator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.limits import check_size, unpacked_limit
from biotempo.io.workbook import WORKBOOK_SIGNATURES, sheets_as_text

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CHUNK_BYTES = 2**22
_HEAD_BYTES = 2**20
_GZIP = b"\x1f\x8b"
_OTHER_SIGNATURES: dict[bytes | tuple[bytes, ...], str] = {
    b"\x89HDF": "an HDF5 file",
    (b"II*\x00", b"MM\x00*", b"\x89PNG", b"\xff\xd8\xff"): "an image",
}


class Texts(NamedTuple):
    """Each visible sheet of a workbook as CSV, by its name. A text file is one, with no name.

    The text is in UTF-8, so that most files, however large, are passed on without a copy.
    """

    sheets: dict[str, bytes]
    hidden: list[str]


def read_text(path: Path, name: str, encoding: str | None = None) -> str:
    """The text of a file, gzipped or not, or of a workbook's one sheet. Errors call it `name`."""
    sheets = read_texts(path, name, encoding).sheets
    if len(sheets) > 1:
        raise InputError(
            f"{name} has several sheets: {quoted(list(sheets))}. Save the one to read by itself."
        )
    return next(iter(sheets.values())).decode()


def read_texts(path: Path, name: str, encoding: str | None = None) -> Texts:
    """The text of a file, gzipped or not, or of each sheet of a workbook."""
    return as_texts(b"".join(read_chunks(path, name, at_once=True)), name, encoding)


def read_chunks(path: Path, name: str, *, at_once: bool = False) -> Generator[bytes, None, None]:
    """The bytes of a file, unpacked if it is gzipped, a few megabytes at a time or `at_once`."""
    try:
        size = path.stat().st_size
        check_size(size, name)
        with path.open("rb") as file:
            is_packed = file.peek().startswith(_GZIP)
            stream: BufferedIOBase = gzip.GzipFile(fileobj=file) if is_packed else file
            total, chunk_size = 0, max(size * at_once, _CHUNK_BYTES)
            while chunk := stream.read(chunk_size):
                total += len(chunk)
                check_size(total, name, unpacked_limit(size))
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file. Copy it again.") from error
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check its name and folder.") from error
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Check its name, that you may open it, "
            "and that no other program has locked it."
        ) from error


def as_texts(content: bytes, name: str, encoding: str | None = None) -> Texts:
    """The text in a file's bytes."""
    if content.startswith(WORKBOOK_SIGNATURES):
        sheets, hidden = sheets_as_text(content, name)
        return Texts({sheet: text.encode() for sheet, text in sheets.items()}, hidden)
    for signature, kind in _OTHER_SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {kind}, which is not read. Save the table as CSV.")
    if encoding or not _is_utf_8(content):
        content = _decode(content, name, encoding).encode(errors="replace")
    text = content.removeprefix(codecs.BOM_UTF8)
    if b"\0" in text:
        raise _not_text_error(name)
    if not text or text.isspace():
        raise InputError(f"{name} is empty. Export it again.")
    return Texts({"": text}, [])


def encoding_by_mark(head: bytes) -> str:
    """UTF-16 for bytes that start with its mark, and otherwise UTF-8."""
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def head_of(text: bytes) -> str:
    """As much of a text's start as is searched for its format and header."""
    return text[:_HEAD_BYTES].decode(errors="ignore")


def _is_utf_8(content: bytes) -> bool:
    """The detector would agree, but takes longer than all the rest of reading."""
    try:
        return content.isascii() or bool(content.decode())
    except UnicodeError:
        return False


def _decode(content: bytes, name: str, encoding: str | None) -> str:
    if encoding is None:
        # Numbers and symbols give the detector's sense of language nothing to go on: it would
        # take "µm" for "Âµm". So no match is rejected as noise, and matches go by our order.
        matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
        if not matches:
            raise _not_text_error(name)
        return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))
    try:
        return content.decode(encoding)
    except LookupError as error:
        raise InputError(
            f"{encoding!r} is not a text encoding. Give one such as `encoding='utf-8'`."
        ) from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding} text ({error}). Give another `encoding=`, or leave it out."
        ) from error


def _not_text_error(name: str) -> InputError:
    return InputError(
        f"{name} is damaged, is not text, or has an unusual encoding. Save the table as CSV in "
        "UTF-8, or give its encoding, such as `encoding='utf-16-le'`."
    )
