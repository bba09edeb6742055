"""The report on the phases of a time course."""

from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.outline import phases_report

__all__ = ["ConditionPhases", "phases_report"]
