"""One condition's results."""

from dataclasses import dataclass

from biotempo.bands import Bands, Coverage, Suggestions
from biotempo.data.course import TimeCourse
from biotempo.report.courses import CourseCondition


@dataclass(frozen=True, eq=False)
class ConditionBands(CourseCondition):
    """The bands of one condition, with their coverage and the next times, where it allows them.

    `times` are those to tabulate; with none, the report chooses.
    """

    bands: Bands
    coverage: Coverage | None
    suggestions: Suggestions | None
    times: tuple[float, ...] = ()

    @property
    def course(self) -> TimeCourse:
        """The samples that were analysed."""
        return self.bands.course
