"""Settle the knots of a track, from the last to the first.

A filter for each kind runs back from the end of a segment. In each interval it meets the belief
that the forward pass would hand over there, which gives the odds that the segment starts in it:

    odds = entering x P(the kind lasts, and ends as it did) x P(its points) x P(the two lines meet).

The knot goes in the hill of odds that holds their median, so one is reported where it is more
likely than not. Its time is the mean over that hill, and its variance the hill's.
"""

import numpy as np

from biotempo.core.arrays import Floats, Record, Records, Singles
from biotempo.core.compiled import kernel, step
from biotempo.piecewise._kernels.belief import (
    MOMENTS,
    UNIFORM,
    Belief,
    advance,
    bell,
    correct,
    correlation,
    first_belief,
    innovation,
    likelihood,
    load,
    noise_at,
    of_kind,
    rounded_up,
    shifted,
    store,
    turn,
    wild_density,
)
from biotempo.piecewise._kernels.forward import leaving_rates, time_at_risk
from biotempo.piecewise._kernels.lanes import Lanes, filled, read, root, total, write
from biotempo.piecewise.records import KINDS

# The search for a start ends once the odds of going further are this small a share of those found.
NEGLIGIBLE = 1e-5
# A hill of odds ends where they fall to this share of its top.
HILL_EDGE = 0.03
# No segment lasts less than this many frames, or its speed could be anything.
BRIEFEST = 0.5
# The prior allows changes too small to see. They are summed over but seldom reported: the odds of a
# knot that starts a run are discounted unless its squared z-score is well above this.
VISIBLE = 12


@step
def carried_back(
    behind: Singles, i: int, path: Records, track: Record, axis: int, spread: Lanes
) -> Belief:
    """The belief at point i + 1, moved to point i and measured from it."""
    dt = path[i + 1].interval
    b = shifted(load(behind, i + 1, axis), path[i + 1].position[axis] - path[i].position[axis])
    return advance(b, -dt, spread, correlation(track, dt), noise_at(path[i], track, axis)[1])


@step
def step_back(
    behind: Singles, i: int, path: Records, track: Record, motion: Record, wild: float
) -> Lanes:
    """Carry the beliefs at point i + 1 back to point i, and take it in. Returns its density."""
    dt = path[i + 1].interval
    squares, precision = filled(0.0), filled(1.0)
    for axis in range(track.axes):
        growth = read(motion.growth, (axis,))
        b = carried_back(behind, i, path, track, axis, growth * dt)
        store(behind, i, axis, b)
        seen = innovation(b, 0.0, noise_at(path[i], track, axis)[0], growth * min(dt, 1.0))
        squares += seen.miss * seen.miss * seen.precision
        precision *= seen.precision
    density, trust = likelihood(squares, precision, wild)
    for axis in range(track.axes):
        b, exposed = load(behind, i, axis), read(motion.growth, (axis,)) * min(dt, 1.0)
        seen = innovation(b, 0.0, noise_at(path[i], track, axis)[0], exposed)
        store(behind, i, axis, rounded_up(correct(b, seen, trust, motion.jumps), b))
    return density


@step
def gap_between(
    a: Belief, b: Belief, dt: float, tether: float
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """How far apart two independent beliefs put the path, dt / 2 later, given one tether.

    Returns the gap and its precision; then the squared z-score and the precision of their
    agreement on the tether.
    """
    half = dt / 2
    gap = a.p - b.p + half * (a.v - b.v)
    variance = a.pp + b.pp + dt * (a.pv + b.pv) + (0.25 + UNIFORM) * dt * dt * (a.vv + b.vv)
    # Condition on the two tethers being equal...
    a_link = a.pu + half * a.vu
    link = a_link + b.pu + half * b.vu
    discord, discord_precision = a.u - b.u, 1 / max(a.uu + b.uu, 1e-6 * tether)
    gap -= link * discord * discord_precision
    variance = max(variance - link * link * discord_precision, 1e-6 * variance)
    # ...then divide by the tether's prior, which both beliefs have counted.
    u = a.u - a.uu * discord * discord_precision
    link = a_link - link * a.uu * discord_precision
    excess = 1 / max(tether - a.uu * b.uu * discord_precision, tether / 4)
    return (
        gap + link * u * excess,
        1 / max(variance + link * link * excess, 1e-12),
        discord * discord * discord_precision - u * u * excess,
        discord_precision * tether * excess * tether,
    )


@step
def meeting(
    inherited: Singles, behind: Singles, i: int, path: Records, track: Record, motion: Record
) -> tuple[Lanes, Lanes, Lanes]:
    """How well the lines before point i and after point i + 1 meet at a knot between them.

    Returns the density of their meeting, and the mean and variance of its time after point i.
    Moving the knot closes the gap at the rate of the jump in velocity, so the time can be
    integrated out as one more Gaussian.
    """
    dt = path[i + 1].interval
    squares, precisions = filled(0.0), filled(1.0)
    time_precision, time_pull = filled(1 / (UNIFORM * dt * dt)), filled(0.0)
    visibility = filled(0.0)
    for axis in range(track.axes):
        # The two exposures cover one frame of the interval already.
        spread = read(motion.growth, (axis,)) * max(dt - 1, 0.0)
        a, b = load(inherited, i, axis), carried_back(behind, i, path, track, axis, spread)
        tether = noise_at(path[i], track, axis)[1]
        gap, precision, tether_squares, tether_precision = gap_between(a, b, dt, tether)
        jump = a.v - b.v
        squares += gap * gap * precision + tether_squares
        precisions *= precision * tether_precision
        time_precision += jump * jump * precision
        time_pull -= jump * gap * precision
        visibility += jump * jump / (a.vv + b.vv + 1e-20) + gap * gap * precision
    shift = time_pull / time_precision
    density = bell(max(squares - time_pull * shift, -40.0))
    density *= root(precisions / (UNIFORM * dt * dt * time_precision))
    seen = visibility / (visibility + VISIBLE)
    density *= 1 - read(motion.moves, ()) * (1 - seen * seen * seen)
    return density, dt / 2 + shift, 1 / time_precision


@step
def hill_at_median(odds: Floats, low: int, high: int, half: float) -> tuple[int, int]:
    """The first and last intervals of the hill in which the odds, summed backward, reach `half`."""
    middle, passed = high, odds[high]
    while middle > low and passed < half:
        middle -= 1
        passed += odds[middle]
    first, last, top = middle, middle, odds[middle]
    while True:
        before = odds[first - 1] if first > low else 0.0
        after = odds[last + 1] if last < high else 0.0
        if max(before, after) <= HILL_EDGE * top:
            return first, last
        top = max(top, before, after)
        first, last = (first - 1, last) if before > after else (first, last + 1)


@step
def locate(
    odds: Floats, times: Floats, variances: Floats, first: int, last: int
) -> tuple[float, float]:
    """Mean and variance of a knot's time, over some intervals."""
    mass = mean = square = 0.0
    for i in range(first, last + 1):
        offset = times[i] - times[first]
        mass += odds[i]
        mean += odds[i] * offset
        square += odds[i] * (offset * offset + variances[i])
    mean /= mass
    return times[first] + mean, square / mass - mean * mean


@step
def cross_knot(
    behind: Singles, i: int, kind: int, path: Records, axes: int, motion: Record
) -> None:
    """Hand one kind's backward belief to every kind, through the knot after point i.

    It goes in the last row, where every search starts, so that all reuse the same few rows.
    """
    delay = path[i].to_knot - path[i + 1].interval
    for axis in range(axes):
        mean, variance = read(motion.mean, (axis,)), read(motion.variance, (axis,))
        b = turn(of_kind(behind, i + 1, axis, kind), delay, path[i].knot_variance, mean, variance)
        store(behind, len(behind) - 1, axis, b)


@kernel
def choose_knots(
    path: Records, track: Record, motion: Record, filtered: Records, inherited: Singles
) -> None:
    """Mark the knots in `path`. The segment whose start is sought ends at point `origin`."""
    origin, end, wild = len(path) - 1, path[-1].time, wild_density(track, motion)
    behind = np.empty((len(path), track.axes, MOMENTS, KINDS), np.float32)
    by_kind, candidates = np.empty((len(path), KINDS), np.float32), np.empty((3, len(path)))
    odds, times, variances = candidates[0], candidates[1], candidates[2]
    leaving, fit = leaving_rates(motion, by_kind[0]), filled(1.0)
    for axis in range(track.axes):
        mean, variance = read(motion.mean, (axis,)), read(motion.variance, (axis,))
        r, tether = noise_at(path[origin], track, axis)
        store(
            behind,
            origin,
            axis,
            first_belief(mean, variance, read(motion.growth, (axis,)), r, tether),
        )
    while True:
        # `size` x `fit` compares each kind with the forward pass, over the points taken so far.
        i, high, size, found = origin, origin - 2, 1.0, 0.0
        while i > 0 and size > NEGLIGIBLE * found:
            i -= 1
            if 0 < i <= high:
                density, delay, variance = meeting(inherited, behind, i, path, track, motion)
                kinds = fit * read(filtered[i].entering, ()) * density
                write(by_kind, (i,), kinds)
                mass = total(kinds) + 1e-37
                odds[i], times[i] = size * mass, path[i].time + total(kinds * delay) / mass
                variances[i] = total(kinds * variance) / mass
                found += odds[i]
            fit *= (1 - time_at_risk(path, i, leaving) * leaving) * step_back(
                behind, i, path, track, motion, wild
            )
            mass = total(fit) + 1e-37
            fit, size = fit * (1 / mass) + 1e-18, min(size * mass / filtered[i].density, 1e200)
        whole = size * total(fit * read(motion.shares, ())) if i == 0 else 0.0
        if not found > whole:
            return
        low = max(i, 1)
        first, last = hill_at_median(odds, low, high, (found + whole) / 2)
        time, variance = locate(odds, times, variances, first, last)
        time, i = min(time, end - BRIEFEST), last
        while i > low and path[i].time > time:
            i -= 1
        path[i].to_knot = min(max(time - path[i].time, 0.0), path[i + 1].interval)
        path[i].knot_variance = variance
        kind = by_kind[i].argmax()
        cross_knot(behind, i, kind, path, track.axes, motion)
        for source in range(KINDS):
            by_kind[i, source] = motion.rates[source, kind]
        behind = behind[origin - (i + 1) :]
        origin, end, fit = i + 1, path[i].time + path[i].to_knot, read(by_kind, (i,))
