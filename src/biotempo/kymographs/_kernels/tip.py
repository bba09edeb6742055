"""Forward-backward for a tip on a grid of places, in three modes.

A growing tip steps by a given distribution, a shortening one falls a geometric number of places,
and a paused one stays. Each row the mode may switch first, and then the tip moves.
"""

import math

import numpy as np

from biotempo.core.arrays import Singles
from biotempo.core.compiled import kernel, step

GROWING, SHORTENING, PAUSED = range(3)
# A lost tip may be found again anywhere. This also keeps every chance far above underflow.
JUMP = np.float32(1e-12)


@kernel
def _move(
    source: Singles, target: Singles, steps: Singles, first: int, fall: float, way: int
) -> None:
    """Move each mode's chances one row on, or with `way` -1 carry them one row back."""
    places = source.shape[1]
    for x in range(places):
        target[GROWING, x], target[PAUSED, x] = JUMP, source[PAUSED, x] + JUMP
    for k in range(len(steps)):
        shift, chance = way * (first + k), steps[k]
        origins, ends = source[GROWING, max(0, -shift) :], target[GROWING, max(0, shift) :]
        for x in range(places - abs(shift)):
            ends[x] += chance * origins[x]
    falling, stop = 0.0, 1 / fall
    for i in range(places):
        x = places - 1 - i if way > 0 else i
        target[SHORTENING, x] = falling + JUMP
        falling = (1 - stop) * falling + stop * source[SHORTENING, x]


@step
def _switch(source: Singles, target: Singles, switches: Singles) -> None:
    for mode in range(3):
        a, b, c = switches[0, mode], switches[1, mode], switches[2, mode]
        for x in range(source.shape[1]):
            target[mode, x] = a * source[0, x] + b * source[1, x] + c * source[2, x]


@kernel
def _weigh(chances: Singles, weights: Singles) -> float:
    """Multiply by a weight for each place, or for each mode and place. Normalise, give the sum."""
    total = np.float32(0)
    for mode in range(3):
        row, weight = chances[mode], weights[mode % len(weights)]
        for x in range(len(row)):
            row[x] *= weight[x]
            total += row[x]
    for mode in range(3):
        for x in range(chances.shape[1]):
            chances[mode, x] /= total
    return float(total)


@kernel
def smooth(
    likelihood: Singles,
    steps: Singles,
    first: int,
    fall: float,
    switches: Singles,
    chances: Singles,
    work: Singles,
) -> float:
    """Turn uniform `chances` (row, mode, place) into the posterior; return the log likelihood.

    `switches` holds the matrix and its transpose, and `work` two arrays of ones, like one row.
    """
    total, way = 0.0, np.sign(len(likelihood))
    moved, future = work[0], work[1]
    for t in range(len(likelihood)):
        if t:
            _switch(chances[t - 1], moved, switches[0])
            _move(moved, chances[t], steps, first, fall, way)
        total += math.log(_weigh(chances[t], likelihood[t : t + 1]))
    for t in range(len(likelihood) - 1, -1, -1):
        _weigh(chances[t], future)
        _weigh(future, likelihood[t : t + 1])
        _move(future, moved, steps, first, fall, -way)
        _switch(moved, future, switches[1])
    return total
