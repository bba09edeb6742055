"""Matching a sample sheet to a matrix: by name, never by order."""

import re
from collections.abc import Callable

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.courses.design import EXCLUDE
from biotempo.io.courses.headers import candidates, chosen_columns
from biotempo.io.courses.matrix import Annotations, Matrix, numbered_apart
from biotempo.io.courses.names import without_file_ending
from biotempo.io.table import SourceTable


def loose_name(name: str) -> str:
    """A name without what programs do to names: R's "X1.a" and "bam/1-a.bam" are both "1-a"."""
    stem = without_file_ending(re.split(r"[/\\]", name)[-1])
    return re.sub(r"[\W_]", "_", re.sub(r"^X(?=\d)", "", stem)).casefold()


class SampleSheet:
    """A table with one row a sample."""

    def __init__(self, table: SourceTable, choices: ColumnChoices) -> None:
        self._table = table
        self._choices = choices
        cells = Annotations.read(table).cells
        self._cells = cells[(cells != "").any(axis=1)].drop_duplicates()

    def listed(self, names: list[str]) -> set[str]:
        """Those of the names that the sheet knows as samples."""
        _, spell, found = self._best_match(names)
        return {name for name in names if name and spell(name) in found}

    def rows_of(self, matrix: Matrix, source: str) -> tuple[Annotations, str]:
        """The rows of the matrix's samples, in their order; and a note."""
        spellings = [matrix.samples, *([matrix.aliases] if matrix.aliases else [])]
        names = numbered_apart(max(spellings, key=lambda each: len(self.listed(each))))
        column, spell, _ = self._best_match(names)
        listed = self._cells[column]
        keys, wanted = listed.map(spell), pd.Index([spell(name) for name in names])
        if (repeated := listed[keys.duplicated()]).size:
            raise InputError(
                f"{self._table.name} lists {quoted(repeated.to_list())} more than once in the "
                f"column {self._table.headers[column]!r}. Keep one row for each sample."
            )
        if wanted.has_duplicates:
            twins = quoted(list(wanted[wanted.duplicated()]))
            raise InputError(
                f"{source} has several samples named {twins}, which a sheet cannot tell apart. "
                "Rename them."
            )
        is_dropped = self._cells.map(str.lower).eq(EXCLUDE).any(axis=1)
        absent = listed[~keys.isin(wanted) & ~is_dropped].to_list()
        rows = pd.Index(keys).get_indexer(wanted)
        unlisted = [name for name, row in zip(names, rows, strict=True) if row < 0]
        if absent or unlisted:
            problems = [f"Not in the sheet: {quoted(unlisted)}."] if unlisted else []
            problems += [f"Only in the sheet: {quoted(absent)}."] if absent else []
            raise InputError(
                f"{source} and its sample sheet do not match. {' '.join(problems)} Spell the names "
                "alike in both. To leave out a sample, or a column that is none, list it with the "
                f"time {EXCLUDE!r}."
            )
        how = "" if spell is str else ", ignoring folders, file endings, case and punctuation"
        note = f"Matched the samples to the sheet by name{how}."
        return Annotations(self._table, self._cells.iloc[rows]), note

    def _best_match(self, names: list[str]) -> tuple[int, Callable[[str], str], set[str]]:
        """The column and the spelling under which most names are found, and those names."""
        usual = candidates(self._table, self._choices, "sample")
        # Row numbers, times and replicates may all match samples that are named 1, 2, 3.
        last = candidates(self._table, self._choices, "time", "dose", "replicate")
        headers = self._table.headers
        others = sorted(set(range(len(headers))) - set(last), key=lambda c: (not headers[c], c))
        columns = chosen_columns(self._table, self._choices, "sample") or [*usual, *others, *last]
        spellings: list[Callable[[str], str]] = [str, loose_name]
        matches = [
            (column, spell, set(map(spell, names)) & set(map(spell, self._cells[column])))
            for spell in spellings
            for column in columns
        ]
        return max(matches, key=lambda match: len(match[2]))
