"""Tracks projected onto their filaments, and each one's family of fits."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Floats, Integers, Records
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.standard import standardise
from biotempo.transport.merge import _kernels

# Errors below this share of a track's own variance are rounding, and count as equal.
EXACT = 1e-14


@dataclass(frozen=True, eq=False)
class Family:
    """The fits of one track with 1, 2, 3, ... segments.

    Attributes
    ----------
    points, span
        The track's number of points, and its duration in frames.
    quality
        The log of each fit's mean squared error, in units of the noise.
    """

    points: int
    span: float
    quality: Floats

    @property
    def segments(self) -> Integers:
        """Number of segments in each fit."""
        return np.arange(1, len(self.quality) + 1)

    @property
    def durations(self) -> Floats:
        """Mean duration of a segment in each fit, in frames."""
        return self.span / self.segments


@dataclass(frozen=True, eq=False)
class Profile:
    """One track as height along its filament, in units of the noise, against time in frames."""

    times: Floats
    heights: Floats

    def family(self) -> Family:
        """Merge all the way down to one segment."""
        errors = self._merge(1)[1] / len(self.times)
        floor = EXACT * self.heights.var() + np.finfo(float).tiny
        return Family(len(self.times), self.times[-1], np.log(np.maximum(errors, floor)))

    def vertices(self, segments: int) -> Records:
        """The point, time and height of each vertex of the fit with so many segments."""
        vertices = self._merge(segments)[0]
        kept: Records = vertices[vertices["point"] != _kernels.NONE]
        return kept

    def _merge(self, fewest: int) -> tuple[Records, Floats]:
        most = max((len(self.times) - 1) // _kernels.FIRST_SPACING, 1)
        vertices, errors = np.empty(most + 1, _kernels.VERTEX), np.empty(most)
        _kernels.merge(self.times, self.heights, vertices, fewest, errors)
        return vertices, errors


@dataclass(frozen=True, eq=False)
class Projection:
    """A batch on its best-fit lines. A position is `centres[track] + height * axes[track]`."""

    profiles: list[Profile]
    centres: Floats
    axes: Floats


def project(batch: Batch, noise: NoiseModel) -> Projection:
    """Project each track onto its best-fit line, with a noisier z axis weighed down."""
    tracks = standardise(batch, noise.interval, noise.units)
    elapsed = batch.times - batch.at_points(batch.times[batch.starts])
    times = np.split(elapsed / noise.interval, batch.starts[1:])
    heights = np.split(tracks.points["position"][:, 0].copy(), batch.starts[1:])
    return Projection(list(map(Profile, times, heights)), tracks.centres, tracks.bases[:, 0])


def families_of(batch: Batch, noise: NoiseModel) -> list[Family]:
    """The family of fits of each track."""
    return [profile.family() for profile in project(batch, noise).profiles]
