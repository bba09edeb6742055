"""Sammon maps: points whose distances on the page are as near as may be to those given."""

from biotempo.comparison.maps.embed import sammon
from biotempo.comparison.maps.matrix import measure_distances
from biotempo.comparison.maps.result import SammonMap

__all__ = ["SammonMap", "measure_distances", "sammon"]
