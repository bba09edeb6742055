"""A Sammon map, and how true it is to its distances."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from biotempo.comparison.options import MapOptions
from biotempo.core.results import Result, Saved


@dataclass(frozen=True, eq=False, repr=False)
class SammonMap(Result):
    """Points whose distances on the map are close to those given. The axes mean nothing.

    Attributes
    ----------
    coordinates
        One row a point, indexed by its name: x, y, z, or x1, x2, ... above three dimensions. They
        are in the unit of the distances, centred, and turned so that x has the widest spread.
    stress
        The sum over pairs of (given - mapped)^2 / given, over the sum of the given distances. It
        is 0 for a perfect map.
    distortion
        The largest ratio of a mapped to a given distance, over the smallest. It is 1 for a perfect
        map, and one pair can make it large.
    distances
        The given distances: point x point.
    excluded
        Points that are not on the map: point, reason.
    notes
        What was assumed, in plain sentences.
    settings
        How the map was made.
    """

    coordinates: pd.DataFrame
    stress: float
    distortion: float
    distances: pd.DataFrame
    excluded: Annotated[pd.DataFrame, Saved("Each point that was left out, with the reason.")]
    notes: tuple[str, ...]
    settings: MapOptions

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """One row a pair: a, b, distance, map_distance, distortion (mapped over given)."""
        first, second = np.triu_indices(len(self.coordinates), 1)
        given = squareform(self.distances.to_numpy(), checks=False)
        mapped = pdist(self.coordinates.to_numpy())
        return pd.DataFrame(
            {
                "a": self.coordinates.index[first],
                "b": self.coordinates.index[second],
                "distance": given,
                "map_distance": mapped,
                "distortion": mapped / np.where(given > 0, given, np.nan),
            }
        )

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({len(self.coordinates.dropna()):,} points, "
            f"{self.settings.dimensions}-D, stress {self.stress:.3g}, "
            f"distortion {self.distortion:.3g})"
        )
