"""The report on cargo transport."""

from biotempo.report.transport.outline import FILE_PATTERNS, standalone, transport_report

__all__ = ["FILE_PATTERNS", "standalone", "transport_report"]
