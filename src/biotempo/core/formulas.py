"""The apostrophe that keeps a spreadsheet from running a name, such as +taxol, as a formula."""

import re

# Apostrophes that are part of a name count too, so that `unguarded` undoes `guarded` exactly.
_LIKE_A_FORMULA = re.compile(r"'*[-=+@\t\r]")


def guarded(name: str) -> str:
    """A name as it is written to a CSV file.

    Examples
    --------
    >>> print(guarded("+taxol"), guarded("control"))
    '+taxol control
    """
    return f"'{name}" if _LIKE_A_FORMULA.match(name) else name


def unguarded(cell: str) -> str:
    """The name in a cell that may have come from one of our CSV files.

    Examples
    --------
    >>> print(*(unguarded(guarded(name)) for name in ("+taxol", "'+taxol", "'a'")))
    +taxol '+taxol 'a'
    """
    return cell.removeprefix("'") if _LIKE_A_FORMULA.match(cell) else cell
