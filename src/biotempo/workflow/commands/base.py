"""What commands have in common."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from biotempo.comparison.options import ComparisonOptions
from biotempo.core.options import Options
from biotempo.io.options import CourseFileOptions, TrackFileOptions


@dataclass(frozen=True, kw_only=True)
class Command(Options):
    """Everything that decides a run's output. `workflow.<name>.analyse` does its work.

    Parameters
    ----------
    output
        The folder to write to.
    """

    name: ClassVar[str]
    example_file: ClassVar[str]
    is_parallel: ClassVar[bool] = True

    files: tuple[Path, ...]
    output: Path


@dataclass(frozen=True, kw_only=True)
class TrackCommand(Command):
    """A command that analyses tracks, and compares their conditions.

    Parameters
    ----------
    edits
        Corrections by hand, as downloaded from an earlier report.
    """

    edits: Path | None = None
    reading: TrackFileOptions = TrackFileOptions()
    comparing: ComparisonOptions = ComparisonOptions()


@dataclass(frozen=True, kw_only=True)
class CourseCommand(Command):
    """A command that analyses a time course.

    Parameters
    ----------
    files
        One table of features by samples, such as a count matrix.
    """

    example_file: ClassVar[str] = "counts.csv"

    reading: CourseFileOptions = CourseFileOptions()
