"""An output folder that may hold the user's own files too.

New output is written in full to a hidden folder inside it, and then renamed into place. A file is
replaced or removed only if the manifest lists it, it has not changed since, and it is no input.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from biotempo.core.errors import InputError
from biotempo.core.manifest import MANIFEST, entry_of, read_manifest, write_manifest
from biotempo.report.swap import rename_detached

PAGE = "report.html"


@dataclass(frozen=True)
class OutputFolder:
    """A folder to write to, which need not exist yet, and the input files that must survive."""

    path: Path
    inputs: tuple[Path, ...] = ()

    def check(self, patterns: Iterable[str]) -> None:
        """Refuse now, before any work, unless files matching these globs could all be written."""
        for pattern in patterns:
            _require_writable((self.path / pattern).parent)
            for file in sorted(self.path.glob(pattern)):
                self._require_replaceable(file.relative_to(self.path).as_posix())

    def owns(self, name: str) -> bool:
        """Whether this file is earlier output that may be replaced."""
        return self._why_kept(name) is None

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Give an empty folder, whose files replace the previous output if the block succeeds."""
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".biotempo-unfinished-", dir=self.path) as scratch:
            staged = Path(scratch, "new")
            staged.mkdir()
            yield staged
            self._swap_in(staged, Path(scratch))

    def _swap_in(self, staged: Path, scratch: Path) -> None:
        files = sorted(file for file in staged.rglob("*") if file.is_file())
        for file in files:
            _flush(file)
        new = [entry_of(staged, file.relative_to(staged).as_posix()) for file in files]
        for entry in new:
            self._require_replaceable(entry.name)
        recorded = read_manifest(self.path)
        old = {entry.name for entry in recorded if self.owns(entry.name)}

        # If the power fails between two renames, the next run still knows every file.
        write_manifest(scratch / MANIFEST, [*recorded, *new])
        _flush(scratch / MANIFEST)
        (scratch / MANIFEST).replace(self.path / MANIFEST)
        write_manifest(staged / MANIFEST, new)
        _flush(staged / MANIFEST)
        # The page leaves first and comes last, so a folder that has one is whole.
        leaving = sorted(old, key=lambda name: name != PAGE)
        coming = sorted((entry.name for entry in new), key=lambda name: name == PAGE)
        renames = [(self.path / name, scratch / "old" / name) for name in leaving]
        renames += [(staged / name, self.path / name) for name in (*coming, MANIFEST)]
        rename_detached(renames, scratch)

    def _require_replaceable(self, name: str) -> None:
        file = self.path / name
        if _is_taken(file) and (reason := self._why_kept(name)):
            raise InputError(
                f"{file} {reason}, so it will not be overwritten. "
                "Move or rename it, or choose another output folder."
            )

    def _why_kept(self, name: str) -> str | None:
        file = self.path / name
        entries = {entry for entry in read_manifest(self.path) if entry.name == name}
        if file.is_file() and any(each.exists() and file.samefile(each) for each in self.inputs):
            return "is an input of this run"
        if not entries or file.is_symlink() or not file.is_file():
            return "was not written by biotempo"
        if entry_of(self.path, name) not in entries:
            return "has been changed since biotempo wrote it"
        return None


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _require_writable(folder: Path) -> None:
    try:
        nearest = next(path for path in (folder, *folder.parents) if _is_taken(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Choose another output folder.")
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another output folder."
        ) from error


def _flush(file: Path) -> None:
    """Wait for the disk, which may only now turn out to be full."""
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())
