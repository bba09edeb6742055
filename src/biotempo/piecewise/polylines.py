"""Continuous piecewise-linear paths, and how the engine fits them to a batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.piecewise._kernels import kalman
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.given import impose_knots
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.standard import Standardised, standardise
from biotempo.piecewise.walks import overruled, settle_random_walks

# The same noise misplaces a knot and tilts its lines. This correlation between the two errors gives
# 95% intervals their coverage on simulated runs, from white noise to a slack tether.
ERROR_CORRELATION = 0.4


@dataclass(frozen=True, eq=False)
class Polylines:
    """The segments of a batch's tracks, in order and in the batch's units.

    Attributes
    ----------
    offsets
        Each track's first segment, and then the number of segments.
    first_point
        Row of each segment's first point in the batch.
    start, end, start_se
        When each segment starts and ends, and the standard error of the start (0 for the first).
    origin, velocity, covariance
        Position at the start, velocity, and the velocity's covariance.
    main_axis
        For each track, the unit vector along which it spreads most.
    diagnostics
        Columns of `Fit.diagnostics`, from fitters that have them.
    """

    offsets: Integers
    first_point: Integers
    start: Floats
    end: Floats
    start_se: Floats
    origin: Floats
    velocity: Floats
    covariance: Floats
    main_axis: Floats
    diagnostics: dict[str, Floats | Flags] | None = None


def fit_polylines(
    batch: Batch, noise: NoiseModel, knots: Sequence[Floats] | None = None, may_diffuse: bool = True
) -> Polylines:
    """Find each track's knots, unless their times are given, and the path through them."""
    tracks = standardise(batch, noise.interval, noise.units)
    points, axes = tracks.points, len(noise.units)
    noise.write_into(tracks.models)
    densities = kalman.find_knots(points, tracks.offsets, tracks.models)
    walks = settle_random_walks(tracks, densities, noise) if may_diffuse else {}
    if knots is not None:
        impose_knots(tracks, batch, noise.interval, knots)
    if knots is not None and may_diffuse:
        walks = overruled(walks, np.array([len(times) > 0 for times in knots]))
    kalman.smooth_tracks(points, tracks.offsets, tracks.models)

    first_point = np.union1d(batch.starts, np.flatnonzero(points["lead"] >= 0) + 1)
    offsets = np.searchsorted(first_point, batch.offsets)
    track = np.repeat(np.arange(len(batch)), np.diff(offsets))
    last_point = np.append(first_point[1:], len(points)) - 1
    before, last = points[first_point - 1], points[last_point]
    is_knot = before["lead"] >= 0
    elapsed = (
        np.where(is_knot, points["interval"][first_point] - before["lead"], 0) * noise.interval
    )
    start = batch.times[first_point] - elapsed
    end = np.roll(start, -1)
    end[offsets[1:] - 1] = batch.times[batch.offsets[1:] - 1]
    start_se = np.sqrt(before["lead_variance"]) * noise.interval

    bases = tracks.bases[track]
    rates = bases / noise.interval
    velocity = np.einsum("sa,sax->sx", last["velocity"][:, :axes], rates)
    fitted = tracks.centres[track] + np.einsum("sa,sax->sx", last["fitted"][:, :axes], bases)
    variance = _with_timing(last, before["lead_variance"], (end - start) / noise.interval)
    covariance = np.einsum("sa,sax,say->sxy", variance[:, :axes], rates, rates)
    main_axis = tracks.bases[:, 0] / np.linalg.norm(tracks.bases[:, 0], axis=1, keepdims=True)
    origin = fitted - velocity * (batch.times[last_point] - start)[:, None]
    checks = _noise_checks(tracks, noise) | walks
    return Polylines(
        offsets, first_point, start, end, start_se, origin, velocity, covariance, main_axis, checks
    )


def _noise_checks(tracks: Standardised, noise: NoiseModel) -> dict[str, Floats | Flags]:
    """How far what is left of each track resembles the noise model."""
    models = tracks.models
    is_outlier = tracks.points["stray"] | (tracks.points["trust"] < 0.5)
    outliers = np.add.reduceat(is_outlier, tracks.offsets[:-1], dtype=np.int64)
    return {
        "noise_ratio": np.sqrt(tracks.mean_scales() * models["mean_surprise"] / noise.scale),
        "outlier_share": outliers / np.diff(tracks.offsets),
        "residual_correlation": models["residual_correlation"].copy(),
    }


def _with_timing(lines: Records, start_variance: Floats, duration: Floats) -> Floats:
    """Variance of each mean velocity, allowing for doubt about when the segment starts and ends."""
    jump = lines["velocity"] - np.roll(lines["velocity"], 1, axis=0)
    slip = jump**2 * start_variance[:, None]
    timing = (slip + np.roll(slip, -1, axis=0)) / (2 * duration[:, None]) ** 2
    fitting = np.maximum(lines["velocity_variance"], 0)
    variance: Floats = fitting + timing + 2 * ERROR_CORRELATION * np.sqrt(fitting * timing)
    return variance
