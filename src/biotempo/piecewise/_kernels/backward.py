"""Carry the forward weights back, to give what was true at each point given the whole track.

A filter's posterior weight is divided among those that fed it, in proportion to what they fed (Kim
1994). For a filter that started kind l in an interval, that gives the probability of each switch,

    P(k -> l) = weight(k) x dt x rate(k, l) / entering(l) x posterior(l).

Sums of these are expected counts. They include the events that are too brief to be called.
"""

import numpy as np

from biotempo.core.arrays import Record, Records, Singles
from biotempo.core.compiled import kernel, step
from biotempo.piecewise._kernels.forward import (
    HEIR,
    PERIOD,
    SLOT,
    SLOTS,
    kind_weights,
    leaving_rates,
    time_at_risk,
)
from biotempo.piecewise._kernels.lanes import Lanes, filled, read, total, write
from biotempo.piecewise.records import DIFFUSING, FALLING, KINDS, RISING, STATES


@step
def rates_into(motion: Record) -> Singles:
    """The rates with a row for each kind that is entered, and a spare row."""
    table = np.empty((KINDS + 1, KINDS), np.float32)
    for source in range(KINDS):
        for target in range(KINDS):
            table[target, source] = motion.rates[source, target]
    return table


@step
def pull_on_sources(into: Singles, demand: Lanes) -> Lanes:
    """For each kind k, the sum over l of rate(k, l) x demand(l)."""
    write(into, (KINDS,), demand)
    pull = filled(0.0)
    for target in range(KINDS):
        pull += into[KINDS, target] * read(into, (target,))
    return pull


@step
def unmerge(posterior: Singles, row: int, now: Record, i: int, ended: Lanes) -> Lanes:
    """Take posterior weights from point i + 1 back to point i. Returns each kind's total.

    `ended` is the posterior of the segments that end between them, for a unit of forward weight.
    """
    young, heir = SLOT[(i + 1) % PERIOD], HEIR[(i + 1) % PERIOD]
    of_young, of_heir = read(now.weights, (young,)), read(now.weights, (heir,))
    both = read(posterior, (row, heir)) / (of_young + of_heir)
    write(posterior, (row, young), both * of_young)
    write(posterior, (row, heir), both * of_heir)
    kinds = filled(0.0)
    for slot in range(SLOTS):
        weight = read(posterior, (row, slot)) + ended * read(now.weights, (slot,))
        write(posterior, (row, slot), weight)
        kinds += weight
    return kinds


@step
def accumulate(table: Singles, index: tuple[int, ...], amount: Lanes) -> None:
    """`table[index] += amount`."""
    write(table, index, read(table, index) + amount)


@step
def count_segments(counts: Record, now: Record, axes: int, ended: Lanes) -> None:
    """Add segments that end at a point, where their velocities are best known."""
    accumulate(counts.segments, (), ended)
    for axis in range(axes):
        accumulate(counts.velocity, (axis,), ended * read(now.velocity, (axis,)))
        accumulate(counts.squared_velocity, (axis,), ended * read(now.squared_velocity, (axis,)))


@kernel
def count_switches(
    path: Records, axes: int, motion: Record, filtered: Records, counts: Record
) -> None:
    """Add a track's expected totals to `counts`."""
    into, posterior = rates_into(motion), np.empty((1, SLOTS, KINDS), np.float32)
    leaving, last = leaving_rates(motion, into[KINDS]), filtered[len(path) - 1]
    for slot in range(SLOTS):
        write(posterior, (0, slot), read(last.weights, (slot,)))
    kinds = kind_weights(last)
    count_segments(counts, last, axes, kinds)
    for i in range(len(path) - 2, -1, -1):
        now, at_risk = filtered[i], time_at_risk(path, i, leaving)
        counts.wild += total(kinds * read(filtered[i + 1].wild, ()))
        demand = read(posterior, (0, SLOT[(i + 1) % PERIOD])) / read(now.entering, ())
        ended, weight = at_risk * pull_on_sources(into, demand), kind_weights(now)
        kinds = unmerge(posterior, 0, now, i, ended)
        count_segments(counts, now, axes, ended * weight)
        accumulate(counts.time, (), kinds * at_risk)
        write(into, (KINDS,), weight * at_risk)
        for source in range(KINDS):
            switches = into[KINDS, source] * read(motion.rates, (source,)) * demand
            accumulate(counts.switches, (source,), switches)


@step
def membership(now: Record, motion: Record, state: int) -> Lanes:
    """For each kind, the probability that a segment which ends at a point was in some state."""
    rising, falling = read(now.rising, ()), read(now.falling, ())
    if state == RISING:
        return rising
    if state == FALLING:
        return falling
    diffusing = read(motion.diffuses, ())
    return diffusing if state == DIFFUSING else max(1 - rising - falling - diffusing, 0.0)


@step
def note_kinds(point: Record, now: Record, motion: Record, axes: int, kinds: Lanes) -> None:
    """Note what the kinds' probabilities imply for the step to a point."""
    point.wild = total(kinds * read(now.wild, ()))
    point.moving = total(kinds * read(motion.moves, ()))
    for axis in range(axes):
        point.growth[axis] = total(kinds * read(motion.growth, (axis,)))


@kernel
def weigh_states(path: Records, axes: int, motion: Record, filtered: Records) -> None:
    """Note at each point the probability of each state, and of its having just ended.

    A segment's state depends on its velocity, which is best known at its end. So the posterior is
    split by state there, and each part is carried back on its own, as is its product with speed.
    """
    into, posterior = rates_into(motion), np.empty((STATES + 1, SLOTS, KINDS), np.float32)
    pulls = np.empty((STATES, KINDS), np.float32)
    leaving, last = leaving_rates(motion, into[KINDS]), len(path) - 1
    kinds = kind_weights(filtered[last])
    for state in range(STATES):
        within = membership(filtered[last], motion, state)
        path[last].state[state] = total(kinds * within)
        for slot in range(SLOTS):
            write(posterior, (state, slot), within * read(filtered[last].weights, (slot,)))
    speed = read(filtered[last].speed, ())
    path[last].speed = total(kinds * speed)
    for slot in range(SLOTS):
        write(posterior, (STATES, slot), speed * read(filtered[last].weights, (slot,)))
    for i in range(last - 1, -1, -1):
        note_kinds(path[i + 1], filtered[i + 1], motion, axes, kinds)
        now, at_risk = filtered[i], time_at_risk(path, i, leaving)
        young, normaliser = SLOT[(i + 1) % PERIOD], 1 / read(now.entering, ())
        ended, weight, kinds = filled(0.0), kind_weights(now), filled(0.0)
        for state in range(STATES):
            pull = at_risk * pull_on_sources(into, read(posterior, (state, young)) * normaliser)
            write(pulls, (state,), pull)
            ended += pull
        for state in range(STATES):
            within = membership(now, motion, state)
            path[i + 1].ended[state] = total(weight * within * (ended - read(pulls, (state,))))
            own = unmerge(posterior, state, now, i, within * ended)
            path[i].state[state] = total(own)
            kinds += own
        path[i].speed = total(unmerge(posterior, STATES, now, i, read(now.speed, ()) * ended))
    note_kinds(path[0], filtered[0], motion, axes, kinds)
