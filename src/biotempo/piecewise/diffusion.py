"""The diffusion coefficient of a segment, by maximum likelihood, allowing for error and blur."""

import numpy as np

from biotempo.core.arrays import Flags, Floats
from biotempo.piecewise._kernels.walk import GRID, SHARES, weigh_walks
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.segments import Segments
from biotempo.piecewise.standard import in_use


def diffusion_coefficients(
    segments: Segments, noise: NoiseModel, chosen: Flags
) -> tuple[Floats, Floats]:
    """Each chosen segment's coefficient, as a mean over the axes, and its standard error."""
    sample, track = segments.sample, segments.track[chosen]
    tracks, bases = sample.tracks.take(track), sample.bases[track]
    used = in_use(tracks)[:, : bases.shape[1]].copy()
    squares, log_variances, counts = weigh_walks(
        sample.points, segments.firsts[chosen], segments.lasts[chosen] + 1, used
    )
    # x and y have about the same noise, but z has its own, and turning can put that on any axis.
    axes = bases.shape[1]
    spread = variance = np.zeros(len(track))
    for together in np.eye(axes, dtype=bool) if axes == 3 else [np.ones(axes, bool)]:
        fitted = used & together
        growth, relative_se = _best_walks(squares, log_variances, np.maximum(counts, 1), fitted)
        part = np.einsum("sa,sax->s", growth, bases**2)
        spread, variance = spread + part, variance + (part * relative_se) ** 2
    coefficient, error = np.full((2, len(chosen)), np.nan)
    coefficient[chosen], error[chosen] = [spread, np.sqrt(variance)] / (
        2 * tracks["axes"] * noise.interval
    )
    return coefficient, error


def _best_walks(
    squares: Floats, log_variances: Floats, counts: Floats, used: Flags
) -> tuple[Floats, Floats]:
    """The variance that each axis gains in a frame, and the relative error of their sum."""
    sizes = np.maximum(squares / counts[:, None, None], 1e-12)
    costs = log_variances + counts[:, None, None] * (1 + np.log(sizes))
    likelihoods = -np.sum(costs, axis=1, where=used[:, :, None]) / 2

    # A parabola through the best three places on the grid finds the peak and its width.
    around = np.clip(likelihoods.argmax(axis=1), 1, GRID - 2)[:, None] + [-1, 0, 1]
    low, centre, high = np.take_along_axis(likelihoods, around, axis=1).T
    slope, curvature = (high - low) / 2, np.maximum(2 * centre - low - high, 1e-3)
    shift = np.clip(slope / curvature, -1, 1)
    weights = np.column_stack([shift * (shift - 1) / 2, 1 - shift**2, shift * (shift + 1) / 2])

    growths = np.take_along_axis(sizes * SHARES * used[:, :, None], around[:, None, :], axis=2)
    growth = np.maximum(np.einsum("sak,sk->sa", growths, weights), 0)
    rise = (growths[:, :, 2] - growths[:, :, 0]).sum(axis=1) / 2
    relative_rise = rise / np.maximum(growth.sum(axis=1), 1e-300 + 1e-6 * np.abs(rise))
    return growth, np.sqrt(
        relative_rise**2 / curvature + 2 / (counts * np.maximum(used.sum(axis=1), 1))
    )
