"""How many segments a track gets."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.polylines import Polylines
from biotempo.transport.merge.curve import Curve, classes_of, lengths_of
from biotempo.transport.merge.family import Family, families_of, project
from biotempo.transport.merge.lines import polylines
from biotempo.transport.options import MergeSettings

WIDE_BAND = 3.0  # standard deviations of single still tracks


@dataclass(frozen=True, eq=False)
class Choice:
    """A track's family of fits, and the number of segments that it gets.

    `shift` is how far the curve was moved to meet the track's own noise, and `limits` is the top
    of the moved band at each fit.
    """

    family: Family
    length_class: int
    shift: float
    limits: Floats
    segments: int


@dataclass(frozen=True, eq=False)
class Chooser:
    """Chooses and fits for the tracks of one group, with a curve for each class of length."""

    noise: NoiseModel
    curves: Mapping[int, Curve]
    settings: MergeSettings

    def choose(self, batch: Batch) -> list[Choice]:
        """Each track's choice."""
        classes = classes_of(lengths_of(batch, self.noise.interval)).tolist()
        return list(map(self._choose, families_of(batch, self.noise), classes))

    def __call__(self, batch: Batch) -> Polylines:
        """Each track's chosen fit."""
        choices = self.choose(batch)
        counts = [choice.segments for choice in choices]
        scales = np.exp([choice.shift for choice in choices])
        return polylines(batch, project(batch, self.noise), counts, self.noise, scales)

    def band_width(self, curve: Curve) -> float:
        """Half the width of a curve's band, in standard deviations of single tracks."""
        return WIDE_BAND if self.settings.band == "wide" else 1 / math.sqrt(curve.tracks)

    def _choose(self, family: Family, length_class: int) -> Choice:
        curve = self.curves[length_class]
        mean, sd = curve.at(family)
        # The finest fit follows any motion, so what it leaves is the track's own noise.
        excess = float(family.quality[-1] - mean[-1])
        shift = excess if curve.floating or excess > WIDE_BAND * sd[-1] else 0.0
        limits = mean + shift + self.band_width(curve) * sd
        if self.settings.prior:
            costs = family.points * family.quality / 2 + self.settings.prior * family.segments
        else:
            # The first fit inside the band or, if there is none, the nearest to it.
            costs = np.maximum(family.quality - limits, 0)
        return Choice(family, length_class, shift, limits, int(np.argmin(costs)) + 1)
