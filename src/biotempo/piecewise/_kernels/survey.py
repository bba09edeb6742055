"""A first look at each track, which needs no model: how rough it is, and which points to doubt.

All of it rests on bends. A point's bend is twice its distance from the chord between its
neighbours: for even times, the second difference. Motion leaves it at zero except at a knot.
"""

import math

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Record, Records
from biotempo.core.compiled import kernel, step

MEDIAN_OF_NORMAL = 0.6745
# Under white noise, a bend has this many times the variance of a point.
BEND_VARIANCE = 6
# A bend of this many standard deviations is not noise.
SHARP = 4
# The variance of a point that is set aside, in bends.
SET_ASIDE = 100
# A burst is a window of 2 x 7 + 1 points whose median bend is twice the track's.
HALF_BURST = 7
BURST = 2
# Slow changes in the noise are followed over 2 x 30 + 1 points, once they exceed this variance.
HALF_SPELL = 30
SPELL = 1.3
# A track that stands exactly still in this share of its steps has rounded positions.
STANDSTILLS = 0.05
# Noise is never taken as less than this share of a usual step, nor tau as more than this many times
# the noise, or the filters would run out of digits.
FINEST, WIDEST = 1e-3, 1e4
# Knots a frame, before anything is learned. Like the velocities, it starts generous.
FIRST_HAZARD = 1 / 30


@kernel
def median(values: Floats) -> float:
    """NumPy's median, which is slow to compile, compiled once for all its callers."""
    return float(np.median(values))


@step
def measure_bends(path: Records, axis: int, bends: Floats) -> None:
    """Fill in the bend at every point. The two ends have none."""
    bends[0] = bends[-1] = 0.0
    for i in range(1, len(path) - 1):
        before, after = path[i].interval, path[i + 1].interval
        chord = path[i - 1].position[axis] * after + path[i + 1].position[axis] * before
        bends[i] = 2 * (path[i].position[axis] - chord / (before + after))


@step
def set_aside(point: Record, axis: int, error: float, roughness: float) -> None:
    """Put a stray point back on the path, where it can do no harm, and give it no weight."""
    point.position[axis] -= error
    point.doubt[axis] += SET_ASIDE * roughness
    point.stray = True


@step
def set_aside_spikes(path: Records, axis: int, bends: Floats, roughness: float) -> None:
    """Set aside single points that leave the path and return, and ends that leave it.

    A filter cannot tell them from a change of velocity at a track's end or just after a knot.
    A spike of height h bends its neighbourhood by -h, 2h, -h, where a knot bends one way only.
    """
    last = len(path) - 1
    for i in range(1, last):
        square = bends[i] * bends[i]
        if square > SHARP * SHARP * roughness:
            before, after = path[i].interval, path[i + 1].interval
            left = i == 1 or -square < bends[i - 1] * bends[i] < -square / 4
            right = i == last - 1 or -square < bends[i + 1] * bends[i] < -square / 4
            if left and right:
                set_aside(path[i], axis, bends[i] / 2, roughness)
            elif i == 1 and abs(bends[2]) < abs(bends[1]):
                set_aside(path[0], axis, -bends[i] / 2 * (before + after) / after, roughness)
            elif i == last - 1 and abs(bends[i - 1]) < abs(bends[i]):
                set_aside(path[last], axis, -bends[i] / 2 * (before + after) / before, roughness)


@step
def doubt_bursts(path: Records, axis: int, sizes: Floats, roughness: float) -> None:
    """Add the variance of bursts, as when a tracker jumps between two objects."""
    limit = BURST * MEDIAN_OF_NORMAL * math.sqrt(roughness)
    width = 2 * HALF_BURST + 1
    above = 0
    for i in range(len(path)):
        above += sizes[i] > limit
        if i >= width:
            above -= sizes[i - width] > limit
        if i >= width - 1 and above > HALF_BURST:
            local = (median(sizes[i + 1 - width : i + 1]) / MEDIAN_OF_NORMAL) ** 2
            path[i - HALF_BURST].doubt[axis] += (local - BURST * roughness) / BEND_VARIANCE


@step
def doubt_dim_spells(path: Records, axes: int, squares: Floats, scales: Floats) -> None:
    """Add the variance by which a spell, as when a particle fades or blurs, exceeds the rest."""
    total, start, stop = 0.0, 1, 1
    for i in range(len(path)):
        while stop < min(i + HALF_SPELL + 1, len(path) - 1):
            total += squares[stop]
            stop += 1
        while start < i - HALF_SPELL:
            total -= squares[start]
            start += 1
        excess = max(total / (axes * (stop - start)) - SPELL, 0.0) / BEND_VARIANCE
        for axis in range(axes):
            path[i].doubt[axis] = max(path[i].doubt[axis], excess * scales[axis])


@step
def steady_position(path: Records, i: int, axis: int) -> float:
    """The median of five positions, which keeps a jump but drops one or two stray points."""
    if i < 2 or i > len(path) - 3:
        return float(path[i].position[axis])
    a, b = path[i - 2].position[axis], path[i - 1].position[axis]
    c, d = path[i + 1].position[axis], path[i + 2].position[axis]
    one, other = max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
    return float(min(max(path[i].position[axis], min(one, other)), max(one, other)))


@step
def guess_velocities(path: Records, model: Record, axis: int) -> None:
    """Set the first prior on velocities, and the range that it must always cover."""
    roughness = model.scale[axis]
    slowest, fastest = math.inf, -math.inf
    total_weight = mean = mean_square = 0.0
    steady = np.empty(len(path))
    steady[0] = path[0].position[axis]
    for i in range(1, len(path)):
        steady[i] = steady_position(path, i, axis)
        moved = steady[i] - steady[i - 1]
        noise = SHARP * math.sqrt(roughness / 2 + path[i].doubt[axis] + path[i - 1].doubt[axis])
        slowest = min(slowest, (moved + noise) / max(path[i].interval, 1.0))
        fastest = max(fastest, (moved - noise) / max(path[i].interval, 1.0))
        j = max(i - 3, 0)
        velocity = (steady[i] - steady[j]) / max(path[i].time - path[j].time, 1.0)
        weight = (roughness / (roughness + path[i].doubt[axis] + path[j].doubt[axis])) ** 2
        total_weight += weight
        mean += weight * velocity
        mean_square += weight * velocity * velocity
    mu = mean / total_weight
    model.mu[axis], model.slowest[axis], model.fastest[axis] = mu, slowest, fastest
    # The prior stays much wider than a short track's own error, or it would hide some of the noise.
    least = roughness * max(1 / 30, 10 / len(path))
    model.first_tau2[axis] = max(mean_square / total_weight - mu * mu, least)
    # Start wide: learning narrows a prior much more surely than it widens one.
    reach = max(fastest - mu, mu - slowest, 0.0)
    model.tau2[axis] = 3 * max(model.first_tau2[axis], roughness / 2, reach * reach / 9)


@step
def keep_within_digits(model: Record) -> None:
    """Raise the noise if the fastest step is so much larger that the filters would lose it."""
    for axis in range(model.axes):
        model.least_scale = max(model.least_scale, model.tau2[axis] / WIDEST**2)
    for axis in range(model.axes):
        model.scale[axis] = max(model.scale[axis], model.least_scale)


@step
def least_roughness(positions: Floats) -> float:
    """The variance of a bend that rounding alone would give, as when positions are whole pixels."""
    smallest, log_total, moved = math.inf, 0.0, 0
    stride = 1 + len(positions) // 16
    for i in range(1, len(positions)):
        size = 0.0
        for axis in range(positions.shape[1]):
            size = max(size, abs(positions[i, axis] - positions[i - 1, axis]))
        if size > 0:
            smallest = min(smallest, size)
            log_total += math.log(size) if moved % stride == 0 else 0.0
            moved += 1
    if moved == 0:
        return 1.0
    if moved < (1 - STANDSTILLS) * (len(positions) - 1):
        return max(smallest * smallest * BEND_VARIANCE / 12, 1e-12)
    return (FINEST * math.exp(log_total / ((moved - 1) // stride + 1))) ** 2


@step
def fill_path(path: Records, frames: Floats, positions: Floats, turn: Floats) -> None:
    """Write a track's times and turned positions into its records."""
    for i in range(len(path)):
        point = path[i]
        point.trust, point.lead = 1.0, -1.0
        if i > 0:
            interval = frames[i] - frames[i - 1]
            # Whole frames are made exactly whole, whatever the unit of time has done to them.
            whole = max(np.rint(interval), 1.0)
            point.interval = whole if abs(interval - whole) < 1e-6 else interval
            point.time = path[i - 1].time + point.interval
        for axis in range(len(turn)):
            for source in range(len(turn)):
                point.position[axis] += turn[axis, source] * positions[i, source]


@kernel
def survey(
    frames: Floats,
    positions: Floats,
    offsets: Integers,
    turns: Floats,
    points: Records,
    models: Records,
) -> None:
    """Fill in zeroed `points`, and the first guess at each track's model."""
    for track in range(len(models)):
        start, stop = offsets[track], offsets[track + 1]
        path, model = points[start:stop], models[track]
        fill_path(path, frames[start:stop], positions[start:stop], turns[track])
        model.least_scale, model.tolerance = least_roughness(positions[start:stop]), 1.0
        model.hazard = model.early_hazard = FIRST_HAZARD
        bends, sizes, squares = np.empty(len(path)), np.empty(len(path)), np.zeros(len(path))
        for axis in range(3):
            model.scale[axis] = 1.0
        for axis in range(model.axes):
            measure_bends(path, axis, bends)
            for i in range(len(path)):
                sizes[i] = abs(bends[i])
            roughness = max((median(sizes[1:-1]) / MEDIAN_OF_NORMAL) ** 2, model.least_scale)
            model.scale[axis] = roughness
            set_aside_spikes(path, axis, bends, roughness)
            doubt_bursts(path, axis, sizes, roughness)
            guess_velocities(path, model, axis)
            for i in range(len(path)):
                # Sharp bends are knots or spikes, and say nothing about the noise.
                square = bends[i] * bends[i] / roughness
                squares[i] += square if square < SHARP * SHARP else 1.0
        keep_within_digits(model)
        doubt_dim_spells(path, model.axes, squares, model.scale)


@kernel
def screen(times: Floats, positions: Floats, offsets: Integers) -> tuple[Floats, Floats, Flags]:
    """For each track: its median and shortest intervals, and whether it ever moves."""
    count = len(offsets) - 1
    medians, shortest, moves = np.ones(count), np.full(count, np.inf), np.zeros(count, np.bool_)
    for track in range(count):
        first, size = offsets[track], offsets[track + 1] - offsets[track]
        intervals = np.empty(size - 1)
        for i in range(size - 1):
            intervals[i] = times[first + i + 1] - times[first + i]
            shortest[track] = min(shortest[track], intervals[i])
            for axis in range(positions.shape[1]):
                moves[track] |= positions[first + i + 1, axis] != positions[first, axis]
        if size > 1:
            medians[track] = median(intervals)
    return medians, shortest, moves
