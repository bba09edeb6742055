"""One condition's results."""

from dataclasses import dataclass

from biotempo.data.course import TimeCourse
from biotempo.phases import PhaseNetworks, Phases
from biotempo.report.courses import CourseCondition


@dataclass(frozen=True, eq=False)
class ConditionPhases(CourseCondition):
    """The phases of one condition, and their networks."""

    phases: Phases
    networks: PhaseNetworks

    @property
    def course(self) -> TimeCourse:
        """The samples that were analysed."""
        return self.phases.course

    def with_unit(self, times: str) -> str:
        """Some times, followed by their unit, or else after the name of what they measure."""
        if self.course.time_unit == "unknown":
            return f"{self.course.time_name} {times}"
        return f"{times} {self.course.time_unit}"
