"""A sheet with a row for each track: its polarity, or the place of one end of its filament."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from biotempo.core.errors import InputError
from biotempo.core.formulas import unguarded
from biotempo.core.phrases import quoted
from biotempo.io.delimited import DelimitedTable
from biotempo.io.text import read_text


def read_track_values(
    file: Path, names: Sequence[str], encoding: str | None = None
) -> dict[str, tuple[float, ...]]:
    """Each track's numbers in the named columns. A row with none of them is passed over."""
    wanted = ["track", *names]
    text = read_text(file, file.name, encoding)
    table = DelimitedTable(text, file.name, lambda cells: len({*map(str.lower, cells)} & {*wanted}))
    headers = [header.strip().lower() for header in table.headers]
    if any(headers.count(name) != 1 for name in wanted):
        raise InputError(
            f"{file.name} needs one column each of {quoted(wanted)}, and has "
            f"{quoted(table.headers)}."
        )
    track, *numbers = map(headers.index, wanted)
    cells = table.read(numbers, [track])
    rows = np.column_stack([cells.numbers[column] for column in numbers])
    values: dict[str, tuple[float, ...]] = {}
    for row in np.flatnonzero(~np.isnan(rows).all(axis=1)).tolist():
        name, own = unguarded(cells.names[track].at(row)), tuple(rows[row].tolist())
        if (unusable := ~np.isfinite(own)).any():
            raise table.cell_error(row, numbers[unusable.argmax()], "give a number.")
        if values.setdefault(name, own) != own:
            raise table.cell_error(row, track, f"{name!r} has an earlier row. Give each track one.")
    return values
