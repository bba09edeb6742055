"""What identifies the content of a file."""

import hashlib
from pathlib import Path


def sha256(file: Path) -> str:
    """A file's checksum, as `sha256sum` prints it."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
