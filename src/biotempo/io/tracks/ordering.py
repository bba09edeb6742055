"""Putting points in order of track and time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_ROW_BITS = 32


def stalls(track: NDArray[np.integer], time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each point is no later than the one before it in the same track."""
    stalled = np.zeros(len(track), bool)
    stalled[1:] = (track[1:] == track[:-1]) & (time[1:] <= time[:-1])
    return stalled


def track_order(
    track: NDArray[np.integer],
    time: NDArray[np.float64],
    positions: Sequence[NDArray[np.float64]] = (),
) -> NDArray[np.int64]:
    """The rows by track and time, from the cheapest of three sorts that leaves no doubt."""
    order = _stable_order(track)
    sorted_track = track[order]
    if stalls(sorted_track, time[order]).any():
        order = np.argsort(time)
        order = order[_stable_order(track[order])]
        if (stalled := stalls(sorted_track, time[order])).any():
            # Points at one time go by position, so that the order of the rows cannot matter.
            tied = stalled | np.roll(stalled, -1)
            rows = order[tied]
            keys = [key[rows] for key in (track, time, *positions)]
            order[tied] = rows[np.lexsort(keys[::-1])]
    return order


def repeated_rows(track: NDArray[np.integer], time: NDArray[np.float64]) -> NDArray[np.int64]:
    """The rows whose track and time an earlier row has too."""
    order = track_order(track, time, [np.arange(len(time), dtype=np.float64)])
    return order[stalls(track[order], time[order])]


def _stable_order(codes: NDArray[np.integer]) -> NDArray[np.int64]:
    # Sorting numbers that carry their row is several times faster than a stable argsort.
    keys = codes.astype(np.int64) << _ROW_BITS
    keys |= np.arange(len(codes))
    keys.sort()
    keys &= 2**_ROW_BITS - 1
    return keys
