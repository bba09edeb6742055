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

    @property
    def division(self) -> Phases:
        """The phases, or their candidate where the test could not decide."""
        return self.phases.candidate or self.phases

    @property
    def break_noun(self) -> str:
        """What the breaks of `division` are called."""
        return "candidate break" if self.division.is_candidate else "break"

    def gap(self, last_time: float, next_time: float) -> str:
        """Where a break falls, such as "between 15 and 30 min"."""
        both = f"{last_time:.10g} and {next_time:.10g}"
        if self.course.time_unit == "unknown":
            return f"between {self.course.time_name} {both}"
        return f"between {both} {self.course.time_unit}"
