"""Choose among candidate times, given the Brownian bridges between the measured ones."""

from dataclasses import replace

import numpy as np

from biotempo.bands.axis import ROUNDING
from biotempo.bands.bridges import Bridges
from biotempo.bands.options import Criterion
from biotempo.core.arrays import Floats, Integers

# How far the change that was seen in an interval is believed, against the view that every step
# between samples changes alike. Full belief lost more often to even spacing on public courses.
BELIEF = 0.5


def believed_bridges(measured: Floats, change: Floats, positions: Floats) -> Bridges:
    """Bridges for the squared change seen in each interval, drawn toward the intervals' mean."""
    bridges = Bridges.leaning(measured, change, positions)
    sizes = change**BELIEF * change.mean() ** (1 - BELIEF)
    return replace(bridges, rates=Bridges.between(measured, sizes, positions).rates)


def plan(bridges: Bridges, weights: Floats, count: int) -> Integers:
    """The `count` candidates that together leave the least weighted variance at all of them.

    Chosen one at a time, two samples would cut an interval into a half and two quarters, where
    thirds do better.
    """
    gains, sets = [], []
    for gap in bridges.gaps:
        start, length = bridges.starts[gap[0]], (bridges.ends - bridges.starts)[gap[0]]
        # An interval with more samples has more steps in which to change.
        size = bridges.rates[gap[0]] * length * (len(gap) + 1) ** (1 - BELIEF)
        left, best = best_sets((bridges.positions[gap] - start) / length, weights[gap], count)
        gains.append(-size * np.diff(left))
        sets.append([gap[chosen] for chosen in best])
    # Each further sample in an interval gains less, so the largest gains can be taken as they come.
    taken = np.zeros(len(sets), np.int64)
    for _ in range(count):
        offers = [own[k] if k < len(own) else -np.inf for own, k in zip(gains, taken, strict=True)]
        taken[first_largest(np.array(offers))] += 1
    return np.concatenate([own[k] for own, k in zip(sets, taken, strict=True)])


def best_sets(fractions: Floats, weights: Floats, most: int) -> tuple[Floats, list[Integers]]:
    """For 0 to `most` samples in one unit bridge: the least variance left, and which leave it."""
    x, w = np.r_[0, fractions, 1], np.r_[0, weights, 0]
    # The sums of w, w x and w x^2 strictly between each pair of points give the variance there.
    s0, s1, s2 = ((np.cumsum(v) - v) - np.cumsum(v)[:, None] for v in (w, w * x, w * x**2))
    start, is_forward = x[:, None], x > x[:, None]
    between = ((start + x) * s1 - start * x * s0 - s2) / np.where(is_forward, x - start, 1)
    between[~is_forward] = np.inf

    onward = between[:, -1]
    left, sets, routes = [onward[0]], [np.empty(0, np.int64)], np.empty((len(x), 0), np.int64)
    for _ in range(min(most, len(fractions))):
        totals = between + onward
        onward = totals.min(axis=1)
        following = np.argmax(totals <= onward[:, None] + ROUNDING * left[0], axis=1)
        left.append(onward[0])
        routes = np.column_stack([following, routes[following]])
        sets.append(routes[0] - 1)
    return np.array(left), sets


def rank(bridges: Bridges, weights: Floats, chosen: Integers) -> Integers:
    """The chosen candidates, each being the one that gains most after those before it."""
    order, rest = [], sorted(chosen)
    while rest:
        order.append(rest.pop(first_largest(bridges.gains(weights)[rest])))
        bridges = bridges.pinned(order[-1])
    return np.array(order)


def widest_first(bridges: Bridges, criterion: Criterion, count: int) -> Integers:
    """The choices of Falin and Tyler, one by one, with the bridges' sd as the bands' width."""
    order = []
    for _ in range(count):
        scores, pool = np.sqrt(bridges.variances), np.concatenate(bridges.gaps)
        if criterion == "area":
            lengths = bridges.ends - bridges.starts
            areas = [scores[gap].mean() * lengths[gap[0]] for gap in bridges.gaps]
            pool = bridges.gaps[first_largest(np.array(areas))]
            scores = replace(bridges, rates=np.ones(len(scores))).variances
        order.append(pool[first_largest(scores[pool])])
        bridges = bridges.pinned(order[-1])
    return np.array(order)


def first_largest(scores: Floats) -> int:
    """Of scores that tie but for rounding, the earliest wins on every machine."""
    return int(np.argmax(scores >= scores.max() - ROUNDING * abs(scores.max())))
