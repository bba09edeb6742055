"""The path through given knots, by the smoother of Bryson and Frazier, which inverts no matrix.

Every segment has a free velocity here, a pause too, so that it is measured and has an error. The
backward pass carries the gradient and curvature of the later points' log likelihood, h and H. They
turn a filtered belief (x, P) into the smoothed one: x + P h, with covariance P - P H P.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers, Record, Records
from biotempo.core.compiled import kernel, step
from biotempo.piecewise._kernels.belief import (
    MOMENTS,
    Belief,
    Innovation,
    advance,
    correct,
    correlation,
    first_belief,
    innovation,
    noise_at,
    shifted,
    turn,
)
from biotempo.piecewise.records import STATES

# The prior on velocities is this many times wider than the track's fastest, and so says nothing.
VAGUE = 10


@step
def hindsight(h: Belief, seen: Innovation) -> Belief:
    """Add a point to the gradient and curvature, which are held as a belief's two moments."""
    precision = seen.precision
    p, v, u = precision * seen.with_p, precision * seen.with_v, precision * seen.with_u
    pull = seen.miss * precision - (p * h.p + v * h.v + u * h.u)
    hp = h.pp * p + h.pv * v + h.pu * u
    hv = h.pv * p + h.vv * v + h.vu * u
    hu = h.pu * p + h.vu * v + h.uu * u
    gain = precision + p * hp + v * hv + u * hu
    return Belief(
        p=h.p + pull,
        v=h.v,
        u=h.u + pull,
        pp=h.pp - 2 * hp + gain,
        pv=h.pv - hv,
        pu=h.pu - hp - hu + gain,
        vv=h.vv,
        vu=h.vu - hv,
        uu=h.uu - 2 * hu + gain,
    )


@step
def retreat(h: Belief, moved: float, kept: float, phi: float) -> Belief:
    """Carry hindsight back an interval, in which p gained v x `moved`, and v was `kept` or not."""
    pv = moved * h.pp + kept * h.pv
    return Belief(
        p=h.p,
        v=moved * h.p + kept * h.v,
        u=phi * h.u,
        pp=h.pp,
        pv=pv,
        pu=phi * h.pu,
        vv=moved * pv + kept * (moved * h.pv + kept * h.vv),
        vu=phi * (moved * h.pu + kept * h.vu),
        uu=phi * phi * h.uu,
    )


@step
def record_line(segment: Record, axis: int, b: Belief, h: Belief) -> None:
    """Apply hindsight to the filtered belief at a segment's last point, and note the line there."""
    segment.fitted[axis] = b.p + b.pp * h.p + b.pv * h.v + b.pu * h.u
    segment.velocity[axis] = b.v + b.pv * h.p + b.vv * h.v + b.vu * h.u
    learned = b.pv * b.pv * h.pp + b.vv * b.vv * h.vv + b.vu * b.vu * h.uu
    learned += 2 * (b.pv * b.vv * h.pv + b.pv * b.vu * h.pu + b.vv * b.vu * h.vu)
    segment.velocity_variance[axis] = b.vv - learned


@step
def wild_variance(path: Records, i: int, track: Record, axis: int) -> float:
    """A variance that leaves a wild step to point i free; 0 for an ordinary one."""
    if path[i].wild < 0.5:
        return 0.0
    moved: float = path[i].position[axis] - path[i - 1].position[axis]
    return VAGUE**2 * (moved**2 + float(track.scale[axis]))


@step
def compare(
    b: Belief, path: Records, i: int, track: Record, axis: int, growth: float
) -> Innovation:
    """The innovation at a point. A wild point has no weight."""
    point = path[i]
    r = noise_at(point, track, axis)[0]
    if point.wild >= 0.5:
        r += VAGUE**4 * ((point.position[axis] - b.p) ** 2 + r)
    return innovation(b, point.position[axis], r, growth * min(point.interval, 1.0))


@step
def mean_growth(segment: Record, axis: int) -> float:
    """One rate of diffusion for a whole segment makes its line end where its walk does."""
    return float(segment.growth[axis] / segment.points)


@step
def smooth_axis(
    path: Records, segments: Records, track: Record, axis: int, jumps: float, predicted: Floats
) -> tuple[float, float]:
    """Fit one axis. Returns the sums of squared z-scores, and of products of successive ones."""
    vague = VAGUE**2 * (track.fastest**2 + track.scale[axis])
    r, tether = noise_at(path[0], track, axis)
    row, growth = 0, mean_growth(segments[0], axis)
    b = shifted(first_belief(0.0, vague, growth, r, tether), path[0].position[axis])
    squares = lagged = z_score = 0.0
    for i in range(1, len(path)):
        dt = path[i].interval
        if path[i - 1].to_knot >= 0:
            b = turn(b, path[i - 1].to_knot, 0.0, 0.0, vague)
            row, growth = row + 1, mean_growth(segments[row + 1], axis)
        spread = growth * dt + jumps * wild_variance(path, i, track, axis)
        b = advance(b, dt, spread, correlation(track, dt), noise_at(path[i], track, axis)[1])
        for moment in range(MOMENTS):
            predicted[i, moment] = b[moment]
        seen = compare(b, path, i, track, axis, growth)
        b = correct(b, seen, 1.0, 0.0)
        previous, z_score = z_score, seen.miss * math.sqrt(seen.precision)
        squares += z_score * z_score
        lagged += z_score * previous
    later = Belief(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    for i in range(len(path) - 1, 0, -1):
        point, m = path[i], predicted[i]
        b = Belief(m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8])
        seen = compare(b, path, i, track, axis, mean_growth(segments[row], axis))
        if point.to_knot >= 0 or i == len(path) - 1:
            record_line(segments[row], axis, correct(b, seen, 1.0, 0.0), later)
        later = hindsight(later, seen)
        point.jump[axis] = jumps * wild_variance(path, i, track, axis) * later.p
        phi = correlation(track, point.interval)
        if path[i - 1].to_knot >= 0:
            later, row = retreat(later, path[i - 1].to_knot, 0.0, phi), row - 1
        else:
            later = retreat(later, point.interval, 1.0, phi)
    return squares, lagged


@kernel
def smooth_tracks(
    points: Records,
    offsets: Integers,
    tracks: Records,
    segments: Records,
    first_segments: Integers,
    chosen: Integers,
    jumps: float,
) -> None:
    """Fit each chosen track's path through its marked knots.

    Each segment gets the fitted position at its last point, the velocity and its variance. At its
    first point that variance would be a small difference of large numbers.
    """
    for index in chosen:
        path, track = points[offsets[index] : offsets[index + 1]], tracks[index]
        own = segments[first_segments[index] : first_segments[index + 1]]
        predicted, free = np.empty((len(path), MOMENTS)), len(path) - len(own) - 1
        for point in path:
            free -= point.stray or point.wild >= 0.5
        squares, lagged = 1e-300, 0.0
        for axis in range(track.axes):
            sums = smooth_axis(path, own, track, axis, jumps, predicted)
            squares, lagged = squares + sums[0], lagged + sums[1]
        track.mean_squared_innovation = squares / (track.axes * max(free, 1))
        track.residual_correlation = lagged / squares


@kernel
def sum_segments(points: Records, firsts: Integers, lasts: Integers, segments: Records) -> None:
    """Add each point to its segment's sums."""
    for row in range(len(segments)):
        segment = segments[row]
        for i in range(firsts[row], lasts[row] + 1):
            point = points[i]
            segment.points += 1
            segment.moving += point.moving
            segment.distance += point.speed * point.interval
            for axis in range(3):
                segment.growth[axis] += point.growth[axis]
            for state in range(STATES):
                segment.state[state] += point.state[state]
                segment.ended[state] += point.ended[state]
                segment.time[state] += point.state[state] * point.interval
