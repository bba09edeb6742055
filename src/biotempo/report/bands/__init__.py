"""The report on the bands of a time course."""

from biotempo.report.bands.condition import ConditionBands
from biotempo.report.bands.outline import bands_report

__all__ = ["ConditionBands", "bands_report"]
