"""Finding the table in delimited text: its separator, its header, and where its rows start."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from biotempo.core.errors import InputError
from biotempo.io.cells import NUMBER, as_name, is_text
from biotempo.io.table import PREVIEW_ROWS

# Commas come last, and so lose ties: "0,5;1,5" is two numbers whichever way it is split.
_SEPARATORS = "\t;|,"
_LINE = re.compile(r".*\n|.+")

# How many of a row's cells a reader knows as headers. One alone could be chance, or a title.
HeaderScore = Callable[[list[str]], int]
_CONVINCING_SCORE = 2
# Most tables show their layout in this many lines, and the rest is not searched.
_GLANCE_LINES = 12


@dataclass(frozen=True)
class Layout:
    """Where a table lies in its text.

    Attributes
    ----------
    separator
        The character between cells.
    headers
        The header's cells, or None if the table has no header.
    title_lines
        Lines above the table that are not blank.
    lines_before_rows
        Lines above the first row of data, the header's included.
    titles
        The cells just above the header.
    """

    separator: str
    headers: list[str] | None
    title_lines: int
    lines_before_rows: int
    titles: tuple[str, ...] = ()


class _Row:
    def __init__(self, cells: list[str], last_line: int) -> None:
        self.cells = [cell.strip() for cell in cells]
        self.last_line = last_line
        self.filled = sum(map(bool, self.cells))
        self.numbers = sum(map(bool, map(NUMBER.fullmatch, self.cells)))


def find_layout(head: str, name: str, score_header: HeaderScore, *, matrix: bool = False) -> Layout:
    """Choose the separator that best shows a known header and numbers, and then the header.

    A `matrix` has a header even if that is all numbers, and may be as R's write.table leaves it.
    """
    lines = (line[0] for line in _LINE.finditer(head))
    glance = list(islice(lines, _GLANCE_LINES)) or [""]
    return _at_a_glance(glance, score_header) or _by_search(
        [*glance, *islice(lines, PREVIEW_ROWS)], name, score_header, matrix
    )


def _at_a_glance(lines: list[str], score_header: HeaderScore) -> Layout | None:
    """The layout of a table whose first line is a known header, with rows like it below."""
    separators = [separator for separator in _SEPARATORS if separator in lines[0]]
    if len(separators) != 1 or len({line.count(separators[0]) for line in lines}) > 1:
        return None
    rows = _split([lines[0], lines[-1]], separators[0])
    is_plain = len(rows) == 2 and _header_score(rows[0], score_header) and rows[1].numbers > 1
    return Layout(separators[0], [*map(as_name, rows[0].cells)], 0, 1) if is_plain else None


def _header_score(row: _Row, score_header: HeaderScore) -> int:
    score = score_header(row.cells) if row.filled - row.numbers >= _CONVINCING_SCORE else 0
    return score if score >= _CONVINCING_SCORE else 0


def _by_search(lines: list[str], name: str, score_header: HeaderScore, matrix: bool) -> Layout:
    splits = {sep: _split(lines, sep) for sep in _SEPARATORS if sep in "".join(lines)}
    splits = {sep: rows for sep, rows in splits.items() if any(row.filled > 1 for row in rows)}
    is_known = any(_header_score(row, score_header) for rows in splits.values() for row in rows)
    if not is_known and _is_parted_by_spaces(lines, splits):
        splits = {" ": _split(lines, " ")}
    if not splits:
        raise InputError(
            f"{name} is not a table: it has no columns separated by commas, semicolons, tabs or "
            "spaces. Save it as CSV, with a header above each column."
        )

    def header_score(row: _Row) -> int:
        return _header_score(row, score_header)

    def evidence(separator: str) -> tuple[int, int]:
        rows = [row for row in splits[separator] if row.filled > 1]
        return max(map(header_score, rows), default=0), sum(row.numbers for row in rows)

    separator = max(splits, key=evidence)
    rows = splits[separator]
    top = max(rows, key=header_score)
    if not header_score(top):
        top = _first_full_row(rows)
    index = rows.index(top)
    has_header = (
        matrix
        or header_score(top) > 0
        or (top.numbers < top.filled / 2 and not _is_like_next(top, rows[index + 1 :]))
        or _heads_numbers(top, rows[index + 1 :])
    )
    # Aligned columns leave wider gaps between their headers than within them.
    aligned = (
        re.split(" {2,}", lines[top.last_line - 1].strip("# \r\n")) if separator == " " else []
    )
    if 1 < len(aligned) == max(row.filled for row in rows[-2:]) < top.filled:
        top.cells = aligned
    if matrix and _lacks_corner(top, rows[index + 1 :]):
        top.cells.insert(0, "")
    start = index + has_header
    lines_before_rows = rows[start - 1].last_line if start else 0
    return Layout(
        separator,
        [*map(as_name, top.cells)] if has_header else None,
        title_lines=sum(row.filled > 0 for row in rows[:index]),
        lines_before_rows=lines_before_rows,
        titles=tuple(map(as_name, rows[index - 1].cells)) if index else (),
    )


def _is_parted_by_spaces(lines: list[str], splits: dict[str, list[_Row]]) -> bool:
    """Spaces also lie within names, so they must show the most numbers, in rows of one width."""
    filled = [line for line in lines if line.strip()]
    body = filled[len(filled) // 2 :][:_GLANCE_LINES]
    rows = _split(body, " ")
    rivals = [sum(row.numbers for row in _split(body, sep) if row.cells[1:]) for sep in splits]
    is_ragged = len({row.filled for row in rows}) > 1
    has_tabs = any("\t" in line for line in body)
    return sum(row.numbers for row in rows) > max(rivals, default=0) and not (
        has_tabs or (splits and is_ragged)
    )


def _split(lines: list[str], separator: str) -> list[_Row]:
    if separator == " ":
        lines = [line.strip().removeprefix("#").lstrip() for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [
            _Row(_with_units(cells) if separator == " " else cells, reader.line_num)
            for cells in reader
        ]
    except csv.Error:  # A cell too long to be one: this is not the separator.
        return []


def _with_units(words: list[str]) -> list[str]:
    """Cells, in which "time" and "(s)" are one."""
    return re.sub(r"\0(?=[(\[])", " ", "\0".join(words)).split("\0")


def _is_like_next(top: _Row, below: list[_Row]) -> bool:
    """Whether the row has numbers, in the same places as the next: as "ENSG01,TP53,12" does."""
    places = [[bool(NUMBER.fullmatch(cell)) for cell in row.cells] for row in (top, *below[:1])]
    return bool(top.numbers and below) and places[0] == places[1]


def _heads_numbers(top: _Row, below: list[_Row]) -> bool:
    """Whether the row is like "time,1,2,3": its first cell is text, above nothing but numbers."""
    firsts = [row.cells[0] for row in below if row.filled > 1]
    return bool(firsts) and is_text(top.cells[0]) and not any(map(is_text, firsts))


def _lacks_corner(top: _Row, below: list[_Row]) -> bool:
    """Whether the header is one cell short of the rows, as R writes it above row names."""
    width, *widths = (
        max(place for place, cell in enumerate(row.cells) if cell)
        for row in (top, *below)
        if row.filled
    )
    return widths.count(width + 1) > len(widths) / 2


def _first_full_row(rows: list[_Row]) -> _Row:
    """The first row that is no title. A header may leave its first cell empty."""
    widths = sorted(row.filled for row in rows if row.filled > 1)
    least = max(2, widths[len(widths) // 2] - 1) if widths else 1
    return next(row for row in rows if row.filled >= least)
