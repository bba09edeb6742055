"""From a file to its text: decompression, limits on size, and decoding."""

import gzip
import math
import zlib
from io import BufferedIOBase
from pathlib import Path

from charset_normalizer import from_bytes

from biotempo.core.errors import InputError

# Twice a TrackMate table of five million spots.
MAX_BYTES = 4 * 2**30
# Tables shrink 3 to 20 times under gzip. Small files may do better, and cost little to unpack.
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 128 * 2**20

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CHUNK_BYTES = 2**22
_GZIP = b"\x1f\x8b"
_OTHER_SIGNATURES: dict[bytes | tuple[bytes, ...], str] = {
    b"PK\x03\x04": "an Excel workbook or another zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook or another Office file",
    b"\x89HDF": "an HDF5 file",
    (b"II*\x00", b"MM\x00*", b"\x89PNG", b"\xff\xd8\xff"): "an image",
}


def read_text(path: Path, name: str, encoding: str | None = None) -> str:
    """The text of a file, gzipped or not. Errors call the file `name`."""
    content = _read_bytes(path, name)
    for signature, kind in _OTHER_SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {kind}, which is not read. Save the table as CSV.")
    text = _decode(content, name, encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise _not_text_error(name)
    if not text or text.isspace():
        raise InputError(f"{name} is empty. Export it again.")
    return text


def _read_bytes(path: Path, name: str) -> bytes:
    try:
        size = path.stat().st_size
        if size > MAX_BYTES:
            raise _too_large_error(name, MAX_BYTES)
        with path.open("rb") as file:
            if not file.peek().startswith(_GZIP):
                return _read_up_to(MAX_BYTES, file, name)
            limit = min(MAX_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * size))
            return _read_up_to(limit, gzip.GzipFile(fileobj=file), name)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file. Copy it again.") from error
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check its name and folder.") from error
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Check its name, that you may open it, "
            "and that no other program has locked it."
        ) from error


def _read_up_to(limit: int, stream: BufferedIOBase, name: str) -> bytes:
    chunks = []
    size = 0
    while chunk := stream.read(_CHUNK_BYTES):
        size += len(chunk)
        if size > limit:
            raise _too_large_error(name, limit)
        chunks.append(chunk)
    return b"".join(chunks)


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
            f"{encoding!r} is not a text encoding. Give one such as --encoding utf-8."
        ) from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding} text ({error}). Give another --encoding, or leave it out."
        ) from error


def _not_text_error(name: str) -> InputError:
    return InputError(
        f"{name} is damaged, is not text, or has an unusual encoding. Save the table as CSV in "
        "UTF-8, or give its encoding, such as --encoding utf-16-le."
    )


def _too_large_error(name: str, limit: int) -> InputError:
    return InputError(
        f"{name} holds more than {limit / 2**20:,.0f} MiB of data, the limit for this file. "
        "Unpack it if it is gzipped, or split it into smaller files."
    )
