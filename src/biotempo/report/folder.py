"""An output folder that may hold the user's own files too.

New output is written in full to a hidden folder inside it, and then renamed into place. A file is
replaced or removed only if the manifest lists it, it has not changed since, and it is no input.
If a run is killed between two renames, the folder has no page, and the next run repairs it.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.core.manifest import MANIFEST, Entry, entry_of, read_manifest, write_manifest

PAGE = "report.html"
LOCK, UNFINISHED = ".biotempo-lock", ".biotempo-unfinished"

Writer = Callable[[Path], object]


@dataclass(frozen=True)
class OutputFolder:
    """A folder to write to, which need not exist yet, and the input files that must survive."""

    path: Path
    inputs: tuple[Path, ...] = ()

    def check(self, names: Iterable[str]) -> None:
        """Refuse the folder unless files of these names can all be written in it."""
        recorded, names = read_manifest(self.path), list(names)
        for folder in {(self.path / name).parent for name in names}:
            _require_writable(folder)
        for name in names:
            if os.path.lexists(self.path / name) and (reason := self._why_kept(name, recorded)):
                raise InputError(
                    f"{self.path / name} {reason}, so it will not be overwritten. "
                    "Move or rename it, or choose another output folder."
                )

    def owns(self, name: str) -> bool:
        """Whether this file is earlier output that may be replaced."""
        return self._why_kept(name, read_manifest(self.path)) is None

    def replace(self, files: Mapping[str, Writer], progress: Progress | None = None) -> None:
        """Write the files, in order, in place of the previous output. Two runs take turns."""
        _require_writable(self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        scratch = self.path / UNFINISHED
        with FileLock(self.path / LOCK):
            self.check(files)
            shutil.rmtree(scratch, ignore_errors=True)
            try:
                for done, (name, write) in enumerate(files.items(), start=1):
                    self._stage(name, write)
                    if progress:
                        progress(done, len(files))
                self._swap_in(list(files))
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def _stage(self, name: str, write: Writer) -> Path:
        file = self.path / UNFINISHED / "new" / name
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            write(file)
            # Only now may the disk turn out to be full.
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path / name)) from error
        return file

    def _swap_in(self, names: list[str]) -> None:
        staged, aside = self.path / UNFINISHED / "new", self.path / UNFINISHED / "old"
        self.check(names)
        new, recorded = [entry_of(staged, name) for name in names], read_manifest(self.path)
        old = {entry.name for entry in recorded if self._why_kept(entry.name, recorded) is None}
        # If the power fails between two renames, the next run still knows every file.
        both = self._stage(MANIFEST, partial(write_manifest, entries=[*recorded, *new]))
        both.replace(self.path / MANIFEST)
        self._stage(MANIFEST, partial(write_manifest, entries=new))
        # The page leaves first and comes last, so a folder that has one is whole.
        leaving = sorted(old, key=lambda name: name != PAGE)
        coming = [*sorted(names, key=lambda name: name == PAGE), MANIFEST]
        _rename_all(
            [(self.path / name, aside / name) for name in leaving]
            + [(staged / name, self.path / name) for name in coming]
        )

    def _why_kept(self, name: str, recorded: set[Entry]) -> str | None:
        file = self.path / name
        if file.is_file() and any(each.exists() and file.samefile(each) for each in self.inputs):
            return "is an input of this run"
        if file.is_symlink() or not file.is_file() or all(each.name != name for each in recorded):
            return "was not written by biotempo"
        if entry_of(self.path, name) not in recorded:
            return "has been changed since biotempo wrote it"
        return None


def _rename_all(renames: list[tuple[Path, Path]]) -> None:
    """Make the renames, and undo them if one fails or is interrupted."""
    with ExitStack() as undo:
        for source, target in renames:
            target.parent.mkdir(parents=True, exist_ok=True)
            # Registered first, so that an interrupt cannot fall between the move and its undoing.
            undo.callback(_move_back, source, target)
            source.replace(target)
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    if not source.exists() and target.exists():
        target.replace(source)


def _require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Choose another output folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write to {folder}: no permission. Choose another output folder.")
