"""The passes over a batch: the points of many tracks, and the offsets at which they start.

A track starts from the batch's motion, and learns what is its own by expectation-maximisation: the
size of its noise, how that changes along it, and its rates.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers, Record, Records, Singles
from biotempo.core.compiled import kernel, step
from biotempo.piecewise._kernels.backward import count_switches, weigh_states
from biotempo.piecewise._kernels.belief import MOMENTS
from biotempo.piecewise._kernels.forward import FILTERED, filter_forward
from biotempo.piecewise._kernels.knots import choose_knots
from biotempo.piecewise._kernels.lanes import filled, read, total, write
from biotempo.piecewise.records import COUNTS, KINDS

MOST_PASSES = 5
# Learning stops once a pass would gain less log likelihood than this, in up to 1,000 points.
CONVERGED = 3.0
# The batch's typical noise counts as this many of a track's own points...
BATCH_POINTS = 20
# ...and each of its rates as this many of a track's own switches.
BATCH_SWITCHES = 4.0
# Changes in the noise, as when a particle bleaches or blurs, are followed over 2 x 30 + 1 points...
HALF_SPELL = 30
# ...once they exceed this many standard errors.
CLEAR = 2.0
# No spell has less than this share of its track's noise, as positions that are clipped would.
LEAST_DIMNESS = 0.4
# The variance of velocities is at most this many times that of a bend, or digits would run out.
WIDEST = 1e5


@step
def workspace(offsets: Integers, axes: int) -> tuple[Records, Singles]:
    """Room for the forward pass over the longest track."""
    longest = 0
    for index in range(len(offsets) - 1):
        longest = max(longest, offsets[index + 1] - offsets[index])
    return np.empty(longest, FILTERED), np.empty((longest, axes, MOMENTS, KINDS), np.float32)


@step
def make_room_for(track: Record, motion: Record) -> None:
    """Fit the walks to the track's axes, and widen the last kind to its fastest motion."""
    for axis in range(track.axes):
        write(motion.growth, (axis,), read(motion.growth, (axis,)) * (1 - track.coarser[axis]))
        motion.variance[axis, -1] = max(motion.variance[axis, -1], track.fastest**2 / 2)
        track.least_scale = max(track.least_scale, motion.variance[axis, -1] / WIDEST)
    for axis in range(track.axes):
        track.scale[axis] = max(track.scale[axis], track.least_scale)


@step
def learn_scale(track: Record, axis: int, ratio: float, steps: float) -> float:
    """Update the size of an axis's noise. Returns the log likelihood that this should gain."""
    own = track.scale[axis] * ratio
    scale = track.typical_scale * (own / track.typical_scale) ** (steps / (steps + BATCH_POINTS))
    if scale < track.tolerance * track.least_scale:
        scale = track.least_scale
    change = math.log(scale / track.scale[axis])
    track.scale[axis] = scale
    return steps * change * change / 4


@step
def learn_dimness(path: Records, sums: Floats, least: float, dimness: Floats) -> float:
    """Follow the noise along a track, from running sums of misfit and of information."""
    last, gain = len(path) - 1, 0.0
    overall = sums[last, 0] / sums[last, 1]
    for i in range(len(path)):
        low, high = max(i - HALF_SPELL - 1, 0), min(i + HALF_SPELL, last)
        information = sums[high, 1] - sums[low, 1] + 1
        ratio = ((sums[high, 0] - sums[low, 0]) / overall + 1) / information
        # Close to the logarithm of the ratio, whose variance is 2 / information.
        change = 2 * (ratio - 1) / (ratio + 1)
        believed = max(1 - CLEAR**2 * 2 / (information * change * change + 1e-12), 0.0)
        dimness[i] = max(1 + believed * (ratio - 1), least)
        gain += (dimness[i] - path[i].dimness) ** 2 / (4 * dimness[i] * path[i].dimness)
    return gain


@step
def adopt(path: Records, dimness: Floats) -> None:
    """Give each point its dimness."""
    for i in range(len(path)):
        path[i].dimness = dimness[i]


@kernel
def learn_noise(path: Records, track: Record, filtered: Records) -> tuple[float, Floats]:
    """Update a track's noise. Returns the log likelihood that should gain, and the dimness."""
    sums, dimness, gain = np.full((len(path), 2), 1e-9), np.empty(len(path)), 0.0
    for axis in range(track.axes):
        misfit = information = 1e-9
        for i in range(1, len(path)):
            misfit += filtered[i].misfit[axis] * path[i].dimness
            information += filtered[i].information[axis]
            sums[i, 0] += misfit
            sums[i, 1] += information
        gain += learn_scale(track, axis, misfit / information, len(path) - 1.0)
    least = max(track.least_scale / track.scale[0], LEAST_DIMNESS)
    return gain + track.axes * learn_dimness(path, sums, least, dimness), dimness


@step
def learn_rates(own: Record, batch: Record, counts: Record) -> float:
    """A track's own rates: the posterior means, under gamma priors about the batch's."""
    gain, moves = filled(0.0), read(batch.moves, ())
    starts = expected = 1.0
    for source in range(KINDS):
        if not batch.moves[source]:
            starts += total(moves * read(counts.switches, (source,)))
            expected += total(moves * read(batch.rates, (source,))) * counts.time[source]
    for source in range(KINDS):
        usual, switches = read(batch.rates, (source,)), read(counts.switches, (source,))
        if not batch.moves[source]:
            usual *= 1 + moves * (starts / expected - 1)
        rates = usual * (BATCH_SWITCHES + switches) / (BATCH_SWITCHES + usual * counts.time[source])
        change = rates / (read(own.rates, (source,)) + 1e-30)
        gain += switches * (change - 1) * (change - 1) / (2 * change + 1e-30)
        write(own.rates, (source,), rates)
    return float(total(gain))


@kernel
def weigh_tracks(
    points: Records, offsets: Integers, tracks: Records, motions: Records, learning: bool
) -> tuple[Floats, Records]:
    """Each point's density given those before it.

    When `learning`, also updates each track's noise, and returns its expected counts.
    """
    densities, counts = np.empty(len(points)), np.zeros(len(tracks) * learning, COUNTS)
    filtered, inherited = workspace(offsets, tracks["axes"].max())
    own = motions.copy()
    for index in range(len(tracks)):
        path, track = points[offsets[index] : offsets[index + 1]], tracks[index]
        own[0] = motions[0]
        make_room_for(track, own[0])
        filter_forward(path, track, own[0], -1.0, filtered, inherited)
        for i in range(len(path)):
            densities[offsets[index] + i] = filtered[i].density
        if learning:
            count_switches(path, track.axes, own[0], filtered, counts[index])
            adopt(path, learn_noise(path, track, filtered)[1])
    return densities, counts


@kernel
def find_knots(
    points: Records, offsets: Integers, tracks: Records, motions: Records, pause_speed: float
) -> None:
    """Learn what is each track's own, and mark its states and knots."""
    filtered, inherited = workspace(offsets, tracks["axes"].max())
    # A record does not keep its array alive, so these must outlast the loop.
    own, counts = motions.copy(), np.zeros(2, COUNTS)
    next_motion, next_track = motions.copy(), tracks[:1].copy()
    for index in range(len(tracks)):
        path, track = points[offsets[index] : offsets[index + 1]], tracks[index]
        own[0] = motions[0]
        make_room_for(track, own[0])
        next_motion[0], next_track[0] = own[0], track
        filter_forward(path, track, own[0], pause_speed, filtered, inherited)
        for _ in range(MOST_PASSES - 1):
            counts[0] = counts[1]
            count_switches(path, track.axes, own[0], filtered, counts[0])
            gain, dimness = learn_noise(path, next_track[0], filtered)
            gain += learn_rates(next_motion[0], motions[0], counts[0])
            if gain < CONVERGED * max(len(path) / 1000, 1):
                break
            own[0], tracks[index] = next_motion[0], next_track[0]
            adopt(path, dimness)
            filter_forward(path, track, own[0], pause_speed, filtered, inherited)
        weigh_states(path, track.axes, own[0], filtered)
        choose_knots(path, track, own[0], filtered, inherited)
