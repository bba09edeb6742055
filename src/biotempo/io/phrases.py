"""Pieces of the sentences in notes and errors."""

from collections.abc import Sequence

_MOST_LISTED = 12
_LONGEST_NAME = 40


def quoted(names: Sequence[str]) -> str:
    """A list of names, cut short if it is long.

    Examples
    --------
    >>> print(quoted(["t", "x"]))
    't', 'x'
    """
    listed = ", ".join(repr(name[:_LONGEST_NAME]) for name in names[:_MOST_LISTED])
    others = len(names) - _MOST_LISTED
    return f"{listed} and {others:,} more" if others > 0 else listed


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    Examples
    --------
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
