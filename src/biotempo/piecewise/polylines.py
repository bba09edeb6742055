"""Continuous piecewise-linear paths, and how the engine fits them to a batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.piecewise._kernels import passes
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.estimation import GroupModel
from biotempo.piecewise.evidence import Evidence, evidence_of
from biotempo.piecewise.given import doubt_given_knots, impose_knots
from biotempo.piecewise.groups import MIN_POINTS
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.pruning import faint_changes, rung_changes
from biotempo.piecewise.segments import Segments
from biotempo.piecewise.standard import Standardised, standardise

# The same noise misplaces a knot and tilts its lines. This correlation between the two errors gives
# 95% intervals their coverage on simulated runs, from white noise to a slack tether.
ERROR_CORRELATION = 0.2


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
    jumps
        For each point, how far the errors of linking before it have moved it. The segments'
        positions include them, and their velocities do not.
    evidence
        Of each state, from fitters that weigh them.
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
    jumps: Floats | None = None
    evidence: Evidence | None = None


def fit_polylines(
    batch: Batch,
    model: GroupModel,
    pause_speed: float | None = None,
    knots: Sequence[Floats] | None = None,
) -> Polylines:
    """Find each track's knots, unless their times are given, and the path through them."""
    noise, motion = model.noise, model.motion.record
    sample = standardise(batch, noise.interval, noise.units, model.motion.may_diffuse)
    noise.write_into(sample.tracks)
    passes.find_knots(
        *sample.arrays, motion, (pause_speed or 0.0) * noise.interval / noise.units[0]
    )
    segments = _pruned(Segments.of(sample), model.motion.may_diffuse)
    if knots is not None:
        found = sample.points.copy()
        impose_knots(sample, batch, noise.interval, knots)
        segments = Segments.of(sample)
        segments.smooth(model.motion.may_diffuse)
        doubt_given_knots(segments, found)
    lines = _polylines(batch, segments, noise)
    evidence = None if pause_speed is None else evidence_of(segments, noise)
    return replace(lines, diagnostics=_noise_checks(sample, noise), evidence=evidence)


def _pruned(segments: Segments, may_jump: bool) -> Segments:
    """The smoothed segments, less the knots that the posterior does not support."""
    segments = segments.joined(rung_changes(segments))
    segments.smooth(may_jump)
    while len(faint := faint_changes(segments)):
        changed, segments = segments.track[faint], segments.joined(faint)
        segments.smooth(may_jump, changed)
    return segments


def _polylines(batch: Batch, segments: Segments, noise: NoiseModel) -> Polylines:
    """The smoother's lines, in the batch's own axes and units."""
    sample, lines, axes = segments.sample, segments.records, len(noise.units)
    offsets, track = segments.offsets, segments.track
    first_point, last_point, before = segments.firsts, segments.lasts, segments.firsts - 1
    elapsed = sample.points["interval"][first_point] - sample.points["to_knot"][before]
    start = batch.times[first_point] - np.where(segments.has_knot, elapsed, 0) * noise.interval
    end = np.roll(start, -1)
    end[offsets[1:] - 1] = batch.times[batch.offsets[1:] - 1]
    start_variance = sample.points["knot_variance"][before]

    bases = sample.bases[track]
    rates = bases / noise.interval
    velocity = np.einsum("sa,sax->sx", lines["velocity"][:, :axes], rates)
    fitted = sample.centres[track] + np.einsum("sa,sax->sx", lines["fitted"][:, :axes], bases)
    variance = _with_timing(lines, start_variance, (end - start) / noise.interval)
    covariance = np.einsum("sa,sax,say->sxy", variance[:, :axes], rates, rates)
    main_axis = sample.bases[:, 0] / np.linalg.norm(sample.bases[:, 0], axis=1, keepdims=True)
    origin = fitted - velocity * (batch.times[last_point] - start)[:, None]
    jumps = _jumps(batch, sample)
    if jumps is not None:
        origin -= jumps[last_point] - jumps[first_point]
    return Polylines(
        offsets,
        first_point,
        start,
        end,
        np.sqrt(start_variance) * noise.interval,
        origin,
        velocity,
        covariance,
        main_axis,
        jumps=jumps,
    )


def _jumps(batch: Batch, sample: Standardised) -> Floats | None:
    rows = np.flatnonzero(sample.points["jump"][:, 0])
    if not len(rows):
        return None
    bases = sample.bases[np.searchsorted(batch.offsets, rows, side="right") - 1]
    jumps = np.zeros_like(batch.positions)
    jumps[rows] = np.einsum("sa,sax->sx", sample.points["jump"][rows, : jumps.shape[1]], bases)
    jumps = np.cumsum(jumps, axis=0)
    return jumps - batch.at_points(jumps[batch.starts])


def _noise_checks(sample: Standardised, noise: NoiseModel) -> dict[str, Floats | Flags]:
    """How far what is left of each track resembles the noise model."""
    tracks, points = sample.tracks, sample.points
    is_outlier = points["stray"] | (points["wild"] >= 0.5)
    # A frozen track, or one of a few points, has no noise of its own to check.
    shows = (np.diff(sample.offsets) >= MIN_POINTS) & (tracks["mean_squared_innovation"] > 1e-9)
    outliers = np.add.reduceat(is_outlier, sample.offsets[:-1], dtype=np.int64)
    return {
        "noise_ratio": np.sqrt(
            np.where(shows, sample.mean_scales(), np.nan)
            * tracks["mean_squared_innovation"]
            / noise.scale
        ),
        "outlier_share": outliers / np.diff(sample.offsets),
        "residual_correlation": tracks["residual_correlation"].copy(),
    }


def _with_timing(lines: Records, start_variance: Floats, duration: Floats) -> Floats:
    """Variance of each mean velocity, allowing for doubt about when the segment starts and ends."""
    jump = lines["velocity"] - np.roll(lines["velocity"], 1, axis=0)
    slip = jump**2 * start_variance[:, None]
    timing = (slip + np.roll(slip, -1, axis=0)) / (2 * duration[:, None]) ** 2
    fitting = np.maximum(lines["velocity_variance"], 0)
    variance: Floats = fitting + timing + 2 * ERROR_CORRELATION * np.sqrt(fitting * timing)
    return variance
