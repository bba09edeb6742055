"""What the commands that analyse a time course have in common: its settings, and its reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from biotempo.core.errors import InputError
from biotempo.workflow.settings import CommandSettings

if TYPE_CHECKING:
    from biotempo.data.course import TimeCourse

Result = TypeVar("Result")


@dataclass(frozen=True, kw_only=True)
class CourseSettings(CommandSettings):
    """One file of a time course, and the options of `read_time_course`."""

    example_file: ClassVar[str] = "counts.csv"

    samples: Path | None = None
    transform: str = "auto"
    standard_errors: Path | None = None
    time_unit: str | None = None
    columns: Mapping[str, str] | None = None
    worksheet: str | None = None
    encoding: str | None = None

    @property
    def inputs(self) -> list[Path]:
        """Every file that the run reads."""
        return [*self.files, *filter(None, (self.samples, self.standard_errors))]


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
        standard_errors=settings.standard_errors,
        time_unit=settings.time_unit,
        # TOML has no None, so an empty name stands for it.
        columns={role: name or None for role, name in (settings.columns or {}).items()} or None,
        worksheet=settings.worksheet,
        encoding=settings.encoding,
    )


def each_condition(
    course: "TimeCourse", analyse: Callable[["TimeCourse", int], Result]
) -> tuple[list[Result], list[str]]:
    """Analyse each condition with its number from 1, and say why any could not be.

    If none can be, the first refusal is raised.
    """
    results, refusals = [], {}
    for number, name in enumerate(course.conditions, start=1):
        try:
            results.append(analyse(course.select(name), number))
        except InputError as refusal:
            refusals[name] = refusal
    if not results:
        raise next(iter(refusals.values()))
    return results, [f"{name}: Not analysed. {refusal}" for name, refusal in refusals.items()]
