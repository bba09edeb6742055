"""The record of which files in a folder biotempo wrote, in the format of `sha256sum`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from biotempo.core.files import sha256

MANIFEST = ".biotempo-manifest"
HEADER = "# Files written by biotempo. It replaces only these, and only while they are unchanged."
LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)


class Entry(NamedTuple):
    """A file's path within the folder, and the checksum of what was written there."""

    name: str
    checksum: str


def entry_of(folder: Path, name: str) -> Entry:
    """The entry of a file as it is now."""
    return Entry(name, sha256(folder / name))


def read_manifest(folder: Path) -> set[Entry]:
    """The recorded entries. Whatever cannot be understood gives no right to any file."""
    if not (folder / MANIFEST).is_file():
        return set()
    text = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace")
    return {Entry(name, checksum) for checksum, name in LINE.findall(text) if _is_inside(name)}


def write_manifest(file: Path, entries: Iterable[Entry]) -> None:
    """Record the entries."""
    lines = [HEADER, *(f"{checksum}  {name}" for name, checksum in sorted(entries))]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts
