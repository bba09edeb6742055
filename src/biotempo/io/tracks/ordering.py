"""Putting points in order of track and time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_ROW_BITS = 32
_GLANCE_ROWS = 2**14


def stalls(track: NDArray[np.integer], time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each point is no later than the one before it in the same track."""
    stalled = np.zeros(len(track), bool)
    stalled[1:] = (track[1:] == track[:-1]) & (time[1:] <= time[:-1])
    return stalled


def is_in_order(track: NDArray[np.integer], time: NDArray[np.float64]) -> bool:
    """Whether the points are sorted by track and time already, with no time repeated."""
    return bool((track[1:] >= track[:-1]).all()) and not stalls(track, time).any()


def track_order(
    track: NDArray[np.integer],
    time: NDArray[np.float64],
    positions: Sequence[NDArray[np.float64]] = (),
) -> NDArray[np.int64]:
    """The rows by track and time, from the cheapest of three sorts that leaves no doubt."""
    # Tables mostly run forward in time within each track. The first rows show if this one may.
    glance = _stable_order(track[:_GLANCE_ROWS])
    if not stalls(track[glance], time[glance]).any():
        order = _stable_order(track)
        if not stalls(track[order], time[order]).any():
            return order
    order = np.argsort(time)
    order = order[_stable_order(track[order])]
    if (stalled := stalls(track[order], time[order])).any():
        # Points at one time go by position, so that the order of the rows cannot matter.
        tied = stalled | np.roll(stalled, -1)
        rows = order[tied]
        keys = [key[rows] for key in (track, time, *positions)]
        order[tied] = rows[np.lexsort(keys[::-1])]
    return order


def repeated_rows(track: NDArray[np.integer], time: NDArray[np.float64]) -> NDArray[np.int64]:
    """The rows whose track and time an earlier row has too."""
    if is_in_order(track, time):
        return np.empty(0, np.int64)
    order = track_order(track, time, [np.arange(len(time), dtype=np.float64)])
    return order[stalls(track[order], time[order])]


def _stable_order(codes: NDArray[np.integer]) -> NDArray[np.int64]:
    # Sorting numbers that carry their row is several times faster than a stable argsort.
    keys: NDArray[np.int64] = np.left_shift(codes, _ROW_BITS, dtype=np.int64)
    keys |= np.arange(len(codes), dtype=np.uint32)
    keys.sort()
    keys &= 2**_ROW_BITS - 1
    return keys
