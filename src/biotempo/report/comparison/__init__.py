"""The part of a report that compares conditions."""

from biotempo.report.comparison.outline import FILE_PATTERNS, comparison_report, with_comparison

__all__ = ["FILE_PATTERNS", "comparison_report", "with_comparison"]
