"""Pieces of the sentences in notes, errors and reports."""

from collections.abc import Sequence

_MOST_LISTED = 12
_LONGEST_NAME = 60
_MOST_CLAUSES = 10


def quoted(names: Sequence[str]) -> str:
    """A list of names, cut short if it is long. A long name keeps its end, where files differ.

    Examples
    --------
    >>> print(quoted(["t", "x"]))
    't', 'x'
    """
    half = _LONGEST_NAME // 2
    listed = ", ".join(
        repr(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}")
        for name in names[:_MOST_LISTED]
    )
    others = len(names) - _MOST_LISTED
    return f"{listed} and {others:,} more" if others > 0 else listed


def clauses(said: Sequence[str]) -> str:
    """Several statements as one, cut short if they are many.

    Examples
    --------
    >>> clauses(list("abcdefghijkl"))
    'a; b; c; d; e; f; g; h; i; j; and 2 more'
    """
    listed, others = "; ".join(said[:_MOST_CLAUSES]), len(said) - _MOST_CLAUSES
    return f"{listed}; and {others:,} more" if others > 0 else listed


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    Examples
    --------
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
