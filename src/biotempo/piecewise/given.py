"""Put a user's knots in place of the engine's, and revise what was learned under the old ones."""

from collections.abc import Sequence

import numpy as np

from biotempo.core.arrays import Floats, Record, Records
from biotempo.piecewise._kernels import kalman
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.corrections import intervals_of
from biotempo.piecewise.standard import Standardised

# The trial fit's prior on velocities has this many times the learned variance, so says nothing.
VAGUE = 1e4
# A point within this many standard deviations of the user's path is no outlier.
ON_THE_PATH = 3.0


def impose_knots(
    tracks: Standardised, batch: Batch, interval: float, knots: Sequence[Floats]
) -> None:
    """Mark each track's given knots, which are times in the batch's unit, ready for smoothing."""
    for track, given in enumerate(knots):
        rows = slice(*tracks.offsets[track : track + 2])
        path, times = tracks.points[rows], batch.times[rows]
        before = intervals_of(times, given)
        found = path[path["lead"] >= 0]
        path["lead"], path["lead_variance"] = -1, 0
        leads = (given - times[before]) / interval
        path["lead"][before] = np.clip(leads, 0, path["interval"][before + 1])
        _revise(path, tracks.models[track])
        _allow_for_moves(path, found)


def _revise(path: Records, model: Record) -> None:
    """From a trial fit, settle the outliers, the prior, the noise and the doubt about each knot."""
    axes = slice(model["axes"])
    trial, _ = _smoothed(path, model, np.ones(len(path)))
    spread = model["scale"][axes] * (model["white"] + model["tether"])
    # A brief run that the engine took for outliers counts, once the user has drawn it.
    is_on_path = np.all(_residuals(trial)[:, axes] ** 2 < ON_THE_PATH**2 * spread, axis=1)
    path["trust"][is_on_path & (path["trust"] < 0.5)] = 1

    trial, misfit = _smoothed(path, model, path["trust"])
    knots = np.flatnonzero(path["lead"] >= 0)
    lines = trial[np.append(knots, -1)]
    velocity, variance = lines["velocity"][:, axes], lines["velocity_variance"][:, axes]
    # The prior must not pull towards rest a run that it was learned without.
    scatter = np.max((velocity - model["mu"][axes]) ** 2, axis=0)
    model["tau2"][axes] = np.maximum(model["tau2"][axes], scatter)
    # Whatever the user's path leaves unexplained is noise.
    excess = max(misfit, 1.0)
    model["scale"] *= excess
    edges = np.r_[0, path["time"][knots] + path["lead"][knots], path["time"][-1]]
    path["lead_variance"][knots] = _timing_variance(velocity, excess * variance, np.diff(edges))


def _allow_for_moves(path: Records, found: Records) -> None:
    """Doubt a knot that the engine found too as the engine did, and by how far it was moved."""
    knots = np.flatnonzero(path["lead"] >= 0)
    if not len(found) or not len(knots):
        return
    times = path["time"][knots] + path["lead"][knots]
    found_times = found["time"] + found["lead"]
    nearest = np.searchsorted((found_times[1:] + found_times[:-1]) / 2, times)
    moves = np.abs(times - found_times[nearest])
    durations = np.diff(np.r_[0, times, path["time"][-1]])
    is_same = moves < np.minimum(durations[:-1], durations[1:]) / 2
    path["lead_variance"][knots[is_same]] = (found["lead_variance"][nearest] + moves**2)[is_same]


def _smoothed(path: Records, model: Record, trust: Floats) -> tuple[Records, float]:
    """A copy of the path, fitted with no prior, and its mean squared z-score."""
    trial, models = path.copy(), np.array([model])
    trial["trust"] = trust
    models["tau2"] *= VAGUE
    kalman.smooth_tracks(trial, np.array([0, len(trial)]), models)
    return trial, float(models["mean_surprise"][0])


def _residuals(fitted: Records) -> Floats:
    lasts = np.append(np.flatnonzero(fitted["lead"] >= 0), len(fitted) - 1)
    lines = fitted[lasts[np.searchsorted(lasts, np.arange(len(fitted)))]]
    elapsed = (fitted["time"] - lines["time"])[:, None]
    residuals: Floats = fitted["position"] - lines["fitted"] - lines["velocity"] * elapsed
    return residuals


def _timing_variance(velocity: Floats, variance: Floats, durations: Floats) -> Floats:
    """How well the data fix the time at which two lines cross.

    A line's end is about as uncertain as its displacement, and moving the knot closes a gap between
    two ends at the rate of the jump in velocity. With no jump, it lies anywhere along the two.
    """
    ends = np.maximum(variance, 1e-300) * durations[:, None] ** 2
    precision = np.sum(np.diff(velocity, axis=0) ** 2 / (ends[:-1] + ends[1:]), axis=1)
    anywhere = kalman.UNIFORM * (durations[:-1] + durations[1:]) ** 2
    timing: Floats = 1 / (precision + 1 / anywhere)
    return timing
