"""The longest path through pairs of neighbouring segments."""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel


@kernel
def longest_paths(
    distances: Floats, min_length: int, length_weight: float
) -> tuple[Floats, Integers]:
    """For each number of breaks, the greatest total and (in that row) the breaks that reach it.

    A break at `at` between the segments ``start .. at - 1`` and ``at .. end - 1`` earns
    ``distances[at, end, start] - length_weight / (end - at)``. A distance depends on both
    segments, so the state is the last segment, not just its end.
    """
    times = len(distances) - 1
    most = times // min_length - 1
    best = np.full((most + 1, times + 1, times + 1), -math.inf)  # breaks, end, start
    previous = np.zeros((most + 1, times + 1, times + 1), np.int64)
    totals, breaks = np.zeros(most + 1), np.zeros((most + 1, most), np.int64)
    for end in range(min_length, times + 1):
        best[0, end, 0] = 0.0
    for count in range(1, most + 1):
        for at in range(count * min_length, times - min_length + 1):
            for end in range(at + min_length, times + 1):
                for start in range((count - 1) * min_length, at - min_length + 1):
                    total = best[count - 1, at, start] + distances[at, end, start]
                    if total > best[count, end, at]:
                        best[count, end, at], previous[count, end, at] = total, start
                best[count, end, at] -= length_weight / (end - at)
        end, at = times, 0
        for start in range(times):
            if best[count, end, start] > best[count, end, at]:
                at = start
        totals[count] = best[count, end, at]
        for placed in range(count, 0, -1):
            breaks[count, placed - 1] = at
            end, at = at, previous[placed, end, at]
    return totals, breaks
