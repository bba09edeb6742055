"""The knots that the posterior does not support as a whole, by the segments that they start.

Knots are settled one at a time, and a long segment is bound to hold some faint chance of one.
"""

import numpy as np

from biotempo.core.arrays import Integers
from biotempo.piecewise.records import DIFFUSING, FALLING, PAUSED, RISING
from biotempo.piecewise.segments import Segments

# A change of velocity within one state is reported only if it is this many standard errors.
CLEAR = 3.0
# One of this many is always reported: the filters merge their guesses, and can overlook a leap.
OBVIOUS = 15.0
# A brief event is looked for this many points beyond its end, since its time is uncertain.
LEEWAY = 3
# It is reported if this many are expected there. Half would count the tails of its neighbours.
LIKELY = 0.75


def rung_changes(segments: Segments) -> Integers:
    """The knots between two rests or two walks, which only change the rung of the ladder."""
    still, diffuses = segments.mean("moving") <= 0.5, _states(segments) == DIFFUSING
    is_alike = still[1:] & still[:-1] & (diffuses[1:] == diffuses[:-1])
    return 1 + np.flatnonzero(is_alike & segments.has_knot[1:])


def _unlikely_events(segments: Segments) -> Integers:
    """The start of a brief segment between two of one state, unless that state probably ended.

    Its other knot stays, in case the velocity did change.
    """
    points, firsts, states = segments.sample.points, segments.firsts, _states(segments)
    is_within = segments.has_knot[1:-1] & segments.has_knot[2:] & (states[:-2] == states[2:])
    brief = 1 + np.flatnonzero(is_within & (np.diff(firsts[1:]) <= 2 * LEEWAY))
    rows = firsts[brief, None] + np.arange(-LEEWAY, 2 * LEEWAY)
    ends = points["ended"][np.clip(rows, 0, len(points) - 1), states[brief - 1, None]]
    expected = np.sum(ends, axis=1, where=rows < firsts[brief + 1, None] + LEEWAY)
    return np.compress(expected < LIKELY, brief)


def faint_changes(segments: Segments) -> Integers:
    """After smoothing, the changes that are too small for their errors and the states around them.

    Of two in a row, only the fainter.
    """
    velocity, variance = segments.records["velocity"], segments.records["velocity_variance"]
    squares = np.diff(velocity, axis=0) ** 2 / (variance[1:] + variance[:-1] + 1e-300)
    needed = np.where((np.diff(_states(segments)) == 0) & segments.has_knot[1:], CLEAR, np.nan)
    needed[_unlikely_events(segments) - 1] = OBVIOUS
    sizes = np.r_[np.inf, np.nan_to_num(squares.sum(axis=1) / needed**2, nan=np.inf), np.inf]
    return 1 + np.flatnonzero(sizes[1:-1] < np.minimum(np.minimum(sizes[:-2], sizes[2:]), 1))


def _states(segments: Segments) -> Integers:
    """The likeliest state of each segment. Running must be more likely than not."""
    means = segments.mean("state")
    way = np.where(means[:, RISING] > means[:, FALLING], RISING, FALLING)
    rest = np.where(means[:, DIFFUSING] > means[:, PAUSED], DIFFUSING, PAUSED)
    return np.where(means[:, RISING] + means[:, FALLING] > 0.5, way, rest)
