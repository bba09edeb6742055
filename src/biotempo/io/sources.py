"""Which files a source means, what to call each, and which to pass over unopened."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

from biotempo.core.errors import InputError
from biotempo.core.files import expand_wildcards, with_home
from biotempo.core.manifest import MANIFEST, read_manifest
from biotempo.io.naming import natural_key

PathLike = str | os.PathLike[str]

MAX_FILES = 200_000

# Files that hold data as often as they hold notes.
_TEXT_SUFFIXES = {"", ".txt", ".dat", ".text", ".out"}
DATA_SUFFIXES = _TEXT_SUFFIXES | {".csv", ".tsv", ".tab", ".gz", ".xml", ".json", ".mdf"}
DATA_SUFFIXES |= {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
DATA_SUFFIXES |= {".sf", ".results", ".count", ".counts", ".htseq"}
_SUFFIX = re.compile(r"\.([a-z]\w*|7z)$")
_SYSTEM_NAME = re.compile(r"[.]|~[$]|__macosx$|thumbs\.db$|desktop\.ini$|icon\r$")
_DOCUMENT_NAME = re.compile(r"(read[ _-]?me|licen[cs]e)(\b|_)")


@dataclass(frozen=True)
class Source:
    """A file to read, or one of its sheets.

    Attributes
    ----------
    path
        The file.
    parts
        Its folders and name, below the folder that holds all of the batch.
    sheet
        The sheet's name, if the file is a workbook with several.
    """

    path: Path
    parts: tuple[str, ...]
    sheet: str = ""

    @property
    def name(self) -> str:
        """What messages call it, and what its tracks' names start with."""
        return "/".join((*self.parts, self.sheet) if self.sheet else self.parts)

    @property
    def may_be_notes(self) -> bool:
        """Whether it is as likely to hold prose as tracks."""
        return bool(self.sheet) or _suffix(self.path.name) in _TEXT_SUFFIXES

    def of_sheet(self, sheet: str) -> Self:
        """One of its sheets."""
        return replace(self, sheet=sheet)


class Listing(NamedTuple):
    """The files to open, in natural order, and why each of the others was skipped."""

    sources: list[Source]
    skipped: dict[str, str]
    folder: Path
    has_folders: bool


def as_path(source: object) -> Path | None:
    """The source as a path, if it is one."""
    return with_home(source) if isinstance(source, str | os.PathLike) else None


def list_sources(
    source: PathLike | Iterable[PathLike],
    design: Path | None,
    suffixes: Collection[str] = DATA_SUFFIXES,
) -> Listing:
    """The files that were named, and those in the folders that were named.

    Of several, only those with one of the `suffixes` are kept; and never the `design` sheet.
    """
    paths = expand_wildcards(filter(None, map(as_path, _as_list(source))))
    folders = {path for path in paths if os.path.isdir(path)}  # noqa: PTH112
    if len(paths) == 1 and not folders:
        return Listing(
            [Source(paths[0], (_readable(paths[0].name),))], {}, paths[0].parent, has_folders=False
        )

    absolute = {path: Path(os.path.abspath(path)).parts for path in paths}  # noqa: PTH100
    holders = [parts if path in folders else parts[:-1] for path, parts in absolute.items()]
    shared = len([*takewhile(lambda names: len(set(names)) == 1, zip(*holders, strict=False))])
    search = _Search(design, suffixes)
    for path in paths:
        search.add(path, tuple(map(_readable, absolute[path][shared:])), is_named=True)
    sources = sorted(search.sources, key=lambda found: [*map(natural_key, found.parts)])
    return Listing(sources, search.skipped, Path(*holders[0][:shared]), has_folders=bool(folders))


class _Search:
    def __init__(self, design: Path | None, suffixes: Collection[str]) -> None:
        self._suffixes = suffixes
        self.sources: list[Source] = []
        self.skipped: dict[str, str] = {}
        self._design = _identity(design) if design else None
        self._seen: dict[object, Path] = {}

    def add(self, path: Path, parts: tuple[str, ...], *, is_named: bool = False) -> None:
        identity, is_folder = _identity(path), os.path.isdir(path)  # noqa: PTH112
        if is_named and identity is None:
            raise InputError(f"{path} does not exist. Check its name and folder.")
        if parts and (reason := self._reason_to_skip(path, identity, is_folder=is_folder)):
            self.skipped["/".join(parts)] = reason
            return
        if identity and (first := self._seen.setdefault(identity, path)) is not path:
            also = "" if first == path else f", once as {first}"
            raise InputError(f"{path} is given twice{also}, which would count it twice.")
        if len(self.sources) + len(self.skipped) >= MAX_FILES:
            raise InputError(
                f"{path.parent} takes the batch past the limit of {MAX_FILES:,} files. "
                "Name the folder that holds the data."
            )
        if is_folder:
            self._add_contents(path, parts)
        else:
            self.sources.append(Source(path, parts))

    def _add_contents(self, folder: Path, parts: tuple[str, ...]) -> None:
        written = _written_by_biotempo(folder)
        for path in _contents(folder):
            inner = (*parts, _readable(path.name))
            if path.name in written:
                self.skipped["/".join(inner)] = "earlier output"
            else:
                self.add(path, inner)

    def _reason_to_skip(self, path: Path, identity: object, *, is_folder: bool) -> str | None:
        name = path.name.casefold()
        if _SYSTEM_NAME.match(name):
            return "hidden or system files"
        if is_folder:
            return "earlier output" if os.path.exists(path / MANIFEST) else None  # noqa: PTH110
        if identity and identity == self._design:
            return "the design sheet"
        suffix = _suffix(name)
        is_text = suffix in _TEXT_SUFFIXES
        is_other = suffix not in self._suffixes or (is_text and _DOCUMENT_NAME.match(name))
        if is_other or (identity and not path.is_file()):
            return "other kinds of file"
        return "empty files" if is_text and identity and path.stat().st_size == 0 else None


def _as_list(source: PathLike | Iterable[PathLike]) -> list[PathLike]:
    paths = [source] if isinstance(source, str) or not isinstance(source, Iterable) else [*source]
    if not paths:
        raise InputError("No file was given. Check the folder and the pattern of the names.")
    if isinstance(source, dict) or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            f"This {type(source).__name__} cannot be read. Give a path, a list of paths, or one "
            "data frame."
        )
    if "" in paths:
        raise InputError("A file's name is empty. Check the folder and the pattern of the names.")
    return paths


def _contents(folder: Path) -> Iterator[Path]:
    try:
        return iter(sorted(folder.iterdir(), key=lambda path: path.name))
    except OSError as error:
        raise InputError(
            f"{folder} cannot be listed ({error.strerror}). Check that you may open it."
        ) from error


def _written_by_biotempo(folder: Path) -> set[str]:
    """The files and folders directly in `folder` that its manifest lists, if it has one."""
    try:
        return {entry.name.partition("/")[0] for entry in read_manifest(folder)}
    except OSError:
        return set()


def _identity(path: Path) -> object:
    """What is the same for every path to one file; None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Some network drives do not number their files.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _suffix(name: str) -> str:
    """The extension, which "cell 0.5uM" does not have."""
    suffix = _SUFFIX.search(name.casefold())
    return suffix[0] if suffix else ""


def _readable(name: str) -> str:
    """A name that can be written out, with its accents in the form that keyboards give."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
