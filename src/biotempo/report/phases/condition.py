"""One condition's results, and how the report names them."""

from dataclasses import dataclass

from biotempo.phases import PhaseNetworks, Phases
from biotempo.report.charts import file_name_part


@dataclass(frozen=True, eq=False)
class Condition:
    """The phases of one condition and their networks. `number` counts conditions from 1."""

    phases: Phases
    networks: PhaseNetworks
    number: int = 1

    @property
    def name(self) -> str:
        """As the sample sheet has it."""
        return self.phases.course.conditions[0]

    @property
    def prefix(self) -> str:
        """What begins a sentence about it: nothing if the course has no conditions."""
        return "" if self.name == "all" else f"{self.name}: "

    def file_name(self, kind: str) -> str:
        """The number keeps apart conditions whose names differ only in case or punctuation."""
        return f"{kind}-{self.number:02}-{file_name_part(self.name)}"

    def gap(self, last_time: float, next_time: float) -> str:
        """Where a break falls, such as "between 15 and 30 min"."""
        return f"between {self._named}{last_time:.10g} and {next_time:.10g}{self._unit}"

    @property
    def _named(self) -> str:
        course = self.phases.course
        return f"{course.time_name} " if course.time_unit == "unknown" else ""

    @property
    def _unit(self) -> str:
        unit = self.phases.course.time_unit
        return "" if unit == "unknown" else f" {unit}"
