"""Motion along a fitted path: signed velocities and distances, as columns of tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.data.tracks import AXES
from biotempo.piecewise._kernels import heading
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.evidence import Evidence
from biotempo.piecewise.polylines import Polylines
from biotempo.piecewise.records import FALLING, RISING

ColumnArrays = dict[str, NDArray[Any]]

# A velocity within this many standard errors of zero may be a stop.
AT_REST = 2
# The states in the columns of evidence. A run is onward if it goes the way that the segment does.
STATE_NAMES = ("onward", "opposite", "pause", "diffusive")
EXPECTED = ("time", "distance", "begun", "ended")


@dataclass(frozen=True, eq=False)
class Measured:
    """Columns of the tables that describe a fit. `track` counts within the batch."""

    segments: ColumnArrays
    vertices: ColumnArrays
    points: ColumnArrays
    diagnostics: ColumnArrays


def measure(batch: Batch, lines: Polylines) -> Measured:
    """Measure segments, vertices and points along each track's path."""
    track = np.repeat(np.arange(len(batch)), np.diff(lines.offsets))
    firsts, lasts = lines.offsets[:-1], lines.offsets[1:] - 1
    duration = lines.end - lines.start
    moves = lines.velocity * duration[:, None]
    direction = _directions(lines, track, moves)
    velocity = _dot(lines.velocity, direction)
    velocity_se = np.sqrt(_variance_along(direction, lines.covariance))
    if moves.shape[1] > 1:
        has_neighbour = np.diff(lines.offsets)[track] > 1
        velocity = np.where(has_neighbour, _calm_stops(velocity, velocity_se), velocity)
    displacement = velocity * duration
    covered = np.cumsum(displacement) - displacement
    covered -= covered[firsts][track]
    sizes = np.diff(lines.first_point, append=len(batch.times))
    start_se = lines.start_se.copy()
    start_se[firsts] = np.nan

    def with_ends(at_starts: Floats | Integers, at_ends: Floats | Integers) -> Floats:
        return np.insert(at_starts, lasts + 1, at_ends[lasts], axis=0)

    def at_points(values: Floats | Integers) -> Floats:
        return np.repeat(values, sizes, axis=0)

    segments: ColumnArrays = {
        "track": track,
        "start": lines.start,
        "end": lines.end,
        "duration": duration,
        "velocity": velocity,
        "velocity_se": velocity_se,
        "displacement": displacement,
        "start_se": start_se,
        "points": sizes,
    }
    if lines.evidence is not None:
        falls = velocity * _dot(direction, lines.main_axis[track]) < 0
        segments |= _evidence_columns(lines.evidence, falls)
    positions, origin = batch.positions, lines.origin
    if lines.jumps is not None:
        positions, origin = positions - lines.jumps, origin - lines.jumps[lines.first_point]
    vertices: ColumnArrays = {
        "track": with_ends(track, track),
        "time": with_ends(lines.start, lines.end),
        **dict(zip(AXES, with_ends(lines.origin, lines.origin + moves).T, strict=False)),
        "distance": with_ends(covered, covered + displacement),
    }
    baseline = at_points(covered)
    points: ColumnArrays = {
        "track": at_points(track),
        "time": batch.times,
        **dict(zip(AXES, batch.positions.T, strict=False)),
        "distance": baseline + _dot(positions - at_points(origin), at_points(direction)),
        "fitted_distance": baseline + at_points(velocity) * (batch.times - at_points(lines.start)),
    }
    diagnostics: ColumnArrays = {"track": np.arange(len(batch)), **(lines.diagnostics or {})}
    return Measured(segments, vertices, points, diagnostics)


def _evidence_columns(evidence: Evidence, falls: Flags) -> ColumnArrays:
    """Such as probability_pause and ended_onward, given which segments go down the first axis."""
    columns: ColumnArrays = {
        "diffusion_coefficient": evidence.coefficient,
        "diffusion_coefficient_se": evidence.coefficient_se,
    }
    for amount in ("probability", *EXPECTED):
        values = getattr(evidence, amount).T.copy()
        values[RISING, falls], values[FALLING, falls] = (
            values[FALLING, falls],
            values[RISING, falls],
        )
        columns |= {
            f"{amount}_{state}": row for state, row in zip(STATE_NAMES, values, strict=True)
        }
    return columns


def _directions(lines: Polylines, track: Integers, moves: Floats) -> Floats:
    """The x axis in 1-D. Otherwise along the path, the way that makes net distance positive."""
    if moves.shape[1] == 1:
        return np.ones_like(moves)
    firsts = lines.offsets[:-1]
    axis = lines.main_axis[track]
    ends = _dot(lines.origin, axis), _dot(lines.origin + moves, axis)
    extents = np.maximum.reduceat(np.maximum(*ends), firsts)
    extents -= np.minimum.reduceat(np.minimum(*ends), firsts)
    spread = np.sqrt(_variance_along(lines.velocity, lines.covariance))
    squared_speed = _dot(lines.velocity, lines.velocity)
    z_scores = np.divide(squared_speed, spread, out=np.zeros_like(spread), where=spread > 0)
    directions = heading.follow_paths(lines.offsets, moves, z_scores, lines.main_axis, extents)
    net = np.add.reduceat(_dot(moves, directions), firsts)
    directions[(net < 0)[track]] *= -1
    return directions


def _calm_stops(velocity: Floats, velocity_se: Floats) -> Floats:
    """Draw velocities that are within their error of zero towards it.

    Otherwise every stop would add its noise to the length of the path.
    """
    return velocity * np.minimum(np.abs(velocity) / (AT_REST * velocity_se + 1e-300), 1)


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("sx,sx->s", a, b)
    return product


def _variance_along(vectors: Floats, covariance: Floats) -> Floats:
    variance: Floats = np.einsum("sx,sxy,sy->s", vectors, covariance, vectors)
    return np.maximum(variance, 0)
