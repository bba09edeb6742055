"""What a path means, and what identifies the content of a file."""

import glob
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path


def with_home(path: str | os.PathLike[str]) -> Path:
    """A path with the home folder for a leading ~, which not every shell replaces.

    Unlike `Path.expanduser`, it takes a name such as ~old.csv as it is.
    """
    return Path(os.path.expanduser(path))  # noqa: PTH111


def expand_wildcards(paths: Iterable[Path]) -> tuple[Path, ...]:
    """Each path with * or ?, which Command Prompt passes on as it is, as the paths that it matches.

    One that exists, or that matches nothing, stays as it is.
    """
    expanded: list[Path] = []
    for path in paths:
        pattern = str(with_home(path))
        is_pattern = ("*" in pattern or "?" in pattern) and not os.path.lexists(pattern)
        # Brackets are likelier to be part of a name, as in "cells [day 1]", than a pattern.
        found = glob.glob(pattern.replace("[", "[[]"), recursive=True) if is_pattern else []  # noqa: PTH207
        expanded += map(Path, sorted(found)) if found else [path]
    return tuple(expanded)


def sha256(file: Path) -> str:
    """A file's checksum, as `sha256sum` prints it."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
