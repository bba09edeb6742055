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


@dataclass(frozen=True, eq=False)
class Saved:
    """Marks a result's field, in `Annotated`, as a table that a report saves.

    Attributes
    ----------
    caption
        What it holds, in a sentence.
    columns
        For each unit, the columns that are in it, parted by spaces.
    name
        That of its file, if not the field's.
    """

    caption: str
    columns: Mapping[str, str] = field(default_factory=dict)
    name: str | None = None


class Result(Summarised):
    """The base of a frozen dataclass whose fields hold what an analysis found."""

    @property
    def unit_names(self) -> Mapping[str, str]:
        """What the words in braces stand for in its units. An empty one is no unit."""
        return {}

    @property
    def tables(self) -> dict[str, Table]:
        """Each table that it has, with its caption and units, by the name of its file."""
        tables = {}
        for each in fields(self):  # type: ignore[arg-type]
            frame = getattr(self, each.name)
            if get_origin(each.type) is Annotated and frame is not None:
                saved: Saved = get_args(each.type)[1]
                name = saved.name or each.name
                tables[name] = Table(name, saved.caption, frame, self._units(saved))
        return tables

    def _units(self, saved: Saved) -> dict[str, str]:
        return {
            column: unit
            for template, columns in saved.columns.items()
            if (unit := template.format_map(self.unit_names))
            for column in columns.split()
        }
