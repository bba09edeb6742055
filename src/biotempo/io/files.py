"""Which files a source means, and what to call each."""

import os
from collections.abc import Iterable
from pathlib import Path

from biotempo.core.errors import InputError
from biotempo.io.naming import natural_key

PathLike = str | os.PathLike[str]


def name_files(source: PathLike | Iterable[PathLike]) -> dict[str, Path]:
    """Each file by its name, with as much of its folder as tells it apart, in natural order."""
    # Unlike pathlib, os.path raises nothing for a bad path, which is reported when it is opened.
    paths = [Path(os.path.expanduser(path)) for path in _as_list(source)]  # noqa: PTH111
    seen: set[str] = set()
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112
            raise InputError(f"{path} is a folder. Name the files in it, such as {path / '*.csv'}.")
        if (target := os.path.realpath(path)) in seen:
            raise InputError(f"{path} is given twice, which would count its tracks twice.")
        seen.add(target)
    files = dict(zip(_distinct_names(paths), paths, strict=True))
    return {name: files[name] for name in sorted(files, key=natural_key)}


def _as_list(source: PathLike | Iterable[PathLike]) -> list[PathLike]:
    paths = [source] if isinstance(source, str) or not isinstance(source, Iterable) else [*source]
    if not paths:
        raise InputError("No file was given. Check the folder and the pattern of the names.")
    if isinstance(source, dict) or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            f"This {type(source).__name__} cannot be read. Give a path, a list of paths, or one "
            "pandas data frame."
        )
    return paths


def _distinct_names(paths: list[Path]) -> list[str]:
    parts = [path.absolute().parts for path in paths]
    depth = 1
    while len({each[-depth:] for each in parts}) < len(paths):
        depth += 1
    return ["/".join(each[-depth:]) for each in parts]
