"""The user's choice of a column for each role."""

from collections.abc import Sequence

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.headers import plain_header
from biotempo.io.table import SourceTable


def check_roles(columns: ColumnChoices | None, roles: Sequence[str]) -> ColumnChoices:
    """The choices, if a reader has their roles."""
    if unknown := [str(role) for role in columns or {} if role not in roles]:
        raise InputError(
            f"`columns=` has no role {quoted(unknown)}. The roles are {', '.join(roles)}."
        )
    return columns or {}


def columns_called(table: SourceTable, name: str, role: str) -> list[int]:
    """The columns with this header, or else with its words."""
    headers = list(enumerate(table.headers))
    found = [column for column, header in headers if header == name.strip()] or [
        column for column, header in headers if plain_header(header) == plain_header(name)
    ]
    if not found:
        raise InputError(
            f"{table.name} has no column {name!r}. Its columns are {quoted(table.headers)}. "
            f"Give one of them with `columns={{'{role}': 'NAME'}}`."
        )
    return found
