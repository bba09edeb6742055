"""What commands print. Nothing is read as markup, since much of it is the user's own text."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from io import TextIOWrapper
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from biotempo.core.spelling import as_flags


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


def print_summary(findings: Iterable[str], notes: Iterable[str], page: Path) -> None:
    """Print what a run assumed and found, and where to read more."""
    for heading, sentences in (("Notes", notes), ("Findings", findings)):
        print_heading(heading)
        print_rows(("-", sentence) for sentence in sentences)
    print_heading(f"Report: {page}")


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
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Show a run's progress, if there is a terminal. Gives the `progress=` of an analysis."""
    # Only here, so that `--help` does not wait for numba.
    from biotempo.core.compiled import on_compiling

    console = _status_console()
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, on_compiling(_say_once_that_it_compiles):
        task = bar.add_task("Starting", total=None)

        def advance(done: int, total: int) -> None:
            stage = "Analysing" if done < total else "Writing the report"
            bar.update(task, description=stage, completed=done, total=total)

        yield advance
