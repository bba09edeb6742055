"""The output folder: an offline page, tables and figures."""

from biotempo.report.writing import write_report

__all__ = ["write_report"]
