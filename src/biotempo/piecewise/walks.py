"""Free diffusion looks like runs and pauses, so each track is tested against a random walk."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats
from biotempo.piecewise._kernels import walk
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.standard import Standardised, in_use

# Log odds by which a track must favour its segments to keep them, and diffusion over none. A track
# that its group's noise explains needs three times as much, as the segments pay for a velocity.
DECISIVE = 3.0
# A track is no larger than its group's noise while its variance is under this many times that.
LIKE_THE_NOISE = 2.0
# Without calibration, a tether is told from a walk only if it relaxes this often within a track.
RELAXATIONS = 7
# The filters follow a walk as a tether with this much memory.
WALK_PHI = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Walks:
    """Each track's best random walk.

    `growth` is the variance gained in a frame on each axis, and `evidence` the log likelihood
    ratio of the walk to the segments; `over_rest` is its ratio to a walk that goes nowhere.
    """

    share: Floats
    growth: Floats
    relative_se: Floats
    evidence: Floats
    over_rest: Floats


def settle_random_walks(
    tracks: Standardised, densities: Floats, noise: NoiseModel
) -> dict[str, Floats | Flags]:
    """Find the tracks that a walk explains, take their knots away, and give them its noise."""
    points, models, starts = tracks.points, tracks.models, tracks.offsets[:-1]
    walks = _fit_walks(tracks, densities)
    durations = points["time"][tracks.offsets[1:] - 1]
    only_noise = (
        ~np.logical_or.reduceat(points["lead"] >= 0, starts)
        & (tracks.mean_scales() < LIKE_THE_NOISE * noise.scale)
        & (noise.calibrated | ((1 - noise.phi) * durations > RELAXATIONS))
    )
    diffusive = walks.evidence > np.where(only_noise, 3 * DECISIVE, -DECISIVE)
    diffusive &= walks.over_rest > DECISIVE

    points["lead"][np.repeat(diffusive, np.diff(tracks.offsets))] = -1
    points["lead_variance"][points["lead"] < 0] = 0
    share = np.minimum(walks.share[diffusive], 1)
    models["phi"][diffusive] = WALK_PHI
    models["white"][diffusive] = (1 - share) / 2 / (3 - share)
    models["tether"][diffusive] = share / (3 - share) / (2 * (1 - WALK_PHI))

    dimensions = tracks.bases.shape[1]
    spread = np.einsum("ta,tax->t", walks.growth[:, :dimensions], tracks.bases**2)
    coefficient = np.where(diffusive, spread / (2 * dimensions * noise.interval), np.nan)
    return {
        "walk_evidence": walks.evidence,
        "diffusive": diffusive,
        "diffusion_coefficient": coefficient,
        "diffusion_coefficient_se": coefficient * walks.relative_se,
    }


def _fit_walks(tracks: Standardised, densities: Floats) -> Walks:
    models, starts = tracks.models, tracks.offsets[:-1]
    surprises, log_variances, counts = walk.weigh_walks(tracks.points, tracks.offsets, models)
    counts = np.maximum(counts, 1)
    used = in_use(models)[:, :, None]
    rescale = np.maximum(surprises / counts[:, None, None], 1e-12)
    costs = log_variances + counts[:, None, None] * (1 + np.log(rescale))
    likelihoods = -np.sum(costs, axis=1, where=used) / 2

    # A parabola through the best three places on the grid finds the peak and its width.
    middle = np.clip(likelihoods.argmax(axis=1), 1, walk.GRID - 2)
    around = middle[:, None] + [-1, 0, 1]
    low, centre, high = np.take_along_axis(likelihoods, around, axis=1).T
    slope, curvature = (high - low) / 2, np.maximum(2 * centre - low - high, 1e-3)
    shift = np.clip(slope / curvature, -1, 1)
    best = np.maximum(centre + shift * (slope - curvature * shift / 2), likelihoods.max(axis=1))
    weights = np.column_stack([shift * (shift - 1) / 2, 1 - shift**2, shift * (shift + 1) / 2])

    growths = rescale * models["scale"][:, :, None] * walk.SHARES / (3 - walk.SHARES) * used
    growths = np.take_along_axis(growths, around[:, None, :], axis=2)
    growth = np.maximum(np.einsum("tak,tk->ta", growths, weights), 0)
    rise = (growths[:, :, 2] - growths[:, :, 0]).sum(axis=1) / 2
    relative_rise = rise / np.maximum(growth.sum(axis=1), 1e-300 + 1e-6 * rise)
    segments = np.add.reduceat(np.log(densities) * (tracks.points["trust"] >= 0.5), starts)
    return Walks(
        share=np.maximum(np.sum(walk.SHARES[around] * weights, axis=1), 1e-6),
        growth=growth,
        relative_se=np.sqrt(relative_rise**2 / curvature + 2 / (counts * models["axes"])),
        evidence=best - segments,
        over_rest=best - likelihoods[:, 0],
    )
