"""Decide which point follows which, where particles meet or a path is broken.

A track costs its birth, and minus the log likelihood of its points. Places follow

    x[t+1] = x[t] + v[t] + wander,

where v goes on, stops or is drawn afresh. A Kalman filter tries the three and merges them into one
Gaussian each row (Blom and Bar-Shalom, 1988). Heights scatter, with heavy tails, about a level that
drifts. A gap costs whatever the image has against a straight line through it.

The one move is an exchange of tails: p -> q is linked, and so is (what led to q) -> (what followed
p). Where either of those is missing, the move joins two tracks or hands a tail over.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers, Singles
from biotempo.core.compiled import kernel, step

# Columns of the points, and of the filter's state after each.
ROW, PLACE, PLACE_VARIANCE, WANDER, HEIGHT, HEIGHT_VARIANCE = range(6)
X, V, XX, XV, VV, LEVEL, LEVEL_VARIANCE, COST = range(8)
NONE = -1

BIRTH = 14.0
# Runs and pauses last some tens of rows, at speeds of a pixel or two a row that change little.
SWITCH_RATE, SPEED_VARIANCE, ACCELERATION_VARIANCE = 0.04, 1.5**2, 0.003
# Heights are relative to the typical one. They flicker, and bleach or drift out of focus.
LEVEL_SPREAD, FLICKER, LEVEL_DRIFT = 0.5, 0.25, 0.04
# After this many points the filter has forgotten how it began.
MEMORY = 20
# An exchange must gain this much, or rounding could undo and redo it for ever.
LEAST_GAIN = 0.05


@step
def _follow_place(state: Floats, point: Floats, rows: float) -> float:
    """Update place and velocity, and return the cost of the place."""
    switch = min(SWITCH_RATE * rows, 0.5)
    total = mean_x = mean_v = xx = xv = vv = 0.0
    for branch in range(3):
        # A switch comes at an unknown moment of the step, which blurs the place.
        weight, v, b, c = switch / 2, 0.0, 0.0, SPEED_VARIANCE * (branch == 1)
        blur = (state[V] * rows / 2) ** 2
        if branch == 0:
            weight, v, b, c, blur = 1 - switch, state[V], state[XV], state[VV], 0.0
        c += ACCELERATION_VARIANCE * rows
        a = state[XX] + rows * (2 * b + c * rows + point[WANDER]) + blur
        b += c * rows
        miss, precision = point[PLACE] - state[X] - v * rows, 1 / (a + point[PLACE_VARIANCE])
        weight *= math.exp(-0.5 * min(miss * miss * precision, 60.0)) * math.sqrt(precision)
        x, v = (a * precision - 1) * miss, v + b * precision * miss
        total, mean_x, mean_v = total + weight, mean_x + weight * x, mean_v + weight * v
        xx += weight * (a - a * a * precision + x * x)
        xv += weight * (b - a * b * precision + x * v)
        vv += weight * (c - b * b * precision + v * v)
    x, v = mean_x / total, mean_v / total
    state[X], state[V] = point[PLACE] + x, v
    state[XX], state[XV], state[VV] = xx / total - x * x, xv / total - x * v, vv / total - v * v
    return -math.log(total)


@step
def _follow_height(state: Floats, point: Floats, rows: float) -> float:
    """Update the level, and return the cost of the height under Student's t with 4 degrees."""
    prior = state[LEVEL_VARIANCE] + LEVEL_DRIFT**2 * rows
    variance = prior + point[HEIGHT_VARIANCE] + (FLICKER * state[LEVEL]) ** 2
    miss = point[HEIGHT] - state[LEVEL]
    state[LEVEL] += prior / variance * miss
    state[LEVEL_VARIANCE] = prior - prior * prior / variance
    return 0.5 * math.log(variance * (1 + miss * miss / variance / 4) ** 5)


@kernel
def _gap_cost(points: Floats, evidence: Singles, p: int, q: int) -> float:
    cost = 0.0
    if p != NONE and q != NONE:
        rows = int(points[q, ROW] - points[p, ROW])
        slope = (points[q, PLACE] - points[p, PLACE]) / rows
        for t in range(1, rows):
            cost -= evidence[int(points[p, ROW]) + t, int(points[p, PLACE] + slope * t + 0.5)]
    return cost


@kernel
def _run_filter(
    points: Floats, after: Integers, states: Floats, p: int, q: int, count: int, keep: bool
) -> float:
    """The cost of `count` points from q on, if they follow p. The last state is for scratch."""
    state, total = states[-1], 0.0
    for column in range(COST):
        state[column] = states[p, column]
    for _ in range(count):
        if q == NONE:
            break
        if p == NONE:
            state[X], state[XX] = points[q, PLACE], points[q, PLACE_VARIANCE]
            state[V], state[XV], state[VV] = 0.0, 0.0, SPEED_VARIANCE
            state[LEVEL], state[LEVEL_VARIANCE] = 1.0, LEVEL_SPREAD**2
            rows, cost = 0.0, BIRTH
        else:
            rows = points[q, ROW] - points[p, ROW]
            cost = _follow_place(state, points[q], rows)
        state[COST] = cost + _follow_height(state, points[q], rows)
        total += state[COST]
        for column in range(COST + 1 if keep else 0):
            states[q, column] = state[column]
        p, q = q, after[q]
    return total


@step
def _present_cost(after: Integers, states: Floats, q: int) -> float:
    total = 0.0
    for _ in range(MEMORY):
        if q != NONE:
            total, q = total + states[q, COST], after[q]
    return total


@kernel
def start_filters(points: Floats, before: Integers, after: Integers, states: Floats) -> None:
    """Fill in the state after every point."""
    for q in range(len(points)):
        if before[q] == NONE:
            _run_filter(points, after, states, before[q], q, len(points), len(points) > 0)


@kernel
def exchange_tails(
    points: Floats,
    evidence: Singles,
    before: Integers,
    after: Integers,
    states: Floats,
    pairs: Integers,
    least_gain: float,
) -> Floats:
    """What each link (p, q) in turn would gain. Those that gain more than `least_gain` are made."""
    gains = np.zeros(len(pairs))
    for pair in range(len(pairs)):
        p, q = pairs[pair, 0], pairs[pair, 1]
        r, s = before[q], after[p]
        if r == p or (r != NONE and s != NONE and points[r, ROW] >= points[s, ROW]):
            continue
        gain = _gap_cost(points, evidence, p, s) + _gap_cost(points, evidence, r, q)
        gain -= _gap_cost(points, evidence, p, q) + _gap_cost(points, evidence, r, s)
        if gain < -2 * BIRTH:
            continue
        gain += _present_cost(after, states, q) + _present_cost(after, states, s)
        for keep in (False, True):
            cost = _run_filter(points, after, states, p, q, MEMORY * (1 + keep), keep)
            cost += _run_filter(points, after, states, r, s, MEMORY * (1 + keep), keep)
            if keep:
                # Both arrays have a spare last place, which takes what is written to NONE.
                after[p], before[q], after[r], before[s] = q, p, s, r
            else:
                gains[pair] = gain - cost
                if gains[pair] <= least_gain:
                    break
    return gains
