"""Follow every particle in an image: peel off the likeliest paths, then untangle them."""

import numpy as np
from scipy.linalg import solveh_banded

from biotempo.core.arrays import Floats, Singles
from biotempo.kymographs.background import background_of, noise_of
from biotempo.kymographs.filters import blurred, quantum
from biotempo.kymographs.lines import Line, UntraceableError
from biotempo.kymographs.scene import BRIGHTEST, Particle, Scene
from biotempo.kymographs.tip import shows_lattice
from biotempo.kymographs.untangle import untangle

# The standard deviation of a spot, in pixels, on a microscope that samples as Nyquist asks.
_USUAL_WIDTH = 1.5
# The brightest few paths are enough to tell the width and the height of the lines.
_SURVEY_PASSES, _SURVEYS = 8, 3
# A second round finds the particles that the first took for part of their neighbours.
_ROUNDS = 2
# Others' light misleads from this share of a particle's own. The spline spans a crossing.
_MISLEADING, _STIFFNESS = 0.2, 20.0


def find_particles(image: Singles) -> list[Line]:
    """The particles of a standardised image, bright or dark, in order of appearance."""
    scene = _whitened(image if _has_bright_lines(image) else -image)
    for _ in range(_ROUNDS):
        scene.peel(passes=image.shape[1])
        scene.refit()
        untangle(scene)
        scene.refit()
        scene.prune()
    lines = [_line(scene, particle) for particle in scene.particles]
    return sorted(lines, key=lambda line: (line.start, line.places[0]))


def find_comets(image: Singles) -> list[Line]:
    """The particles, unless they would be the edge and the speckles of a lattice."""
    if shows_lattice(image):
        raise UntraceableError(
            "it shows a microtubule's lattice, and not comets",
            "Give the EB channel, or use `biotempo microtubules`.",
        )
    return find_particles(image)


def _line(scene: Scene, particle: Particle) -> Line:
    """A place is in doubt where the particle is unseen, or where others' light rivals its own."""
    crowding = scene.crowding_along(particle)
    doubtful = (scene.heights_along(particle) + particle.heights < 0) | (crowding > 0.5)
    places = _steadied(particle.places, trust=1 / (1 + (crowding / _MISLEADING) ** 2))
    height = float(np.median(particle.heights)) * scene.dimming
    return Line(particle.start, places, particle.variances**0.5, doubtful, height)


def _steadied(places: Floats, trust: Floats) -> Floats:
    """Places that a neighbour may have pulled aside, drawn to a spline through the trusted ones."""
    # Whittaker's smoother: the upper bands of a penalty on second differences, plus the weights.
    bends = np.full(len(places) - 2, _STIFFNESS)
    bands = np.array([np.convolve(bends, band) for band in ([0, 0, 1], [0, -2, -2], [1, 4, 1])])
    bands[-1] += trust
    return trust * places + (1 - trust) * solveh_banded(bands, trust * places)


def _has_bright_lines(image: Singles) -> bool:
    """Lines cover less than the background does, so they skew it their way."""
    smooth = blurred(image, _USUAL_WIDTH)
    rest = smooth - background_of(smooth, _USUAL_WIDTH)
    rest = np.clip(rest, *np.percentile(rest[::2], [0.1, 99.9]))
    return bool(np.mean(rest * rest * rest) >= 0)


def _whitened(image: Singles) -> Scene:
    """An empty scene at the lines' own width. Background and noise are judged without them."""
    width, light = _USUAL_WIDTH, np.zeros_like(image)
    for _ in range(_SURVEYS):
        z, noise = _in_noise_units(image, light, width)
        survey = Scene(z, width)
        survey.peel(_SURVEY_PASSES)
        if not survey.particles:
            return survey
        light = survey.light * noise
        masses = [each.heights.sum() + 1e-9 for each in survey.particles]
        filtered = np.average([sum(each.widths) / 2 for each in survey.particles], weights=masses)
        earlier, width = width, max(float(np.sqrt(filtered**2 - width**2)), 1.0)
        if width < 1.3 * earlier:
            break
    z, new_noise = _in_noise_units(image, light, width)
    heights = np.concatenate([each.heights for each in survey.particles])
    typical = heights @ heights / sum(masses) * noise.mean() / new_noise.mean()
    # Beside very bright lines, what misleads is their departure from a Gaussian, and not the noise.
    return Scene(z, width, dimming=max(1.0, float(typical) / BRIGHTEST))


def _in_noise_units(image: Singles, light: Singles, width: float) -> tuple[Singles, Singles]:
    smooth = blurred(image, width)
    background = background_of(smooth - light, width)
    noise = noise_of(smooth - light - background, background)
    # At either side the filter sees the same pixels twice, and so averages less noise away.
    mirrored = np.exp(-(((np.arange(image.shape[1]) + 0.5) / width) ** 2))
    noise *= np.sqrt(1 + mirrored + mirrored[::-1])
    # A few photons in the dark are far likelier than a normal law says. Allow for one more.
    noise += quantum(image) / (width * (2 * np.pi) ** 0.5)
    return (smooth - background) / noise, noise
