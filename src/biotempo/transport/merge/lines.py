"""The chosen fits as paths in the tracks' own units, with their standard errors.

A vertex that is free to move in time leaves the lines on its two sides free of each other. So a
velocity has the variance of a line fitted to its segment alone, under the correlated noise, and a
vertex's time has that of the crossing of two such lines.
"""

from collections.abc import Sequence

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.polylines import Polylines
from biotempo.transport.merge._kernels import line_variances
from biotempo.transport.merge.family import Projection


def polylines(
    batch: Batch, projection: Projection, counts: Sequence[int], noise: NoiseModel, scales: Floats
) -> Polylines:
    """Fit each track with its count of segments. `scales` multiply the variance of the noise."""
    fits = [each.vertices(count) for each, count in zip(projection.profiles, counts, strict=True)]
    starts = np.concatenate([fit[:-1] for fit in fits])
    ends = np.concatenate([fit[1:] for fit in fits])
    track = np.repeat(np.arange(len(batch)), counts)
    first, last = (batch.starts[track] + vertices["point"] for vertices in (starts, ends))
    frames = np.concatenate([each.times for each in projection.profiles])
    duration = ends["time"] - starts["time"]
    slope = (ends["height"] - starts["height"]) / duration

    # A line needs two points, so a segment with only one borrows the next.
    stop = np.maximum(last + (frames[last] <= ends["time"]), first + 2)
    of_slope, of_gap = scales[track] * line_variances(
        frames, first, stop, starts["time"].copy(), noise.white, noise.tether, noise.phi
    )
    jump = slope - np.roll(slope, 1)
    timing = _timing_variance(jump, of_gap, duration)
    slip = jump**2 * timing
    variance = of_slope + (slip + np.roll(slip, -1)) / (2 * duration**2)

    axes = projection.axes[track]
    rates = axes / noise.interval
    return Polylines(
        offsets=np.cumsum([0, *counts]),
        first_point=first,
        start=batch.times[first] - (frames[first] - starts["time"]) * noise.interval,
        end=batch.times[last] - (frames[last] - ends["time"]) * noise.interval,
        start_se=np.sqrt(timing) * noise.interval,
        origin=projection.centres[track] + starts["height"][:, None] * axes,
        velocity=slope[:, None] * rates,
        covariance=np.einsum("s,sx,sy->sxy", variance, rates, rates),
        main_axis=projection.axes / np.linalg.norm(projection.axes, axis=1, keepdims=True),
    )


def _timing_variance(jump: Floats, of_gap: Floats, duration: Floats) -> Floats:
    """Variance of the time of each segment's start, from that of the gap between the two lines."""
    # However slight the jump, a vertex lies somewhere between its neighbours.
    anywhere = (duration + np.roll(duration, 1)) ** 2 / 12
    variance: Floats = np.maximum(of_gap, 0) / (jump**2 + of_gap / anywhere + np.finfo(float).tiny)
    return variance
