"""The report on which features change, differ, cycle or move together."""

from biotempo.report.features.outline import features_report
from biotempo.report.features.study import FeatureStudy

__all__ = ["FeatureStudy", "features_report"]
