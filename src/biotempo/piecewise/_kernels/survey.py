"""A first look at each track, which needs no model: how rough it is, and which points to doubt.

All of it rests on bends. A point's bend is twice its distance from the chord between its
neighbours: for even times, the second difference. Motion leaves it at zero except at a knot.
"""

import math

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Record, Records
from biotempo.core.compiled import kernel, step
from biotempo.piecewise._kernels.belief import FAR

MEDIAN_OF_NORMAL = 0.6745
# Under white noise, a bend has this many times the variance of a point.
BEND_VARIANCE = 6
# A bend of this many standard deviations is not noise.
SHARP = 4
# A spike must also stand out from the bends within this many points, which may be diffusing.
NEARBY = 6
# A burst is a window of 2 x 7 + 1 points whose median bend is twice the track's.
HALF_BURST, BURST = 7, 2
# A track that stands exactly still in this share of its steps has rounded positions.
STANDSTILLS = 0.05
# Noise is never taken as less than this share of a usual step.
FINEST = 1e-3


@step
def ranked(values: Floats, rank: int) -> float:
    """The value with `rank` others below it, by Hoare's selection with no branch to mispredict."""
    pool, size = values.copy(), len(values)
    while size:
        # Not the middle, where a symmetric curve would have its extreme every time.
        pivot, below, within = pool[size * 3 // 8], 0, 0
        for i in range(size):
            below += pool[i] < pivot
            within += pool[i] <= pivot
        if below <= rank < within:
            return float(pivot)
        side, rank, kept = (1.0, rank, 0) if rank < below else (-1.0, rank - within, 0)
        for i in range(size):
            pool[kept] = value = pool[i]
            kept += side * value < side * pivot
        size = kept
    return math.nan


@kernel
def median(values: Floats) -> float:
    """As NumPy's, which numba is slow to compile and to run."""
    low, high = (len(values) - 1) // 2, len(values) // 2
    return (ranked(values, low) + ranked(values, high)) / 2


@step
def measure_bends(path: Records, axis: int, bends: Floats) -> None:
    """Fill in the bend at every point. The two ends have none."""
    bends[0] = bends[-1] = 0.0
    for i in range(1, len(path) - 1):
        before, after = path[i].interval, path[i + 1].interval
        chord = path[i - 1].position[axis] * after + path[i + 1].position[axis] * before
        bends[i] = 2 * (path[i].position[axis] - chord / (before + after))


@step
def stands_out(bends: Floats, i: int, roughness: float) -> bool:
    """Whether a bend is sharp, for its track and among its neighbours beyond the next."""
    square = bends[i] * bends[i] / SHARP**2
    if square <= roughness:
        return False
    rivals = 0
    for j in range(max(i - NEARBY, 0), min(i + NEARBY + 1, len(bends))):
        rivals += abs(j - i) > 1 and bends[j] * bends[j] > square
    return rivals < NEARBY // 2 + 1


@step
def set_aside(point: Record, axis: int, error: float) -> None:
    """Put a stray point back on the path, where it can do no harm, and give it no weight."""
    point.position[axis] -= error
    point.stray = True


@step
def set_aside_spikes(path: Records, axis: int, bends: Floats, roughness: float) -> None:
    """Set aside single points that leave the path and return, and ends that leave it.

    A filter cannot tell them from a change of velocity at a track's end or just after a knot.
    A spike of height h bends its neighbourhood by -h, 2h, -h, where a knot bends one way only.
    """
    last = len(path) - 1
    for i in range(1, last):
        if stands_out(bends, i, roughness):
            square, before, after = bends[i] ** 2, path[i].interval, path[i + 1].interval
            left = i == 1 or -square < bends[i - 1] * bends[i] < -square / 4
            right = i == last - 1 or -square < bends[i + 1] * bends[i] < -square / 4
            if left and right:
                set_aside(path[i], axis, bends[i] / 2)
            elif i == 1 and abs(bends[2]) < abs(bends[1]):
                set_aside(path[0], axis, -bends[i] / 2 * (before + after) / after)
            elif i == last - 1 and abs(bends[i - 1]) < abs(bends[i]):
                set_aside(path[last], axis, -bends[i] / 2 * (before + after) / before)


@step
def mark_bursts(path: Records, sizes: Floats, roughness: float) -> None:
    """Note the further error in bursts, as when a tracker flits between two objects."""
    limit, width = BURST * MEDIAN_OF_NORMAL * math.sqrt(roughness), 2 * HALF_BURST + 1
    above = 0
    for i in range(len(path)):
        above += sizes[i] > limit
        if i >= width:
            above -= sizes[i - width] > limit
        if i >= width - 1 and above > HALF_BURST:
            local = (median(sizes[i + 1 - width : i + 1]) / MEDIAN_OF_NORMAL) ** 2 / roughness
            path[i - HALF_BURST].burst = max(
                path[i - HALF_BURST].burst, (local - BURST) / BEND_VARIANCE
            )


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
def fastest_speed(path: Records, axis: int, may_jump: bool) -> float:
    """The highest speed between steady positions; over two steps, if the track `may_jump`."""
    fastest = previous = 0.0
    steady = path[0].position[axis]
    for i in range(1, len(path)):
        last, steady = steady, steady_position(path, i, axis)
        speed = abs(steady - last) / max(path[i].interval, 1.0)
        fastest, previous = max(fastest, min(speed, previous) if may_jump else speed), speed
    return fastest


@step
def set_aside_far_pairs(path: Records, axis: int, limit: float) -> None:
    """Set aside points further than `limit` from the steady path, such as codes for no value."""
    for i in range(2, len(path) - 2):
        error = path[i].position[axis] - steady_position(path, i, axis)
        if abs(error) > limit:
            set_aside(path[i], axis, error)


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
        point.dimness, point.to_knot = 1.0, -1.0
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
    tracks: Records,
    may_diffuse: bool,
) -> None:
    """Fill in zeroed `points`, and the first guess at each track's noise."""
    for index in range(len(tracks)):
        start, stop = offsets[index], offsets[index + 1]
        path, track = points[start:stop], tracks[index]
        fill_path(path, frames[start:stop], positions[start:stop], turns[index])
        track.least_scale, track.tolerance = least_roughness(positions[start:stop]), 1.0
        bends, sizes = np.empty(len(path)), np.empty(len(path))
        for axis in range(3):
            track.scale[axis] = 1.0
        for axis in range(track.axes):
            measure_bends(path, axis, bends)
            for i in range(len(path)):
                sizes[i] = abs(bends[i])
            roughness = max((median(sizes[1:-1]) / MEDIAN_OF_NORMAL) ** 2, track.least_scale)
            track.scale[axis] = roughness
            set_aside_spikes(path, axis, bends, roughness)
            # A burst looks much like a spell of diffusion, so only a model can tell them apart.
            if not may_diffuse:
                mark_bursts(path, sizes, roughness)
            fastest = fastest_speed(path, axis, may_diffuse)
            set_aside_far_pairs(path, axis, FAR * (fastest + math.sqrt(roughness)))
            track.fastest = max(
                track.fastest, fastest - SHARP * math.sqrt(roughness / BEND_VARIANCE)
            )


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
