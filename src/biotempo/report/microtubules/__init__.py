"""The reports on microtubule dynamics and on EB comets."""

from biotempo.report.microtubules.comets import comets_report
from biotempo.report.microtubules.outline import microtubules_report

__all__ = ["comets_report", "microtubules_report"]
