"""What the posterior says of each segment: the probability of each state, and expected totals."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats
from biotempo.piecewise.diffusion import diffusion_coefficients
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.records import DIFFUSING, FALLING, PAUSED, RISING
from biotempo.piecewise.segments import Segments


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row for each segment. The first five have a column for each of `records.STATES`.

    Attributes
    ----------
    probability
        Of each state, on average over the segment.
    time, distance
        Expected in each state.
    begun, ended
        How often each state is expected to have done so, in events too brief to call as well.
    coefficient, coefficient_se
        Of diffusion, where that is likelier than both a run and a pause; otherwise NaN.
    """

    probability: Floats
    time: Floats
    distance: Floats
    begun: Floats
    ended: Floats
    coefficient: Floats
    coefficient_se: Floats


def evidence_of(segments: Segments, noise: NoiseModel) -> Evidence:
    """The sums of the points' posteriors over each segment, in the batch's units."""
    state = segments.sample.points["state"]
    time, ended = segments.records["time"], segments.records["ended"]
    probability = time / time.sum(axis=1, keepdims=True)
    runs = probability[:, RISING] + probability[:, FALLING]
    running, distance = time[:, [RISING, FALLING]], np.zeros_like(time)
    covered = segments.records["distance"] * _unit_lengths(segments, runs > 0.5)
    distance[:, [RISING, FALLING]] = running * (covered / (running.sum(axis=1) + 1e-30))[:, None]

    gained = state[segments.lasts] - state[segments.firsts - segments.has_knot]
    diffuses = (runs < 0.5) & (probability[:, DIFFUSING] > probability[:, PAUSED])
    return Evidence(
        probability,
        time * noise.interval,
        distance,
        np.maximum(ended + gained, 0),
        np.maximum(ended, 0),
        *diffusion_coefficients(segments, noise, diffuses),
    )


def _unit_lengths(segments: Segments, runs: Flags) -> Floats:
    """The length of a unit along each run, or else along the first axis, as z has its own unit."""
    bases = segments.sample.bases[segments.track]
    axes = bases.shape[1]
    ways = np.eye(axes)[0] * 1e-30 + segments.records["velocity"][:, :axes] * runs[:, None]
    lengths = np.linalg.norm(np.einsum("sa,sax->sx", ways, bases), axis=1)
    return np.asarray(lengths / np.linalg.norm(ways, axis=1))
