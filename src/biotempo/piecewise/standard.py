"""Tracks in the engine's own coordinates, where results cannot depend on units or orientation."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.piecewise._kernels import survey
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.records import MODEL, POINT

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
    models: Records
    centres: Floats
    bases: Floats

    def mean_scales(self) -> Floats:
        """Each track's variance of a bend, over the axes that it moves on."""
        scales: Floats = np.mean(self.models["scale"], axis=1, where=in_use(self.models))
        return scales


def in_use(models: Records) -> Flags:
    """Which of the three axes each track moves on."""
    flags: Flags = np.arange(3) < models["axes"][:, None]
    return flags


def noise_units(batch: Batch) -> Floats:
    """A length for each axis that is about the size of its noise.

    x and y share theirs, so that rotating the image changes nothing. z is often much noisier, and
    would otherwise spoil the other axes when a track is turned.
    """
    bends = np.diff(batch.positions, 2, axis=0)
    across = _typical(np.sqrt(np.mean(bends[:, :2] ** 2, axis=1))) or 1.0
    units = np.full(bends.shape[1], across)
    if len(units) == 3:
        units[2] = _typical(np.abs(bends[:, 2])) * PLANE_OVER_LINE or across
    return units


def _typical(sizes: Floats) -> float:
    positive = sizes[sizes > 0]
    return float(np.median(positive)) if len(positive) else 0.0


def standardise(batch: Batch, interval: float, units: Floats) -> Standardised:
    """Count time in frames, turn each track to its principal axes, and take a first look at it."""
    centres = batch.centres
    centred = (batch.positions - batch.at_points(centres)) / units
    scatter = np.add.reduceat(centred[:, :, None] * centred[:, None, :], batch.starts)
    variances, vectors = np.linalg.eigh(scatter)
    turns = np.ascontiguousarray(vectors[:, :, ::-1].swapaxes(1, 2))

    points = np.zeros(len(batch.times), POINT)
    models = np.zeros(len(batch), MODEL)
    models["axes"] = np.maximum(np.sum(variances > FLAT * variances[:, -1:], axis=1), 1)
    survey.survey(batch.times / interval, centred, batch.offsets, turns, points, models)
    return Standardised(points, batch.offsets, models, centres, turns * units)
