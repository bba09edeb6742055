"""Filter a track forward, summing over all histories of its kinds and knots.

Each kind has `SLOTS` filters, or guesses at how long ago its segment began. In each interval:

1. Kind k ends with probability dt x the sum of its rates, and passes its weight and its belief to
   the kinds that follow it (Blom and Bar-Shalom 1988). Each starts a new filter at a knot.
2. To make room, one old filter merges into the next older, so time is linear in a track's length.
3. Each filter takes in the next point, and its weight is multiplied by the point's density.

There is at most one knot between two points, and none in the first or last interval. Positions are
measured from the last point, so that single precision is enough.
"""

import numpy as np

from biotempo.core.arrays import Integers, Record, Records, Singles
from biotempo.core.compiled import kernel, step
from biotempo.piecewise._kernels.belief import (
    MOMENTS,
    UNIFORM,
    Belief,
    advance,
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
from biotempo.piecewise._kernels.lanes import Lanes, filled, read, root, total, write
from biotempo.piecewise._kernels.mixture import about_mean, about_zero, add, blend, nothing
from biotempo.piecewise.records import KINDS

SLOTS = 8
PERIOD = 64
# Below this a weight is as good as zero, and arithmetic on it would turn slow.
LEAST_WEIGHT = 1e-18
# Even after a long gap, a segment may have gone on.
MOST_ENDING = 0.9
# A segment runs only if its speed exceeds that of a pause by this many standard errors. Drift and
# slow runs look alike, so a rule by kind would turn on which of them had been learned.
CLEAR = 2

# What the later passes need of each point, once it has been taken in.
FILTERED = np.dtype(
    [
        ("weights", "f4", (SLOTS, KINDS)),
        ("entering", "f4", KINDS),  # weight of a segment that starts before the next point
        ("wild", "f4", KINDS),  # given the kind, the probability that the step was wild...
        ("rising", "f4", KINDS),  # ...that it is running up the first axis...
        ("falling", "f4", KINDS),  # ...or down it
        ("speed", "f4", KINDS),  # expected, counting only runs
        ("velocity", "f4", (3, KINDS)),
        ("squared_velocity", "f4", (3, KINDS)),
        # For each axis: how much the point says of the noise, and that times its squared z-score.
        ("information", "f4", 3),
        ("misfit", "f4", 3),
        ("density", "f4"),  # of the point, given those before it
        ("padding", "f4", KINDS - 7),
    ]
)


def _schedule() -> tuple[Integers, Integers]:
    """The slot that a knot before each point takes, and the slot that absorbs its last holder.

    A knot at a multiple of 2^k keeps its slot for 2^(k+1) points, so old guesses lie further
    apart than young ones, and a weak change lives until its evidence arrives. Slot 0 starts as
    "no knot yet", and is never vacated.
    """
    born = np.array([0] + [-1] * (SLOTS - 1))
    slots, heirs = np.zeros((2, PERIOD), dtype=np.int64)
    for birth in range(1, 4 * PERIOD):
        slot = min((birth & -birth).bit_length(), SLOTS - 1)
        slots[birth % PERIOD] = slot
        heirs[birth % PERIOD] = np.argmax(np.where(born < born[slot], born, -1))
        born[slot] = birth
    return slots, heirs


SLOT, HEIR = _schedule()


@step
def leaving_rates(motion: Record, room: Singles) -> Lanes:
    """The rate at which each kind ends. `room` is any row that may be overwritten."""
    for kind in range(KINDS):
        room[kind] = total(read(motion.rates, (kind,)))
    return read(room, ())


@step
def time_at_risk(path: Records, i: int, leaving: Lanes) -> Lanes:
    """What multiplies each kind's rates to give its chances in the interval after point i."""
    dt = path[i + 1].interval if 0 < i < len(path) - 2 else 1e-9
    return min(dt, MOST_ENDING / leaving)


@step
def kind_weights(now: Record) -> Lanes:
    """The weight of each kind, over its slots."""
    weight = filled(0.0)
    for slot in range(SLOTS):
        weight += read(now.weights, (slot,))
    return weight


@step
def pooled(bank: Singles, axis: int, now: Record, weight: Lanes) -> Belief:
    """Each kind's moments about zero, over its slots. Notes its velocity too."""
    moments, normaliser = nothing(), 1 / weight
    for slot in range(SLOTS):
        share = read(now.weights, (slot,)) * normaliser
        moments = add(moments, share, about_zero(load(bank, slot, axis)))
    write(now.velocity, (axis,), moments.v)
    write(now.squared_velocity, (axis,), moments.vv)
    return moments


@step
def note_runs(bank: Singles, axes: int, now: Record, weight: Lanes, pause_speed: float) -> None:
    """Note how much of each kind is clearly faster than a pause, and which way."""
    fast = rising = speed = filled(0.0)
    for slot in range(SLOTS):
        squared_speed = variance = filled(0.0)
        for axis in range(axes):
            b = load(bank, slot, axis)
            squared_speed += b.v * b.v
            variance += b.vv
        share = read(now.weights, (slot,)) * (squared_speed > pause_speed**2 + CLEAR**2 * variance)
        fast += share
        speed += share * root(squared_speed)
        rising += share * (read(bank, (slot, 0, 1)) > 0.0)
    write(now.speed, (), speed / weight)
    write(now.rising, (), rising / weight)
    write(now.falling, (), (fast - rising) / weight)


@step
def pass_on_weights(ending: Lanes, motion: Record, sources: Singles) -> Lanes:
    """The weight that enters each kind. Fills `sources` with the share that each kind gave."""
    write(sources, (KINDS,), ending)
    entering = filled(1e-36)
    for kind in range(KINDS):
        entering += sources[KINDS, kind] * read(motion.rates, (kind,))
    normaliser = 1 / entering
    for kind in range(KINDS):
        write(sources, (kind,), sources[KINDS, kind] * read(motion.rates, (kind,)) * normaliser)
    return entering


@step
def pass_on_beliefs(bank: Singles, axis: int, sources: Singles) -> Belief:
    """The belief that each kind inherits, from the pooled moments in the bank's spare row."""
    moments = nothing()
    for kind in range(KINDS):
        moments = add(moments, read(sources, (kind,)), of_kind(bank, SLOTS, axis, kind))
    return about_mean(moments)


@step
def predict(
    bank: Singles,
    scores: Singles,
    point: Record,
    moved: float,
    track: Record,
    motion: Record,
    axis: int,
) -> None:
    """Advance every filter of one axis to a point, and add to its squared z-score and precision."""
    dt, growth = point.interval, read(motion.growth, (axis,))
    phi, (r, tether) = correlation(track, dt), noise_at(point, track, axis)
    for slot in range(SLOTS):
        b = advance(shifted(load(bank, slot, axis), -moved), dt, growth * dt, phi, tether)
        store(bank, slot, axis, b)
        seen = innovation(b, 0.0, r, growth * min(dt, 1.0))
        squares, precision = seen.miss * seen.miss * seen.precision, seen.precision
        if axis > 0:
            squares += read(scores, (0, slot))
            precision *= read(scores, (1, slot))
        write(scores, (0, slot), squares)
        write(scores, (1, slot), precision)


@step
def weigh(now: Record, scores: Singles, wild: float) -> None:
    """Reward each filter for its prediction, and leave its trust in `scores`."""
    weights, doubted = filled(1e-36), filled(0.0)
    for slot in range(SLOTS):
        density, trust = likelihood(read(scores, (0, slot)), read(scores, (1, slot)), wild)
        weight = read(now.weights, (slot,)) * density
        write(now.weights, (slot,), weight)
        write(scores, (0, slot), trust)
        weights += weight
        doubted += weight * (1 - trust)
    write(now.wild, (), doubted / weights)
    now.density = total(weights)
    for slot in range(SLOTS):
        write(now.weights, (slot,), read(now.weights, (slot,)) * (1 / now.density) + LEAST_WEIGHT)


@step
def update(
    bank: Singles,
    scores: Singles,
    now: Record,
    point: Record,
    track: Record,
    motion: Record,
    axis: int,
) -> None:
    """Take in a point on one axis, and note what it says of the size of the noise."""
    exposed = read(motion.growth, (axis,)) * min(point.interval, 1.0)
    r, tether = noise_at(point, track, axis)
    information = misfit = filled(0.0)
    for slot in range(SLOTS):
        b, trust = load(bank, slot, axis), read(scores, (0, slot))
        seen = innovation(b, 0.0, r, exposed)
        store(bank, slot, axis, rounded_up(correct(b, seen, trust, motion.jumps), b))
        weight = read(now.weights, (slot,)) * trust * seen.precision
        information += weight
        misfit += weight * seen.miss * seen.miss * seen.precision
    # The least variance that the noise leaves in a prediction.
    floor = 0.0 if point.stray else r + tether * (1 - track.phi**2)
    now.information[axis], now.misfit[axis] = floor * total(information), floor * total(misfit)


@kernel
def filter_forward(
    path: Records,
    track: Record,
    motion: Record,
    pause_speed: float,
    filtered: Records,
    inherited: Singles,
) -> None:
    """Fill `filtered`, and `inherited` with the belief that each kind would take over at a knot."""
    axes, wild = track.axes, wild_density(track, motion)
    bank = np.empty((SLOTS + 1, axes, MOMENTS, KINDS), np.float32)
    scores = np.empty((2, SLOTS, KINDS), np.float32)
    sources = np.empty((KINDS + 1, KINDS), np.float32)
    leaving, now = leaving_rates(motion, sources[0]), filtered[0]
    for slot in range(SLOTS):
        write(now.weights, (slot,), read(motion.shares, ()) * int(slot == 0) + LEAST_WEIGHT)
        for axis in range(axes):
            mean, variance = read(motion.mean, (axis,)), read(motion.variance, (axis,))
            r, tether = noise_at(path[0], track, axis)
            b = first_belief(mean, variance, read(motion.growth, (axis,)), r, tether)
            store(bank, slot, axis, b)
    now.density = 1.0
    write(now.wild, (), filled(0.0))
    for i in range(len(path)):
        now = filtered[i]
        weight = kind_weights(now)
        if pause_speed >= 0:
            note_runs(bank, axes, now, weight, pause_speed)
        for axis in range(axes):
            store(bank, SLOTS, axis, pooled(bank, axis, now, weight))
        if i == len(path) - 1:
            break

        point, following = path[i + 1], filtered[i + 1]
        dt, at_risk = point.interval, time_at_risk(path, i, leaving)
        entering = pass_on_weights(weight * at_risk, motion, sources)
        write(now.entering, (), entering)
        young, heir = SLOT[(i + 1) % PERIOD], HEIR[(i + 1) % PERIOD]
        merged = read(now.weights, (young,)) + read(now.weights, (heir,))
        share, staying = read(now.weights, (young,)) / merged, 1 - at_risk * leaving
        for slot in range(SLOTS):
            write(following.weights, (slot,), read(now.weights, (slot,)) * staying)
        write(following.weights, (heir,), merged * staying)
        write(following.weights, (young,), entering)
        for axis in range(axes):
            store(bank, heir, axis, blend(load(bank, heir, axis), load(bank, young, axis), share))
            b = pass_on_beliefs(bank, axis, sources)
            store(inherited, i, axis, b)
            mean, variance = read(motion.mean, (axis,)), read(motion.variance, (axis,))
            store(bank, young, axis, turn(b, dt / 2, UNIFORM * dt * dt, mean, variance))
            moved = point.position[axis] - path[i].position[axis]
            predict(bank, scores, point, moved, track, motion, axis)
        weigh(following, scores, wild)
        for axis in range(axes):
            update(bank, scores, following, point, track, motion, axis)
