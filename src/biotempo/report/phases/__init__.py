"""The report on the phases of a time course."""

from biotempo.report.phases.condition import Condition
from biotempo.report.phases.outline import FILE_PATTERNS, phases_report

__all__ = ["FILE_PATTERNS", "Condition", "phases_report"]
