"""Comparing conditions: tests, models, distances and Sammon maps."""

from biotempo.comparison.conditions import check_design, compare
from biotempo.comparison.maps import MapSettings, SammonMap, measure_distances, sammon
from biotempo.comparison.models.description import Model
from biotempo.comparison.result import Comparison, ComparisonSettings, ConditionMap

__all__ = [
    "Comparison",
    "ComparisonSettings",
    "ConditionMap",
    "MapSettings",
    "Model",
    "SammonMap",
    "check_design",
    "compare",
    "measure_distances",
    "sammon",
]
