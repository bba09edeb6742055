"""Move breaks to their best places when a smooth drift is fitted with them.

With the drift projected out, S holds a step at each gap and M is the signal's Gram matrix. A set
of steps explains trace(G^-1 Q) over that set, where G = S'S and Q = S'MS. The drift couples the
segments, so no dynamic programme applies.
"""

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel, step

# A step of less squared length is already spanned by the drift and the other steps.
SPANNED = 1e-9


@step
def _fit_step(overlaps: Floats, signal: Floats, at: int, shares: Floats, shared: Floats) -> float:
    """Project one step out of all the others, and return what it explains."""
    length, explained = overlaps[at, at], signal[at, at]
    if length < SPANNED:
        return 0.0
    for gap in range(len(shares)):
        shares[gap] = overlaps[at, gap] / length
        shared[gap] = signal[at, gap] - explained * shares[gap] / 2
    for row in range(len(shares)):
        for column in range(len(shares)):
            overlaps[row, column] -= length * shares[row] * shares[column]
            signal[row, column] -= shares[row] * shared[column] + shares[column] * shared[row]
    return float(explained / length)


@step
def _is_free(gap: int, breaks: Integers, moving: int, min_length: int) -> bool:
    is_free = True
    for other in range(len(breaks)):
        is_free &= other == moving or abs(gap - breaks[other]) >= min_length
    return is_free


@kernel
def settle_breaks(overlaps: Floats, signals: Floats, breaks: Integers, min_length: int) -> Floats:
    """Move each course's breaks, one at a time and in place, until no move explains more.

    Returns what each course's steps then explain. The breaks may end up out of order.
    """
    times, count = len(overlaps), breaks.shape[1]
    explained = np.zeros(len(signals))
    left_overlaps, left_signal = np.empty((times, times)), np.empty((times, times))
    shares, shared = np.empty(times), np.empty(times)
    for course in range(len(signals)):
        own, moving, settled = breaks[course], 0, 0
        while settled < count:
            for row in range(times):
                for column in range(times):
                    left_overlaps[row, column] = overlaps[row, column]
                    left_signal[row, column] = signals[course, row, column]
            by_others = 0.0
            for other in range(count):
                if other != moving:
                    by_others += _fit_step(left_overlaps, left_signal, own[other], shares, shared)
            for gap in range(times):
                length = left_overlaps[gap, gap]
                shares[gap] = left_signal[gap, gap] / length if length >= SPANNED else 0.0
            best = own[moving]
            for gap in range(min_length, times - min_length + 1):
                # The margin stops rounding error from passing a break back and forth.
                is_better = shares[gap] > shares[best] + 1e-6 * (abs(shares[best]) + 1e-3)
                if is_better and _is_free(gap, own, moving, min_length):
                    best = gap
            settled = settled + 1 if best == own[moving] else 1
            own[moving], explained[course] = best, by_others + shares[best]
            moving = (moving + 1) % count
    return explained
