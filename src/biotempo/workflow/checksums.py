"""Checksums of a run's input files, which tell whether its settings still repeat it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from biotempo.core.errors import InputError
from biotempo.core.files import sha256, with_home
from biotempo.core.phrases import clauses


def input_paths(values: Mapping[str, object]) -> list[Path]:
    """The files and folders among some settings, but for the output."""
    return [
        with_home(item)
        for key, value in values.items()
        for item in (value if isinstance(value, tuple) else [value])
        if isinstance(item, Path) and key != "output"
    ]


def checksums_of(paths: Iterable[Path]) -> dict[Path, str]:
    """The SHA-256 of each file, and of each data file within a folder, by its absolute path."""
    return {file: sha256(file) for path in paths for file in _files(path) if file.is_file()}


def require_unchanged(paths: list[Path], recorded: Mapping[Path, str], config: Path) -> None:
    """Refuse inputs that differ from what was recorded. One with no record is not checked."""
    changes: dict[Path, str] = {}
    for path in (path.resolve() for path in paths):
        before = {
            file: checksum for file, checksum in recorded.items() if file.is_relative_to(path)
        }
        now = checksums_of([path]) if before else {}
        changes |= {file: "is new" for file in now if file not in before}
        for file, checksum in before.items():
            if now.get(file) != checksum:
                changes[file] = "has changed" if file in now else "is missing"
    if changes:
        listed = clauses([f"{file} {change}" for file, change in changes.items()])
        raise InputError(
            f"The run in {config} cannot be repeated: {listed}. To analyse the inputs as they are "
            "now, name them again on the command line, or delete the file's sha256 lines."
        )


def _files(path: Path) -> Iterator[Path]:
    path = path.resolve()
    if not path.is_dir():
        yield path
        return
    # Only here, so that `--help` does not wait for pandas.
    from biotempo.io.images import IMAGE_SUFFIXES
    from biotempo.io.sources import list_sources
    from biotempo.io.tracks.formats.imagej_roi import ROI_SUFFIXES

    tables = list_sources(path, None).sources
    yield from (source.path for source in tables)
    # Images beside tables are movies: large, and not read.
    if all(source.may_be_notes for source in tables):
        images = list_sources(path, None, IMAGE_SUFFIXES | ROI_SUFFIXES).sources
        yield from (source.path for source in images)
