"""Containers that are validated once, then trusted."""

from biotempo.data.course import TimeCourse
from biotempo.data.tracks import Tracks

__all__ = ["TimeCourse", "Tracks"]
