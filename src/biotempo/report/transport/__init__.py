"""The report on cargo transport."""

from biotempo.report.transport.outline import transport_report

__all__ = ["transport_report"]
