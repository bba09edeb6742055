"""Results declare their tables, so that nothing else keeps a list of them or of their units."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, get_args, get_origin

import pandas as pd

from biotempo.core.notebook import Summarised

# Units of columns. A result says what the words in braces stand for.
LENGTH, TIME, VALUE = "{length}", "{time}", "{value}"
SPEED, FREQUENCY, DIFFUSIVITY = "{length}/{per}", "1/{per}", "{length}²/{per}"


@dataclass(frozen=True, eq=False)
class Table:
    """A table with a caption, and the unit of each column that has one."""

    name: str
    caption: str
    frame: pd.DataFrame
    units: Mapping[str, str] = field(default_factory=dict)
    in_workbook: bool = True


@dataclass(frozen=True, eq=False)
class Saved:
    """Marks a result's field, in `Annotated`, as a table that a report saves.

    A field that holds another result, whose tables are saved too, is marked `PART`.

    Attributes
    ----------
    caption
        What it holds, in a sentence.
    columns
        For each unit, the columns that are in it, parted by spaces.
    name
        That of its file, if not the field's.
    in_workbook
        False for a table of every point, which is slow to write there and seldom wanted.
    """

    caption: str
    columns: Mapping[str, str] = field(default_factory=dict)
    name: str | None = None
    in_workbook: bool = True


PART = Saved("")


class Result(Summarised):
    """The base of a frozen dataclass whose fields hold what an analysis found."""

    @property
    def unit_names(self) -> Mapping[str, str]:
        """What the words in braces stand for in its units. An empty one is no unit."""
        return {}

    @property
    def tables(self) -> dict[str, Table]:
        """Each table that it or a result within it has, with caption and units, by name."""
        return self._tables(self.unit_names)

    def _tables(self, unit_names: Mapping[str, str]) -> dict[str, Table]:
        tables: dict[str, Table] = {}
        for each in fields(self):  # type: ignore[arg-type]
            value = getattr(self, each.name)
            if get_origin(each.type) is not Annotated or value is None:
                continue
            if isinstance(value, Result):
                tables |= value._tables(unit_names)
                continue
            saved: Saved = get_args(each.type)[1]
            name, frame = (
                saved.name or each.name,
                value.reset_index() if value.index.name else value,
            )
            units = units_of(saved.columns, unit_names)
            tables[name] = Table(name, saved.caption, frame, units, saved.in_workbook)
        return tables


def units_of(columns: Mapping[str, str], unit_names: Mapping[str, str]) -> dict[str, str]:
    """Each column's unit, from `Saved.columns` and `Result.unit_names`."""
    return {
        column: unit
        for template, names in columns.items()
        if (unit := template.format_map(unit_names))
        for column in names.split()
    }
