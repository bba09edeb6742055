"""What the commands that analyse a time course have in common: its settings, and its reading."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from biotempo.core.errors import InputError
from biotempo.workflow.settings import CommandSettings

if TYPE_CHECKING:
    from biotempo.data.course import TimeCourse


@dataclass(frozen=True, kw_only=True)
class CourseSettings(CommandSettings):
    """One file of a time course, and the options of `read_time_course`."""

    example_file: ClassVar[str] = "counts.csv"

    samples: Path | None = None
    transform: str = "auto"
    encoding: str | None = None

    @property
    def inputs(self) -> list[Path]:
        """Every file that the run reads."""
        return [*self.files, *([self.samples] if self.samples else [])]


def read_course(settings: CourseSettings) -> "TimeCourse":
    """Read the course as the settings say."""
    # Only here, so that `--help` does not wait for pandas.
    from biotempo.io.courses import read_time_course

    if len(settings.files) > 1:
        raise InputError(
            f"biotempo {settings.command} takes one file, not {len(settings.files)}. "
            "Give a sample sheet with --samples."
        )
    return read_time_course(
        settings.files[0],
        samples=settings.samples,
        transform=cast(Any, settings.transform),  # the reader refuses any other
        encoding=settings.encoding,
    )
