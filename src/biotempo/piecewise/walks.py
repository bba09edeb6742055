"""Free diffusion looks like runs and pauses, so each track is tested against a random walk."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.piecewise._kernels import kalman, walk
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.standard import Standardised, in_use

# Log odds by which diffusion must beat rest, and by which segments must beat a walk when the
# group's noise may itself be a walk.
DECISIVE = 3.0
# When the noise is confined, a walk needs this much evidence to replace segments that move, and
# this much to replace rest, since even one segment pays for its velocity.
OVER_MOTION, OVER_NOISE = 2.5, 9.0
# A track is no larger than its group's noise while its variance is under this many times that.
LIKE_THE_NOISE = 2.0
# Without calibration, a tether is told from a walk only if it relaxes this often within a track.
RELAXATIONS = 7
# Segments that a walk would replace are weighed again, with this many times less tether.
LESS_WANDER = 5
# The filters follow a walk as a tether with this much memory.
WALK_PHI = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Walks:
    """Each track's best random walk.

    `growth` is the variance gained in a frame on each axis, and `likelihood` the log likelihood;
    `over_rest` is its excess over that of a walk that goes nowhere.
    """

    share: Floats
    growth: Floats
    relative_se: Floats
    likelihood: Floats
    over_rest: Floats


def settle_random_walks(
    tracks: Standardised, densities: Floats, noise: NoiseModel
) -> dict[str, Floats | Flags]:
    """Find the tracks that a walk explains, take their knots away, and give them its noise."""
    walks = _fit_walks(tracks)
    diffusive, evidence = _judge(tracks, walks, densities, noise)
    _refit_as_walks(tracks, diffusive, walks.share[diffusive])
    dimensions = tracks.bases.shape[1]
    spread = np.einsum("ta,tax->t", walks.growth[:, :dimensions], tracks.bases**2)
    coefficient = np.where(diffusive, spread / (2 * tracks.models["axes"] * noise.interval), np.nan)
    return {
        "walk_evidence": evidence,
        "diffusive": diffusive,
        "diffusion_coefficient": coefficient,
        "diffusion_coefficient_se": coefficient * walks.relative_se,
    }


def overruled(walks: dict[str, Floats | Flags], chosen: Flags) -> dict[str, Floats | Flags]:
    """Call some tracks directed after all. They keep a walk's noise, and so its wide errors."""
    coefficients = ("diffusion_coefficient", "diffusion_coefficient_se")
    blanked = {name: np.where(chosen, np.nan, walks[name]) for name in coefficients}
    return walks | blanked | {"diffusive": np.logical_and(walks["diffusive"], ~chosen)}


def _judge(
    tracks: Standardised, walks: Walks, densities: Floats, noise: NoiseModel
) -> tuple[Flags, Floats]:
    """Which tracks are diffusive, and the log likelihood ratio of each walk to its segments."""
    points, starts = tracks.points, tracks.offsets[:-1]
    evidence = walks.likelihood - _trusted_likelihood(points, densities, starts)
    has_knots = np.logical_or.reduceat(points["lead"] >= 0, starts)
    doubtful = has_knots & (evidence > -DECISIVE)
    if doubtful.any():
        second_opinion = walks.likelihood[doubtful] - _with_less_wander(tracks, doubtful)
        evidence[doubtful] = np.minimum(evidence[doubtful], second_opinion)
    durations = points["time"][tracks.offsets[1:] - 1]
    relaxations = (1 - noise.phi) * durations
    # A tether that moves less in a whole track than the localisation error is as good as none.
    slight = noise.tether * np.minimum(relaxations, 1) < noise.white
    confined = noise.calibrated | (relaxations > RELAXATIONS) | slight
    only_noise = confined & ~has_knots & (tracks.mean_scales() < LIKE_THE_NOISE * noise.scale)
    diffusive = evidence > np.select([only_noise, confined], [OVER_NOISE, OVER_MOTION], -DECISIVE)
    # A short track cannot prove that it wanders, but its group can.
    group_wanders = ~confined & (noise.tether * (1 - noise.phi) > noise.white)
    return diffusive & (group_wanders | (walks.over_rest > DECISIVE)), evidence


def _refit_as_walks(tracks: Standardised, chosen: Flags, shares: Floats) -> None:
    """Leave one segment, with noise that gives its velocity an honest error."""
    rows = np.repeat(chosen, np.diff(tracks.offsets))
    tracks.points["lead"][rows], tracks.points["lead_variance"][rows] = -1, 0
    shares = np.minimum(shares, 1)
    tracks.models["phi"][chosen] = WALK_PHI
    tracks.models["white"][chosen] = (1 - shares) / 2 / (3 - shares)
    tracks.models["tether"][chosen] = shares / (3 - shares) / (2 * (1 - WALK_PHI))


def _trusted_likelihood(points: Records, densities: Floats, starts: Integers) -> Floats:
    return np.add.reduceat(np.log(densities) * (points["trust"] >= 0.5), starts)


def _with_less_wander(tracks: Standardised, chosen: Flags) -> Floats:
    """Log likelihood of some tracks' segments if they wander less than their group does.

    A walk chooses its own noise, so it would otherwise beat a clear run in a steady track.
    """
    sizes = np.diff(tracks.offsets)
    points, models = tracks.points[np.repeat(chosen, sizes)], tracks.models[chosen]
    offsets = np.concatenate([[0], np.cumsum(sizes[chosen])])
    models["tether"] /= LESS_WANDER
    models["caution"] = 1.0
    for _ in range(3):
        densities, models = kalman.weigh_tracks(points, offsets, models)
    return _trusted_likelihood(points, densities, offsets[:-1])


def _fit_walks(tracks: Standardised) -> Walks:
    models = tracks.models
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
    relative_rise = rise / np.maximum(growth.sum(axis=1), 1e-300 + 1e-6 * np.abs(rise))
    return Walks(
        share=np.maximum(np.sum(walk.SHARES[around] * weights, axis=1), 1e-6),
        growth=growth,
        relative_se=np.sqrt(relative_rise**2 / curvature + 2 / (counts * models["axes"])),
        likelihood=best,
        over_rest=best - likelihoods[:, 0],
    )
