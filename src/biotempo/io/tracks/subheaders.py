"""Rows below a header that describe its columns further, the last of which may hold units."""

from copy import copy

from biotempo.core.phrases import counted
from biotempo.io.cells import NUMBER, is_text
from biotempo.io.table import SourceTable
from biotempo.io.tracks.headers import DIMENSIONS, usual_role


def split_units(table: SourceTable) -> tuple[SourceTable, list[str]]:
    """The table without such rows, and for each column the last of its cells in them, if any."""
    measured = [c for c, header in enumerate(table.headers) if usual_role(header) in DIMENSIONS]

    def is_subheader(cells: list[str]) -> bool:
        if any(map(NUMBER.fullmatch, cells)):
            return False
        return any(is_text(cells[column]) for column in measured if column < len(cells))

    rows, rest = table.split_subheaders(is_subheader)
    blank = [""] * len(table.headers)
    if not rows:
        return table, blank
    rest = copy(rest)
    rest.notes = (*rest.notes, f"Took {counted(len(rows), 'more row')} as part of the header.")
    return rest, rows[-1] + blank
