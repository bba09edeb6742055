"""The part of a report that compares conditions."""

from biotempo.report.comparison.outline import comparison_report, with_comparison

__all__ = ["comparison_report", "with_comparison"]
