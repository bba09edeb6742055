"""The report on microtubule dynamics."""

from biotempo.report.microtubules.outline import FILE_PATTERNS, microtubules_report, standalone

__all__ = ["FILE_PATTERNS", "microtubules_report", "standalone"]
