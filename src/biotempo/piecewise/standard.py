"""Tracks in the engine's own coordinates, where results cannot depend on units or orientation."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.piecewise._kernels import survey
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.records import POINT, TRACK

# An axis with less than this share of the first one's variance holds only rounding error.
FLAT = 1e-12
# Under equal noise, the median root mean square of two axes over the median size on one.
PLANE_OVER_LINE = 1.234


@dataclass(frozen=True, eq=False)
class Standardised:
    """A batch ready for the kernels, and the way back.

    A position is `centres[track] + coordinates @ bases[track]`.
    """

    points: Records
    offsets: Integers
    tracks: Records
    centres: Floats
    bases: Floats

    @property
    def arrays(self) -> tuple[Records, Integers, Records]:
        """What every pass over the batch takes first."""
        return self.points, self.offsets, self.tracks

    def mean_scales(self) -> Floats:
        """Each track's variance of a bend, over the axes that it moves on."""
        scales: Floats = np.mean(self.tracks["scale"], axis=1, where=in_use(self.tracks))
        return scales


def in_use(tracks: Records) -> Flags:
    """Which of the three axes each track moves on."""
    flags: Flags = np.arange(3) < tracks["axes"][:, None]
    return flags


def noise_units(batch: Batch) -> Floats:
    """A length for each axis that is about the size of its noise.

    x and y share theirs, so that rotating the image changes nothing. z is often much noisier, and
    would otherwise spoil the other axes when a track is turned.
    """
    bends = np.diff(batch.positions, 2, axis=0)
    across = _typical(np.sqrt(np.mean(bends[:, :2] ** 2, axis=1))) or 1.0
    steps = np.diff(batch.positions[:, :2], axis=0)
    across = max(across, survey.FINEST * _typical(np.linalg.norm(steps, axis=1)))
    units = np.full(bends.shape[1], across)
    if len(units) == 3:
        units[2] = _typical(np.abs(bends[:, 2])) * PLANE_OVER_LINE or across
    return units


def _typical(sizes: Floats) -> float:
    positive = sizes[sizes > 0]
    return float(np.median(positive)) if len(positive) else 0.0


def standardise(
    batch: Batch, interval: float, units: Floats, may_diffuse: bool = False
) -> Standardised:
    """Count time in frames, turn each track to its principal axes, and take a first look at it."""
    centres = batch.centres
    centred = (batch.positions - batch.at_points(centres)) / units
    scatter = np.add.reduceat(centred[:, :, None] * centred[:, None, :], batch.starts)
    variances, vectors = np.linalg.eigh(scatter)
    turns = np.ascontiguousarray(vectors[:, :, ::-1].swapaxes(1, 2))

    points = np.zeros(len(batch.times), POINT)
    tracks = np.zeros(len(batch), TRACK)
    tracks["axes"] = np.maximum(np.sum(variances > FLAT * variances[:, -1:], axis=1), 1)
    tracks["coarser"][:, : len(units)] = 1 - turns**2 @ (units[0] / units) ** 2
    survey.survey(
        batch.times / interval, centred, batch.offsets, turns, points, tracks, may_diffuse
    )
    return Standardised(points, batch.offsets, tracks, centres, turns * units)
