"""Matching a sample sheet to a matrix: by name, never by order."""

import re
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.courses.annotations import EXCLUDE, Annotations, read_cells
from biotempo.io.courses.design import Design, Matrix
from biotempo.io.courses.headers import candidates, chosen_columns, kind_of
from biotempo.io.courses.names import without_file_ending
from biotempo.io.courses.pooling import REPEAT_KINDS, hidden_groups
from biotempo.io.table import SourceTable


def loose_name(name: str) -> str:
    """A name without what programs do to names: R's "X1.a" and "bam/1-a.bam" are both "1-a"."""
    stem = without_file_ending(re.split(r"[/\\]", name)[-1])
    return re.sub(r"[\W_]", "_", re.sub(r"^X(?=\d)", "", stem)).casefold()


class Sheet:
    """A sample sheet: one row a sample."""

    def __init__(self, table: SourceTable, choices: ColumnChoices) -> None:
        self._table = table
        self._choices = choices
        cells = read_cells(table)
        self._cells = cells[(cells != "").any(axis=1)]

    def listed(self, names: list[str]) -> set[str]:
        """Those of the names that the sheet knows as samples."""
        _, spell, found = self._best_match(names)
        return {name for name in names if name and spell(name) in found}

    def design_of(self, matrix: Matrix) -> Design:
        """The design of the matrix's samples, in their order."""
        spellings = [matrix.samples, *([matrix.aliases] if matrix.aliases else [])]
        names = max(spellings, key=lambda each: len(self.listed(each)))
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
                f"{matrix.name} has several samples named {twins}, which a sheet cannot tell "
                "apart. Rename them."
            )
        is_dropped = self._cells.map(str.lower).eq(EXCLUDE).any(axis=1)
        absent = listed[~keys.isin(wanted) & ~is_dropped].to_list()
        rows = pd.Index(keys).get_indexer(wanted)
        unlisted = [name for name, row in zip(names, rows, strict=True) if row < 0]
        if absent or unlisted:
            raise self._mismatch_error(matrix.name, unlisted, absent)
        design = Annotations(self._table, self._cells.iloc[rows], self._choices).design()
        how = "" if spell is str else ", ignoring folders, file endings, case and punctuation"
        note = f"Matched the samples to the sheet by name{how}."
        if not design.conditions and "condition" not in self._choices:
            self._refuse_hidden_conditions(column, self._cells.iloc[rows], design)
        return replace(design, notes=(note, *design.notes))

    def _refuse_hidden_conditions(self, names: int, cells: pd.DataFrame, design: Design) -> None:
        """With no conditions, "wt_1" and "ko_1" would be averaged as replicates."""
        kinds = [kind_of(header) for header in self._table.headers]
        others = [column for column in range(len(kinds)) if column != names]
        stated = [cell for c in others if kinds[c] in REPEAT_KINDS for cell in cells[c]]
        repeats = {name.casefold() for name in (*stated, *(design.replicates or ()))}
        for column in [names, *(c for c in others if kinds[c] not in (*REPEAT_KINDS, "time"))]:
            if groups := hidden_groups(cells[column].to_list(), design.times.numbers, repeats):
                header = self._table.headers[column]
                where = "the sample names" if column == names else f"the column {header!r}"
                raise InputError(
                    f"{self._table.name} gives no conditions, but by {where} ({quoted(groups)}) "
                    "the samples fall into groups that each cover the times, and would be "
                    "averaged. Add a condition column, or name one with `columns=` "
                    "condition=NAME. If they are replicates, give "
                    "`columns={'condition': None}` alone."
                )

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

    def _mismatch_error(self, source: str, unlisted: list[str], absent: list[str]) -> InputError:
        problems = [f"Not in the sheet: {quoted(unlisted)}."] if unlisted else []
        problems += [f"Only in the sheet: {quoted(absent)}."] if absent else []
        return InputError(
            f"{source} and its sample sheet do not match. {' '.join(problems)} Spell the names "
            f"alike in both. To leave a sample out, list it with the time {EXCLUDE!r}."
        )
