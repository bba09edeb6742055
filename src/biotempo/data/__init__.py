"""Containers that are validated once, then trusted."""

from biotempo.data.course import TimeCourse
from biotempo.data.edits import Edit, Edits
from biotempo.data.kymograph import Kymograph
from biotempo.data.tracks import Tracks

__all__ = ["Edit", "Edits", "Kymograph", "TimeCourse", "Tracks"]
