"""The direction in which a curved path runs, segment by segment."""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel, step

# A segment this many standard errors from rest has a direction of its own.
MOVING = 4
# The heading remembers about this share of the track's extent, so one jiggle cannot turn it round.
MEMORY = 0.25


@step
def dot(a: Floats, b: Floats) -> float:
    """Scalar product; NumPy's would call BLAS for three numbers."""
    total = 0.0
    for axis in range(len(a)):
        total += a[axis] * b[axis]
    return total


@kernel
def follow_paths(
    offsets: Integers, moves: Floats, z_scores: Floats, main_axes: Floats, extents: Floats
) -> Floats:
    """For each segment, the unit vector along which its velocity is measured.

    That is its own direction, or the opposite when it runs back along the path. A segment that
    may be at rest takes the path's heading, so that sideways noise does not give it a speed.
    """
    directions = np.empty_like(moves)
    for track in range(len(offsets) - 1):
        heading = main_axes[track].copy()
        for segment in range(offsets[track], offsets[track + 1]):
            move = moves[segment]
            sign = 1.0 if dot(move, heading) >= 0 else -1.0
            own = move if z_scores[segment] > MOVING else heading
            length = math.sqrt(dot(own, own))
            for axis in range(len(heading)):
                directions[segment, axis] = own[axis] / length
                if z_scores[segment] > MOVING:
                    directions[segment, axis] *= sign
                heading[axis] = MEMORY * extents[track] * heading[axis] + sign * move[axis]
            length = math.sqrt(dot(heading, heading))
            for axis in range(len(heading)):
                heading[axis] = heading[axis] / length if length > 0 else main_axes[track, axis]
    return directions
