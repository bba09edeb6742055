"""Unmark the knots that the posterior, taken as a whole, does not support.

Knots are settled one at a time, and a long segment is bound to hold some faint chance of one.
"""

import numpy as np

from biotempo.core.arrays import Integers, Records
from biotempo.piecewise.records import DIFFUSING, FALLING, PAUSED, RISING
from biotempo.piecewise.standard import Standardised

# A change of velocity within one state is reported only if it is this many standard errors.
CLEAR = 3.0
# A brief event is looked for this many points beyond its end, since its time is uncertain.
LEEWAY = 3
# It is reported if this many are expected there. Half would count the tails of its neighbours.
LIKELY = 0.75


def drop_rungs(sample: Standardised) -> None:
    """Unmark the knots between two rests or two walks, which only change the rung of the ladder."""
    firsts = sample.first_points()
    still = sample.segment_means(sample.points["moving"]) <= 0.5
    diffuses = _states(sample) == DIFFUSING
    _unmark(sample.points, firsts[1:][still[1:] & still[:-1] & (diffuses[1:] == diffuses[:-1])] - 1)


def drop_unlikely_events(sample: Standardised) -> None:
    """Unmark a brief segment between two of one state, unless that state probably ended."""
    points, firsts, states = sample.points, sample.first_points(), _states(sample)
    opens, closes, state = firsts[1:-1], firsts[2:], states[:-2]
    is_within = (points["to_knot"][opens - 1] >= 0) & (points["to_knot"][closes - 1] >= 0)
    chosen = is_within & (state == states[2:]) & (closes - opens <= 2 * LEEWAY)
    opens, closes, state = opens[chosen], closes[chosen], state[chosen]
    rows = opens[:, None] + np.arange(-LEEWAY, 2 * LEEWAY)
    ends = points["ended"][np.clip(rows, 0, len(points) - 1), state[:, None]]
    unlikely = np.sum(ends, axis=1, where=rows < closes[:, None] + LEEWAY) < LIKELY
    # The other knot stays, in case the velocity did change.
    _unmark(points, opens[unlikely] - 1)


def drop_faint_changes(sample: Standardised) -> bool:
    """After smoothing, unmark the changes within one state that their errors could explain.

    Of two in a row only the fainter goes. Returns whether any did.
    """
    points, states = sample.points, _states(sample)
    lasts = np.append(sample.first_points()[1:], len(points)) - 1
    velocity, variance = points["velocity"][lasts], points["velocity_variance"][lasts]
    squares = np.diff(velocity, axis=0) ** 2 / (variance[1:] + variance[:-1] + 1e-300)
    is_within = (states[1:] == states[:-1]) & (points["to_knot"][lasts[:-1]] >= 0)
    sizes = np.r_[np.inf, np.where(is_within, squares.sum(axis=1), np.inf), np.inf]
    faint = lasts[:-1][sizes[1:-1] < np.minimum(np.minimum(sizes[:-2], sizes[2:]), CLEAR**2)]
    _unmark(points, faint)
    return len(faint) > 0


def _states(sample: Standardised) -> Integers:
    """The likeliest state of each segment. Running must be more likely than not."""
    means = sample.segment_means(sample.points["state"])
    way = np.where(means[:, RISING] > means[:, FALLING], RISING, FALLING)
    rest = np.where(means[:, DIFFUSING] > means[:, PAUSED], DIFFUSING, PAUSED)
    return np.where(means[:, RISING] + means[:, FALLING] > 0.5, way, rest)


def _unmark(points: Records, rows: Integers) -> None:
    points["to_knot"][rows], points["knot_variance"][rows] = -1, 0
