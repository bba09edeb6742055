"""An image as the sum of the particles found so far, and a rest."""

import math
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from biotempo.core.arrays import Floats, Singles
from biotempo.kymographs._kernels import spots
from biotempo.kymographs._kernels.links import BIRTH
from biotempo.kymographs.filters import row_medians
from biotempo.kymographs.ridges import RidgeFinder

# Evidence is the log likelihood ratio of a particle this many deviations high: the faintest that
# can be followed. One row can say only so much against it, and light beyond the brightest counts
# for just enough to keep a path in the middle of its line.
_FAINTEST = 1.9
_DARKEST, BRIGHTEST, _GLARE = -0.7, 7.0, 0.25
# The share of a particle's light that its fit may miss, and the cost of a row spent hidden in it.
_MISFIT, _HIDDEN = 0.25, 0.3
# In pixels, how far a place lies from the mean of its neighbours if the particle does not diffuse.
_SCATTER = 0.85
_NEIGHBOURS = np.array([1, 2, 3, 2, 1]) / 9
# A filtered line is 1.41 times as wide as the filter, if its particle is of the typical size.
_NARROWEST, _WIDEST = 1.2, 2.5
# Its width is judged this many filter widths out, where a tail shows.
_FLANK = 2.5
# Noise alone pays for a birth somewhere in most images, but hardly ever for this.
_LEAST_EVIDENCE = 2.5 * BIRTH
SHORTEST = 5
# Errors in a line's shape last from row to row, so a whole track is held to a wider margin.
_HALO = 2

Values = TypeVar("Values", Singles, Floats)


@dataclass(frozen=True)
class Particle:
    """A place, its variance and a height in each row from `start` on, and each side's width."""

    start: int
    places: Floats
    variances: Floats
    heights: Floats
    widths: tuple[float, float]

    @property
    def rows(self) -> slice:
        """The rows that it is in."""
        return slice(self.start, self.start + len(self.places))


class Scene:
    """`rest` and `light` add up to the image, filtered at `width`, in `dimming` deviations."""

    def __init__(self, z: Singles, width: float, dimming: float = 1.0) -> None:
        self.rest, self.light = z / np.float32(dimming), np.zeros_like(z)
        self.width, self.dimming = width, dimming
        self.particles: list[Particle] = []

    def peel(self, passes: int) -> None:
        """Find the best paths and subtract them, until none is left or the passes are used up."""
        finder, rows = RidgeFinder(*self.rest.shape), slice(0, len(self.rest))
        for _ in range(passes):
            found = finder.paths(_evidence(self.rest[rows], self.light[rows]))
            paths = [(rows.start + start, pixels) for start, pixels in found if len(pixels) >= 3]
            if not paths:
                return
            # Rows before the first path and after the last have nothing more to give.
            rows = slice(paths[0][0], paths[-1][0] + len(paths[-1][1]))
            for start, pixels in paths:
                particle = self.fitted(start, pixels.astype(float))
                # Whatever light is left along a path would be found again as another particle.
                heights = np.maximum(particle.heights, self.heights_along(particle))
                self.particles.append(replace(particle, heights=heights))
                self.subtract(self.particles[-1])

    def refit(self) -> None:
        """Fit each particle again, without the light of the others."""
        for index, particle in enumerate(self.particles):
            self.subtract(particle, -1)
            self.particles[index] = self.fitted(particle.start, particle.places)
            self.subtract(self.particles[index])

    def replace_all(self, particles: list[Particle]) -> None:
        """Put other particles in place of the present ones."""
        self.rest += self.light
        self.light[:] = 0
        self.particles = particles
        for particle in particles:
            self.subtract(particle)

    def prune(self) -> None:
        """Drop, faintest first, each particle that noise or another's halo could explain."""
        kept, columns = [], np.arange(self.rest.shape[1])
        # A column that is a little bright throughout would lend evidence to any path along it.
        pattern = np.maximum(row_medians(self.rest.T)[:, 0], 0)
        for particle in sorted(self.particles, key=lambda each: each.heights.sum()):
            own = self.heights_along(particle) + particle.heights
            own -= np.interp(particle.places, columns, pattern)
            if _evidence(own, _HALO * self.others_along(particle)).sum() > _LEAST_EVIDENCE:
                kept.append(particle)
            else:
                self.subtract(particle, -1)
        self.particles = kept

    def evidence(self) -> Singles:
        """For one more particle at each pixel."""
        return _evidence(self.rest, self.light)

    def subtract(self, particle: Particle, sign: int = 1) -> None:
        """Move a particle's light out of the rest, or with a sign of -1 back into it."""
        rest, light = self.rest[particle.rows], self.light[particle.rows]
        spots.move_light(rest, light, particle.places, sign * particle.heights, particle.widths)

    def heights_along(self, particle: Particle) -> Floats:
        """The rest at each of a particle's places."""
        return spots.sample(self.rest[particle.rows], particle.places, 0.0)

    def others_along(self, particle: Particle) -> Floats:
        """The light of the other particles at each of its places."""
        return spots.sample(self.light[particle.rows], particle.places, 0.0) - particle.heights

    def crowding_along(self, particle: Particle) -> Floats:
        """That light as a share of its own, up to 1. Its own counts as at least half the noise."""
        return np.clip(self.others_along(particle) / np.maximum(particle.heights, 0.5), 0, 1)

    def fitted(self, start: int, places: Floats) -> Particle:
        """The particle near a path whose light is still in the rest."""
        z = self.rest[start : start + len(places)]
        expected = _smoothed(places)
        # A diffusing particle strays further from its neighbours, and must not be pulled to them.
        scatter = np.maximum(_SCATTER, 3 * spots.running_median(abs(places - expected)))
        middle = (places + expected) / 2
        peaks = spots.sample(z, middle, 0.0)
        heights = np.maximum(spots.running_median(peaks), 0)
        places, variances = spots.locate(z, expected, scatter, heights)
        mass = max(peaks.sum(), 1e-9)
        widths = self._width(z, middle, mass, -1), self._width(z, middle, mass, 1)
        return Particle(start, places, variances, heights, widths)

    def _width(self, z: Singles, places: Floats, mass: float, side: int) -> float:
        """Of the Gaussian that falls to one side as the line does. A comet has a long side."""
        shift = _FLANK * self.width
        fall = spots.sample(z, places, side * shift).sum() / mass
        width = shift / math.sqrt(-2 * math.log(min(max(fall, 0.01), 0.99)))
        return min(max(width, _NARROWEST * self.width), _WIDEST * self.width)


def _evidence(z: Values, light: Values) -> Values:
    """For a faint particle against none. Under others' light, the image says little."""
    limited = np.clip(z, _DARKEST, BRIGHTEST) + _GLARE * np.maximum(z - BRIGHTEST, 0)
    log_ratio = _FAINTEST * (limited - _FAINTEST / 2)
    return np.asarray((log_ratio + _HIDDEN) / (1 + (_MISFIT * light) ** 2) - _HIDDEN)


def _smoothed(places: Floats) -> Floats:
    """A running mean that follows a straight line to its ends."""
    before, after = 2 * places[0] - places[2:0:-1], 2 * places[-1] - places[-2:-4:-1]
    return np.convolve(np.concatenate([before, places, after]), _NEIGHBOURS, "valid")
