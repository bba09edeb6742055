"""The report on the bands of a time course."""

from biotempo.report.bands.condition import Condition
from biotempo.report.bands.outline import FILE_PATTERNS, bands_report

__all__ = ["FILE_PATTERNS", "Condition", "bands_report"]
