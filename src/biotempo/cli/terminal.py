"""What commands print. Nothing is read as markup, since much of it is the user's own text."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Table
from rich.text import Text

from biotempo.core.spelling import as_flags

if TYPE_CHECKING:
    from biotempo.core import results
    from biotempo.report.content import Report

MOST_ROWS = 12


def tolerate_any_character() -> None:
    """Print "?" in place of whatever the output's encoding lacks, rather than fail."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def print_heading(text: str) -> None:
    """Print one bold line, unbroken, so that a path in it can be copied."""
    Console().print(Text(text, style="bold"), soft_wrap=True)


def print_rows(rows: Iterable[tuple[str, str]]) -> None:
    """Print labels, with their text wrapped beside them."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in rows:
        grid.add_row(Text(label), Text(as_flags(text)))
    Console().print(grid)


def print_summary(report: "Report", page: Path) -> None:
    """Print a run's answer, what else it found and assumed, and where to read more."""
    if answer := report.answer:
        Console().print(Text(as_flags(answer.text), style="bold"))
        print_rows(("!", caveat) for caveat in answer.caveats)
        if answer.table:
            _print_table(answer.table)
    for heading, sentences in (("Also found", report.findings), ("Notes", report.notes)):
        if sentences:
            print_heading(heading)
            print_rows(("-", sentence) for sentence in sentences)
    print_heading(f"Report: {page}")


def _print_table(table: "results.Table") -> None:
    from biotempo.report.tables import headers
    from biotempo.report.wording import cell

    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for header in headers(table):
        grid.add_column(Text(header.replace("_", " ")), overflow="fold")
    for row in table.frame.head(MOST_ROWS).to_dict("records"):
        grid.add_row(*(Text(cell(value)) for value in row.values()))
    rest = f" The rest is in tables/{table.name}.csv." * (len(table.frame) > MOST_ROWS)
    Console().print(grid, Text(as_flags(table.caption) + rest, style="dim"))


def print_error(message: str) -> None:
    """Print an error to the standard error stream."""
    text = Text.assemble(("Error: ", "bold red"), as_flags(message))
    Console(stderr=True).print(text, soft_wrap=True)


def print_notice(message: str) -> None:
    """Say why a run is waiting, on the standard error stream, whether or not it is a terminal."""
    _status_console().print(Text(message), soft_wrap=True)


@cache
def _status_console() -> Console:
    """One for notices and the progress bar, so that neither prints over the other."""
    return Console(stderr=True)


@cache
def _say_once_that_it_compiles() -> None:
    print_notice("Compiling for this computer, which can take a minute. Later runs skip this.")


@contextmanager
def progress_bar() -> Iterator[Callable[[str], Callable[[int, int], None]]]:
    """Show a run's progress, if there is a terminal. Gives the `progress=` of each named stage."""
    # Only here, so that `--help` does not wait for numba.
    from biotempo.core.compiled import on_compiling

    console = _status_console()
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("left:"),
        TimeRemainingColumn(),
    )
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, on_compiling(_say_once_that_it_compiles):
        task = bar.add_task("Starting", total=None)

        def start(stage: str) -> Callable[[int, int], None]:
            bar.reset(task, description=stage)
            return lambda done, total: bar.update(task, completed=done, total=total)

        yield start
