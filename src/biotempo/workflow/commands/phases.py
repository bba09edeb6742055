"""The settings of `biotempo phases`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.phases.options import NetworkOptions, PhaseOptions
from biotempo.workflow.commands.base import CourseCommand


@dataclass(frozen=True, kw_only=True)
class PhasesCommand(CourseCommand):
    """Find where a time course changes phase, and which features drive each change."""

    name: ClassVar[str] = "phases"

    finding: PhaseOptions = PhaseOptions()
    networks: NetworkOptions = NetworkOptions()
