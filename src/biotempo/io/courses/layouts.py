"""Telling the layouts of a table apart: long, one row a sample, or one row a feature."""

from dataclasses import replace

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.io.cells import MISSING_NUMBERS
from biotempo.io.courses.annotations import first_design
from biotempo.io.courses.design import Matrix
from biotempo.io.courses.headers import candidates, kind_of
from biotempo.io.courses.long import find_long_columns, read_long_table
from biotempo.io.courses.sheets import Sheet
from biotempo.io.courses.times import parse_label
from biotempo.io.courses.wide import holds_text, read_features_by_samples, read_samples_by_features
from biotempo.io.headers import words_of
from biotempo.io.table import SourceTable

_TRACK_WORDS = {"track", "trackid", "trajectory", "particle", "frame", "slice"}


def read_table(table: SourceTable, choices: ColumnChoices, sheet: Sheet | None) -> Matrix:
    """Read a table in whichever layout it has."""
    if holds_tracks(table) and not choices:
        raise InputError(
            f"{table.name} holds tracks, not a time course. Use biotempo transport or "
            "biotempo microtubules, or read_tracks in Python."
        )
    # With a sheet, the choices that describe samples are about the sheet's columns.
    if sheet:
        choices = {
            r: choices[r] for r in ("feature", "symbol", "value", "standard_error") if r in choices
        }
    listed = sheet.listed(table.headers) if sheet else set()
    if len(listed) > 1:
        matrix = read_features_by_samples(table, choices, listed.__contains__)
    elif columns := find_long_columns(table, choices):
        matrix = read_long_table(table, columns, choices, has_sheet=sheet is not None)
    elif _has_a_row_a_sample(table, choices, sheet):
        matrix = read_samples_by_features(table, choices, has_sheet=sheet is not None)
    else:
        matrix = read_features_by_samples(table, choices, listed.__contains__)
    return replace(matrix, notes=(*matrix.notes, *table.notes))


def holds_tracks(table: SourceTable) -> bool:
    """Whether the headers name a position, and a track or a frame."""
    words = _header_words(table)
    return bool(words & _TRACK_WORDS and words & {"x", "position"})


def has_a_row_a_feature(table: SourceTable) -> bool:
    """Whether the table is long, or starts with the features' names and goes on in numbers."""
    kinds = list(map(kind_of, table.headers))
    if "feature" in kinds:
        return True
    if "time" in kinds or _header_words(table) & _TRACK_WORDS:
        return False
    words = [holds_text(table, column) for column in range(len(kinds))]
    return (words[0] or not table.headers[0]) and words.count(False) > max(2, words.count(True))


def _header_words(table: SourceTable) -> set[str]:
    return {word for header in table.headers for word in words_of(header)}


def _has_a_row_a_sample(table: SourceTable, choices: ColumnChoices, sheet: Sheet | None) -> bool:
    if choices.get("time") or (sheet and len(sheet.listed(table.preview(0))) > 1):
        return True
    # "Time" or "Sample" may also head the first row, in the corner above the features' names.
    for column in candidates(table, choices, "time", "dose"):
        cells = [cell for cell in table.preview(column) if cell not in MISSING_NUMBERS]
        if column > 0 or sum(parse_label(cell) is not None for cell in cells) > len(cells) / 2:
            return True
    if sheet or kind_of(table.headers[0]) != "sample":
        return False
    return first_design([table.preview(0)], table.name)[0] is not None
