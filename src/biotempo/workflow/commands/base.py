"""What commands have in common."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from biotempo.core.options import Options
from biotempo.io.options import ChannelOptions, CourseFileOptions, TrackFileOptions
from biotempo.report.options import WritingOptions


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
    writing: WritingOptions = WritingOptions()


@dataclass(frozen=True, kw_only=True)
class TrackReadingCommand(Command):
    """A command that reads tracks."""

    reading: TrackFileOptions = TrackFileOptions()
    tracing: ChannelOptions = ChannelOptions()


@dataclass(frozen=True, kw_only=True)
class TrackCommand(TrackReadingCommand):
    """A command that fits tracks.

    Parameters
    ----------
    edits
        Corrections by hand, as downloaded from an earlier report.
    """

    edits: Path | None = None


@dataclass(frozen=True, kw_only=True)
class CourseCommand(Command):
    """A command that analyses a time course.

    Parameters
    ----------
    files
        One table of features by samples, such as a count matrix; or a file for each sample.
    """

    example_file: ClassVar[str] = "counts.csv"

    reading: CourseFileOptions = CourseFileOptions()
