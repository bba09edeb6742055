"""Distances within each of many small tables. SciPy takes longer to start on one than to finish."""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.compiled import kernel


@kernel
def fill_distances(stack: Floats, is_euclidean: bool, matrices: Floats) -> None:
    """Euclidean or else city-block distances between the rows of each table."""
    for table in range(len(stack)):
        profiles = stack[table]
        for i in range(len(profiles)):
            for j in range(i):
                total = 0.0
                for feature in range(profiles.shape[1]):
                    gap = profiles[i, feature] - profiles[j, feature]
                    total += gap * gap if is_euclidean else abs(gap)
                distance = np.sqrt(total) if is_euclidean else total
                matrices[table, i, j] = matrices[table, j, i] = distance
