"""Bends, chords and the plausible envelope. The last axis of an array runs along the course."""

import numpy as np

from biotempo.core.arrays import Floats

THIRDS = np.array([1 / 3, 2 / 3])
# Nearly collinear points are given this share of the series' largest bend.
LEAST_BEND = 1e-6
ROUNDING = 1e-13


def chords(values: Floats) -> Floats:
    """The straight lines between measured points, at the two guides of each interval."""
    guides = values[..., :-1, None] + np.diff(values)[..., None] * THIRDS
    return np.reshape(guides, (*values.shape[:-1], -1))


def guide_units(positions: Floats) -> Floats:
    """For each guide, the height of one of the solvers' units: a third of its interval."""
    return np.repeat(np.diff(positions) / 3, 2)


def bends_of(positions: Floats, values: Floats) -> Floats:
    """Series x measured points: the change of slope, which is 0 at the two ends."""
    return np.pad(np.diff(np.diff(values) / np.diff(positions)), ((0, 0), (1, 1)))


def signed_bends(positions: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Bends with none left at zero, each series over its largest; and that largest.

    Collinear points are no evidence of an inflexion, so they take the sign of the bend before.
    """
    bends, lengths = bends_of(positions, values)[:, 1:-1], np.diff(positions)
    noise = (
        ROUNDING * abs(values).max(axis=1, keepdims=True) / np.minimum(lengths[1:], lengths[:-1])
    )
    is_real = abs(bends) > noise
    sizes = np.where(is_real, abs(bends), 0.0)
    largest = sizes.max(axis=1, keepdims=True)
    own_or_first = np.where(is_real, np.arange(bends.shape[1]), is_real.argmax(axis=1)[:, None])
    leader = np.take_along_axis(bends, np.maximum.accumulate(own_or_first, axis=1), axis=1)
    sizes = np.maximum(sizes / np.where(largest > 0, largest, 1.0), LEAST_BEND)
    return np.pad(np.copysign(sizes, leader), ((0, 0), (1, 1))), largest[:, 0]


def neighbouring_chords(bends: Floats) -> Floats:
    """3 x series x guides: an interval's chord and its neighbours', extended, in solvers' units."""
    before = -bends[:, :-1, None] * [1, 2]
    after = -bends[:, 1:, None] * [2, 1]
    return np.stack([np.zeros_like(before), before, after]).reshape(3, len(bends), -1)


def guide_bounds(bends: Floats) -> Floats:
    """Series x guides x 2: from the lowest to the highest of those three lines."""
    lines = neighbouring_chords(bends)
    return np.stack([lines.min(axis=0), lines.max(axis=0)], axis=-1)


def envelope(positions: Floats, means: Floats, margins: Floats) -> Floats:
    """Series x guides x 2: the union of the envelopes, over both ends of each mean's margin."""
    # A line passes through two neighbouring points, so four patterns of signs hold its extremes.
    alternating = (-1.0) ** np.arange(len(positions))
    level = np.ones(len(positions))
    corners = np.vstack(
        [means + margins * signs for signs in (level, -level, alternating, -alternating)]
    )
    heights = neighbouring_chords(bends_of(positions, corners)) * guide_units(positions)
    lines = (chords(corners) + heights).reshape(12, len(means), -1)
    return np.stack([lines.min(axis=0), lines.max(axis=0)], axis=-1)
