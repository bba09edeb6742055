"""From where a tip is to one coordinate along its microtubule."""

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.data import Tracks

# A path counts as curved when a parabola removes this share of its scatter about a straight line...
CURVED_SHARE = 0.5
# ...with enough points that chance would not.
CURVE_POINTS = 20


def along_microtubules(tracks: Tracks) -> tuple[Floats, Flags]:
    """Each point's coordinate, and for each track whether that is a length from a given seed.

    Without a seed, a coordinate may rise or fall with growth.
    """
    table, starts, sizes = tracks.table, tracks.offsets[:-1], np.diff(tracks.offsets)
    positions = np.column_stack([table[axis].to_numpy() for axis in tracks.axes])
    is_line = len(tracks.axes) == 1
    along = positions[:, 0] if is_line else along_paths(positions, starts, sizes)
    seed_columns = [f"seed_{axis}" for axis in tracks.axes[:2]]
    if is_length(tracks) or not set(seed_columns) <= set(table):
        return along, np.zeros(len(tracks), bool)

    from_seed = positions.copy()
    from_seed[:, :2] -= table[seed_columns].to_numpy()
    # A seed has no z, so it is taken to be level with the point that is nearest to it.
    if from_seed.shape[1] == 3:
        nearest = np.lexsort((np.hypot(*from_seed[:, :2].T), np.repeat(starts, sizes)))[starts]
        from_seed[:, 2] -= np.repeat(from_seed[nearest, 2], sizes)
    if is_line:
        sides = np.where(np.add.reduceat(from_seed[:, 0], starts) < 0, -1.0, 1.0)
        lengths = from_seed[:, 0] * np.repeat(sides, sizes)
    else:
        lengths = np.linalg.norm(from_seed, axis=1)
    seeded = np.isfinite(np.add.reduceat(lengths, starts))
    return np.where(np.repeat(seeded, sizes), lengths, along), seeded


def is_length(tracks: Tracks) -> bool:
    """Whether the source gave lengths, which are taken as they are."""
    return tracks.position_kind == "length" and len(tracks.axes) == 1


def along_paths(positions: Floats, starts: Integers, sizes: Integers) -> Floats:
    """Distance along each track's main axis, or along a parabola where the path clearly bends."""

    def mean(values: Floats) -> Floats:
        return np.repeat((np.add.reduceat(values, starts).T / sizes).T, sizes, axis=0)

    centred = positions - mean(positions)
    scatter = np.add.reduceat(centred[:, :, None] * centred[:, None, :], starts)
    axes = np.repeat(np.linalg.eigh(scatter)[1][:, :, -1], sizes, axis=0)
    along = np.sum(centred * axes, axis=1)
    across = centred - along[:, None] * axes

    # `across` is already unrelated to 1 and to `along`, so one more term completes the parabola.
    tiny = np.finfo(float).tiny
    tilt = mean(along**3) / (mean(along**2) + tiny)
    bow = along**2 - tilt * along - mean(along**2)
    bend = mean(bow[:, None] * across) / (mean(bow**2)[:, None] + tiny)
    curvature = np.linalg.norm(bend, axis=1)
    is_curved = curvature**2 * mean(bow**2) > CURVED_SHARE * mean(np.sum(across**2, axis=1))
    is_curved &= np.repeat(sizes >= CURVE_POINTS, sizes)

    scale = np.where(is_curved, 2 * curvature, 1.0)
    slope = scale * (along - tilt / 2)
    arc = (slope * np.hypot(1, slope) + np.arcsinh(slope)) / (2 * scale)
    distances: Floats = np.where(is_curved, arc, along)
    return distances
