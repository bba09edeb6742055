"""Put a user's knots in place of the engine's, and say how well the data fix their times."""

from collections.abc import Sequence

import numpy as np

from biotempo.core.arrays import Floats, Records
from biotempo.piecewise._kernels.belief import UNIFORM
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.corrections import intervals_of
from biotempo.piecewise.segments import Segments
from biotempo.piecewise.standard import Standardised


def impose_knots(
    sample: Standardised, batch: Batch, interval: float, knots: Sequence[Floats]
) -> None:
    """Mark each track's given knots, which are times in the batch's unit, ready for smoothing."""
    sample.points["to_knot"], sample.points["knot_variance"] = -1, 0
    for track, given in enumerate(knots):
        rows = slice(*sample.offsets[track : track + 2])
        path, times = sample.points[rows], batch.times[rows]
        before = intervals_of(times, given)
        delays = (given - times[before]) / interval
        path["to_knot"][before] = np.clip(delays, 0, path["interval"][before + 1])
        # A brief run that the engine took for a jump or for outliers counts, once it is drawn.
        path["wild"][np.r_[before, before + 1]] = 0


def doubt_given_knots(segments: Segments, found: Records) -> None:
    """After smoothing, give the knots their variances. `found` has the engine's own knots."""
    sample = segments.sample
    for index, track in enumerate(sample.tracks):
        rows, axes = slice(*sample.offsets[index : index + 2]), slice(track["axes"])
        path = sample.points[rows]
        lines = segments.records[slice(*segments.offsets[index : index + 2])]
        # Whatever the user's path leaves unexplained is noise.
        lines["velocity_variance"] *= max(track["mean_squared_innovation"], 1.0)
        knots = np.flatnonzero(path["to_knot"] >= 0)
        edges = np.r_[0, path["time"][knots] + path["to_knot"][knots], path["time"][-1]]
        path["knot_variance"][knots] = _timing_variance(
            lines["velocity"][:, axes], lines["velocity_variance"][:, axes], np.diff(edges)
        )
        _allow_for_moves(path, found[rows][found["to_knot"][rows] >= 0])


def _allow_for_moves(path: Records, found: Records) -> None:
    """Doubt a knot that the engine found too as the engine did, and by how far it was moved."""
    knots = np.flatnonzero(path["to_knot"] >= 0)
    if not len(found) or not len(knots):
        return
    times = path["time"][knots] + path["to_knot"][knots]
    found_times = found["time"] + found["to_knot"]
    nearest = np.searchsorted((found_times[1:] + found_times[:-1]) / 2, times)
    moves = np.abs(times - found_times[nearest])
    durations = np.diff(np.r_[0, times, path["time"][-1]])
    is_same = moves < np.minimum(durations[:-1], durations[1:]) / 2
    path["knot_variance"][knots[is_same]] = (found["knot_variance"][nearest] + moves**2)[is_same]


def _timing_variance(velocity: Floats, variance: Floats, durations: Floats) -> Floats:
    """How well the data fix the time at which two lines cross.

    A line's end is about as uncertain as its displacement, and moving the knot closes a gap between
    two ends at the rate of the jump in velocity. With no jump, it lies anywhere along the two.
    """
    ends = np.maximum(variance, 1e-300) * durations[:, None] ** 2
    precision = np.sum(np.diff(velocity, axis=0) ** 2 / (ends[:-1] + ends[1:]), axis=1)
    anywhere = UNIFORM * (durations[:-1] + durations[1:]) ** 2
    timing: Floats = 1 / (precision + 1 / anywhere)
    return timing
