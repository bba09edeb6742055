"""The report on microtubule dynamics."""

from biotempo.report.microtubules.outline import microtubules_report

__all__ = ["microtubules_report"]
