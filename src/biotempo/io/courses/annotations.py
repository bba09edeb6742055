"""A design from a table with one row a sample: a sheet, GEO's characteristics or AnnData's obs."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.cells import MISSING_NAMES, NUMBER
from biotempo.io.courses.design import Design, NoDesignError
from biotempo.io.courses.headers import BLOCKS, candidates, chosen_columns, kind_of, split_unit
from biotempo.io.courses.names import design_from_names
from biotempo.io.courses.times import Amount, Times, find_unit, in_one_unit, parse_label
from biotempo.io.table import FrameTable, SourceTable

# Written in place of a time, it leaves a sample out. An empty cell could be an oversight.
EXCLUDE = "exclude"


class Annotations:
    """Some rows and columns of a table, which describe one sample a row.

    `cells` holds their text. Its index and columns are positions in the table.
    """

    def __init__(self, table: SourceTable, cells: pd.DataFrame, choices: ColumnChoices) -> None:
        self._table = table
        self._cells = cells
        self._choices = choices

    @property
    def has_times(self) -> bool:
        """Whether a column gives times or doses."""
        return bool(self._candidates("time", "dose"))

    def design(self, names: Sequence[list[str]] = ()) -> Design:
        """The design that the columns give. Any lists of `names` supply what they lack."""
        inferred, failure = first_design(names, self._table.name)
        column = self._time_column(has_fallback=inferred is not None)
        if column is not None:
            times = self._read_times(column)
            notes: tuple[str, ...] = (f"Took the {times.name} from {self._headers([column])}.",)
        elif inferred:
            times, notes = inferred.times, inferred.notes
        else:
            raise failure or InputError(
                f"{self._table.name} has no column of times among "
                f"{quoted(self._table.headers)}. Name it with `columns={{'time': 'NAME'}}`."
            )
        factors = self._condition_columns(times.numbers, column)
        conditions = self._joined(factors, times.numbers)
        if factors:
            notes += (
                f"Took the conditions from {self._headers(factors)}; they are analysed apart. "
                "To change that, give `columns={'condition': 'NAME'}`.",
            )
        if inferred and inferred.conditions and "condition" not in self._choices:
            conditions = _refined(conditions, inferred.conditions, times.numbers)
        replicates = self._replicates(times.numbers, conditions)
        if inferred and column is None and not replicates:
            replicates = inferred.replicates
        blocks = {
            role: self._cells[found[0]].to_list()
            for role in BLOCKS
            if (found := self._candidates(role))
        }
        return Design(times, replicates, conditions, notes, blocks)

    def _candidates(self, role: str, *kinds: str) -> list[int]:
        found = candidates(self._table, self._choices, role, *kinds)
        return [column for column in found if column in self._cells]

    def _headers(self, columns: list[int]) -> str:
        plural = "s" if len(columns) > 1 else ""
        return f"the column{plural} {quoted([self._table.headers[each] for each in columns])}"

    def _time_column(self, *, has_fallback: bool) -> int | None:
        """The column of times that varies; failing that, of doses."""
        found = self._candidates("time", "dose")
        varying = [column for column in found if self._cells[column].nunique() > 1]
        if has_fallback and "time" not in self._choices:
            # Where names hold times, a dose or an age describes the conditions or the subjects.
            headers = {column: self._table.headers[column] for column in varying}
            found = varying = [
                column
                for column, header in headers.items()
                if kind_of(header) == "time" and split_unit(header)[0] != "age"
            ]
        if "time" in self._choices or not varying:
            return next(iter(found), None)
        kinds = {column: kind_of(self._table.headers[column]) for column in varying}
        rivals = [column for column in varying if kinds[column] == kinds[varying[0]]]
        plain = [column for column in rivals if self._table.headers[column].lower() == "time"]
        # An age beside a time describes the subjects.
        rivals = [c for c in rivals if split_unit(self._table.headers[c])[0] != "age"] or rivals
        if len(self._cells[rivals].drop_duplicates()) > self._cells[rivals].nunique().min():
            raise InputError(
                f"{self._table.name}: {self._headers(rivals)} could each be the time. "
                "Choose one with `columns={'time': 'NAME'}`."
            )
        # ColumnChoices that agree: one with a unit is a time, where the other may be its rank.
        with_unit = [c for c in rivals if self._states_unit(c)]
        return (with_unit or plain or rivals)[0]

    def _states_unit(self, column: int) -> bool:
        last = parse_label(self._cells[column].iloc[-1])
        return bool(split_unit(self._table.headers[column])[1] or (last and last.unit))

    def _read_times(self, column: int) -> Times:
        labels = self._cells[column]
        header = self._table.headers[column]
        name, unit = split_unit(header)
        is_time = kind_of(header) == "time"
        from_header = Times(np.empty(0), unit or "unknown", "time" if is_time else name or "time")
        if labels.str.fullmatch(NUMBER.pattern).all() or header.endswith(" (s)"):
            with suppress(InputError):
                numbers = self._table.read([column], ()).numbers[column][labels.index]
                if np.isfinite(numbers).all():
                    return replace(from_header, numbers=numbers)
        is_kept = (labels.str.lower() != EXCLUDE).to_numpy()
        amounts = [self._amount(row, column) for row in labels.index[is_kept]]
        if any(amount.unit for amount in amounts) and unit:
            amounts = [Amount(number, stated or find_unit(unit)) for number, stated in amounts]
        if (times := in_one_unit(amounts)) is None:
            raise InputError(
                f"{self._table.name}, column {header!r}: {quoted(list(labels.unique()))} have no "
                "common unit. Write each as a plain number, all in one unit."
            )
        numbers = np.full(len(labels), np.nan)
        numbers[is_kept] = times.numbers
        unit = from_header.unit if times.unit == "unknown" else times.unit
        return Times(numbers, unit, from_header.name)

    def _amount(self, row: int, column: int) -> Amount:
        label = str(self._cells.at[row, column])
        if (amount := parse_label(label)) and np.isfinite(amount.number):
            return amount
        problem = (
            "the time is missing" if label in MISSING_NAMES else f"{label[:40]!r} is not a time"
        )
        raise self._table.cell_error(
            row,
            column,
            f"{problem}. Write a number such as 0 or 30min. To leave a sample out, give it the "
            f"time {EXCLUDE!r} in a sample sheet (`samples=`).",
        )

    def _condition_columns(self, times: NDArray[np.float64], time_column: int | None) -> list[int]:
        """ColumnChoices whose groups must not be averaged, without those that repeat another."""
        if (chosen := chosen_columns(self._table, self._choices, "condition")) is not None:
            return chosen
        familiar = [c for c in self._candidates("condition", "dose") if c != time_column]
        other_roles = ("sample", "time", "replicate", *BLOCKS, "feature", "value", "standard_error")
        taken = {column for role in other_roles for column in self._candidates(role)}
        unfamiliar = [
            column
            for column, header in enumerate(self._table.headers)
            if column in self._cells and kind_of(header) is None and column not in taken
        ]
        kept = self._cells[~np.isnan(times)]
        times = times[~np.isnan(times)]
        factors: list[int] = []
        for column in [*familiar, *unfamiliar]:
            labels = kept[column]
            known = [kept[factor] for factor in factors]
            if not divides(labels, [*known, np.zeros(len(times))]):
                continue
            spans = pd.Series(times).groupby(labels.to_numpy()).nunique()
            splits_a_time = divides(labels, [*known, times])
            if column in unfamiliar:
                is_factor = splits_a_time and covers_times(labels, times)
            elif spans.max() == 1:
                # DESeq2's habit: "wt_0h", "wt_2h", "ko_0h" as one column.
                is_factor = splits_a_time and column == familiar[-1]
            else:
                # "untreated" at time 0 and "LPS" after it are one course.
                is_factor = splits_a_time or (spans > 1).sum() > 1
            factors += [column] if is_factor else []
        return factors

    def _joined(self, factors: list[int], times: NDArray[np.float64]) -> list[str] | None:
        if not factors:
            constant = [c for c in self._candidates("condition") if self._cells[c].nunique() == 1]
            named = [c for c in constant if self._table.headers[c].lower() == "condition"]
            return self._cells[named[0]].replace("", "all").to_list() if named else None
        parts = [self._levels(column, times) for column in factors]
        return ["/".join(labels) for labels in zip(*parts, strict=True)]

    def _levels(self, column: int, times: NDArray[np.float64]) -> list[str]:
        labels = self._cells[column]
        if (is_blank := (labels == "").to_numpy() & ~np.isnan(times)).any():
            raise self._table.cell_error(
                labels.index[is_blank][0],
                column,
                "the condition is missing. Fill it in, or choose another column with "
                "`columns={'condition': 'NAME'}`.",
            )
        if pd.Series(times).groupby(labels.to_numpy()).nunique().max() > 1:
            return labels.to_list()
        with suppress(NoDesignError):
            if conditions := design_from_names(labels.to_list(), self._table.name).conditions:
                return conditions
        raise InputError(
            f"{self._table.name}: each group of {self._headers([column])} has one time only. "
            "Give a column of conditions that span the times, with `columns={'condition': 'NAME'}`."
        )

    def _replicates(
        self, times: NDArray[np.float64], conditions: list[str] | None
    ) -> list[str] | None:
        """The first column that tells replicates apart. One headed "replicate" must."""
        stated = self._candidates("replicate")
        groups = pd.DataFrame({"time": times, "condition": conditions or "all"})
        for column in [*stated, *self._candidates("subject")]:
            labels = self._cells[column].to_list()
            kept = groups.assign(replicate=labels).dropna()
            if not kept.duplicated().any() and all(kept["replicate"]):
                return labels
        if stated and all(self._cells[stated[0]]) and "condition" not in self._choices:
            return self._cells[stated[0]].to_list()
        return None


def read_cells(table: SourceTable, columns: Collection[int] | None = None) -> pd.DataFrame:
    """The text of some columns, or of all, under their positions."""
    columns = range(len(table.headers)) if columns is None else columns
    names = table.read((), columns).names
    return pd.DataFrame({column: np.asarray(names[column], object) for column in columns})


def design_from_frame(
    frame: pd.DataFrame, name: str, choices: ColumnChoices, names: Sequence[list[str]]
) -> Design:
    """The design in a source's own annotations, with its samples' names as a second witness."""
    table = FrameTable(frame.rename_axis(None), name, "sample")
    cells = read_cells(table).reindex(range(len(frame)))  # Even if there is no column.
    return Annotations(table, cells, choices).design(names)


def first_design(
    names: Sequence[list[str]], source: str
) -> tuple[Design | None, NoDesignError | None]:
    """The design in the first list of names that has one, or else why the first has none."""
    failure = None
    for each in filter(None, names):
        try:
            return design_from_names(each, source), None
        except NoDesignError as error:
            failure = failure or error
    return None, failure


def covers_times(labels: Sequence[str] | pd.Series, times: NDArray[np.float64]) -> bool:
    """Whether each group of labels has two times or more, and at least half of them."""
    spans = pd.Series(times).groupby(np.asarray(labels)).nunique()
    return bool(spans.min() >= max(2, len(set(times)) / 2))


def divides(labels: Sequence[str] | pd.Series, groups: Sequence[object]) -> bool:
    """Whether the labels differ within any of the groups."""
    table = pd.DataFrame(dict(enumerate(map(np.asarray, groups))))
    return len(table.assign(label=list(labels)).drop_duplicates()) > len(table.drop_duplicates())


def _refined(stated: list[str] | None, named: list[str], times: NDArray[np.float64]) -> list[str]:
    """Conditions, divided further where the sample names tell groups apart that columns do not."""
    if stated is None:
        return named
    if not divides(named, [stated, times]):
        return stated
    return [f"{first}/{second}" for first, second in zip(stated, named, strict=True)]
