"""Every format of time courses. The first that fits a source is its format."""

from collections.abc import Sequence
from contextlib import suppress

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.courses.formats import anndata, geo, long, matrix, maxquant, sample_files, wide
from biotempo.io.courses.headers import VALUE_ROLES, kind_of
from biotempo.io.courses.matrix import Matrix
from biotempo.io.courses.sources import CourseSource
from biotempo.io.headers import words_of
from biotempo.io.options import CourseFileOptions
from biotempo.io.sources import PathLike
from biotempo.io.table import SourceTable
from biotempo.io.text import read_chunks

_PROGRAMS = (sample_files.FORMAT, anndata.FORMAT, geo.FORMAT, maxquant.FORMAT)
FORMATS = {each.name: each for each in (*_PROGRAMS, long.FORMAT, wide.FORMAT, matrix.FORMAT)}
_TRACK_WORDS = {"track", "trackid", "trajectory", "particle", "frame", "slice"}


def read_matrix(source: CourseSource, wanted: str) -> Matrix:
    """Read a source in the format that is wanted, or else in the one that it has."""
    if wanted not in ("auto", *FORMATS):
        names = ", ".join(FORMATS)
        raise InputError(f"`format=` must be one of auto, {names} for a course, not {wanted!r}.")
    known = FORMATS.get(wanted) or next(each for each in FORMATS.values() if each.fits(source))
    is_guessed = wanted == "auto" and known not in _PROGRAMS and not source.choices
    if is_guessed and _holds_tracks(source.table):
        raise InputError(
            f"{source.name} holds tracks, not a time course. Use biotempo transport or "
            "biotempo microtubules, or read_tracks in Python."
        )
    # A program names its samples itself, so only a sheet can have a column for them.
    roles = [*VALUE_ROLES, *["sample"] * (known in _PROGRAMS and not source.sheet)]
    if idle := [role for role in roles if source.choices.get(role) and role not in known.roles]:
        raise InputError(
            f"{source.name} is read in the format {known.name!r}, which has no column for "
            f"{quoted(idle)}. Leave that out of `columns=`, or give another `format=`."
        )
    return known.read(source)


def looks_like_time_course(
    path: PathLike | Sequence[PathLike], *, encoding: str | None = None
) -> bool:
    """Whether a file, or a batch of them, is laid out as a time course rather than as tracks.

    A table of times and then a column a series could be either, and counts as tracks. So does a
    file that cannot be read.
    """
    with suppress(InputError):
        source = CourseSource(path, CourseFileOptions(encoding=encoding))
        if len(source.files) > 1:
            return sample_files.holds_samples(source)
        start = next(read_chunks(source.path, source.name), b"")[:100].lstrip()
        if start.startswith((b"<", b"{", b"[", b"MTrackJ")):
            return False
        return (
            anndata.FORMAT.fits(source)
            or geo.FORMAT.fits(source)
            or any(
                not _holds_tracks(table) and _has_a_row_a_feature(table)
                for table in source.tables.values()
            )
        )
    return False


def _holds_tracks(table: SourceTable) -> bool:
    words = _header_words(table)
    return bool(words & _TRACK_WORDS and words & {"x", "position"})


def _has_a_row_a_feature(table: SourceTable) -> bool:
    """Whether the table is long, or starts with the features' names and goes on in numbers."""
    kinds = list(map(kind_of, table.headers))
    if "feature" in kinds:
        return True
    if "time" in kinds or _header_words(table) & _TRACK_WORDS:
        return False
    words = [table.holds_text(column) for column in range(len(kinds))]
    return (words[0] or not table.headers[0]) and words.count(False) > max(2, words.count(True))


def _header_words(table: SourceTable) -> set[str]:
    return {word for header in table.headers for word in words_of(header)}
