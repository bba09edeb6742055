"""One condition's results."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Self

from biotempo.bands import Bands, Coverage, Suggestions, suggest_times, validate_bands
from biotempo.bands.options import Criterion
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.report.courses import CourseCondition

SUGGESTED = 3


@dataclass(frozen=True, eq=False)
class Condition(CourseCondition):
    """The bands of one condition, with their coverage and the next times, where it allows them.

    `times` are those to tabulate; with none, the report chooses.
    """

    bands: Bands
    coverage: Coverage | None
    suggestions: Suggestions | None
    times: tuple[float, ...] = ()

    @classmethod
    def of(
        cls,
        bands: Bands,
        *,
        number: int = 1,
        times: tuple[float, ...] = (),
        candidates: tuple[float, ...] = (),
        suggest: int = SUGGESTED,
        criterion: Criterion = "change",
        withhold: tuple[float, ...] = (),
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Check the bands against withheld times, and choose the next ones."""
        coverage = suggestions = None
        if bands.measurements.varies[bands.rows].any():
            suggestions = suggest_times(
                bands, candidates=candidates or None, count=suggest, criterion=criterion
            )
        try:
            coverage = validate_bands(
                bands, withhold=withhold or None, executor=executor, progress=progress
            )
        except InputError:
            # Too little data to check is a finding, unless the user chose what to withhold.
            if withhold:
                raise
        return cls(bands, coverage, suggestions, times, number=number)

    @property
    def course(self) -> TimeCourse:
        """The samples that were analysed."""
        return self.bands.course
