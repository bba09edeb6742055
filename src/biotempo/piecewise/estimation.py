"""Estimate the noise of a group of tracks, by maximum likelihood.

Its shape is the logit of the tether's share in the variance of a step, and the tether's memory,
which is -log(1 - phi). Each track has a scale of its own. Without calibration tracks the
likelihood is summed over all placements of knots, so that no early guess at them can bias it.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from biotempo.core.arrays import Floats, Records
from biotempo.piecewise._kernels import kalman
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.noise import LEAST_CAUTION, NoiseModel
from biotempo.piecewise.standard import Standardised, in_use, noise_units, standardise

# The search gets close on a small sample, and finishes on a large one.
SMALL_SAMPLE, LARGE_SAMPLE = 3_000, 12_000
LONGEST_PIECE = 1_000
BOUNDS = ((-11.0, 7.0), (0.3, 7.0))
# The likelihood can have a peak near each of these: a slack tether, a tight one, and white noise.
STARTS = np.array([(2.0, 4.0), (-0.5, 1.6), (-3.0, 1.6)])
# Without calibration, wander that the model misses would pass for motion. So the tether's memory is
# taken as long unless the data say otherwise: at log odds of 1 a unit, and 1 more for every so many
# points and series, since misfit grows with both.
POINTS_PER_ODDS, SERIES_PER_ODDS = 1_200, 15
# Tracks whose noise differs in size will differ in shape too. Caution rises to this
# as their variances spread to about twofold.
MOST_CAUTION = 3.0


def estimate_noise(batch: Batch, interval: float, *, still: bool) -> NoiseModel:
    """Fit the noise of a batch. Tracks that are `still` have no knots, and serve as calibration."""
    large = batch.sample(LARGE_SAMPLE, LONGEST_PIECE)
    units = noise_units(large)
    rough = _Sample.of(large.sample(SMALL_SAMPLE, LONGEST_PIECE), interval, units, still)
    trials = [(rough.adapted(start), start) for start in STARTS]
    rough, shape = min(trials, key=lambda trial: trial[0].cost(trial[1]))
    shape = rough.best_shape(shape, stride=1.5)
    fine = _Sample.of(large, interval, units, still).adapted(shape).adapted(shape)
    shape = fine.best_shape(shape, stride=0.6)
    fine = fine.adapted(shape)
    return replace(fine.noise(shape), calibrated=still, caution=fine.caution())


@dataclass(frozen=True, eq=False)
class _Sample:
    """Pieces of track, with what has been learned so far of their motion and scales."""

    tracks: Standardised
    models: Records
    scale: float
    interval: float
    units: Floats
    still: bool

    @classmethod
    def of(cls, batch: Batch, interval: float, units: Floats, still: bool) -> "_Sample":
        tracks = standardise(batch, interval, units)
        return cls(tracks, tracks.models, _typical_scale(tracks.models), interval, units, still)

    def noise(self, shape: Floats) -> NoiseModel:
        return NoiseModel.of_shape(shape, self.interval, self.units).with_scale(self.scale)

    def adapted(self, shape: Floats) -> "_Sample":
        """The sample after one more pass of learning."""
        models = self._filter(shape)[1]
        return replace(self, models=models, scale=_typical_scale(models))

    def cost(self, shape: Floats) -> float:
        """Minus the log posterior of a shape, at each track's best scale."""
        densities, learned = self._filter(shape)
        ratio = learned["scale"] / self.models["scale"]
        rescaling = np.diff(self.tracks.offsets) @ np.sum(ratio - 1 - np.log(ratio), axis=1) / 2
        misfit = len(densities) / POINTS_PER_ODDS + self.models["axes"].sum() / SERIES_PER_ODDS
        prior = 0 if self.still else shape[1] * (1 + misfit)
        # Rounded, so that the last digits cannot decide between equal shapes.
        return round(float(-np.log(densities).sum() - rescaling - prior), 3)

    def best_shape(self, start: Floats, stride: float) -> Floats:
        inward = np.where(start > np.mean(BOUNDS, axis=1), -stride, stride) * (1.0, 0.6)
        simplex = start + np.vstack([np.zeros(2), np.diag(inward)])
        found = minimize(
            self.cost,
            start,
            method="Nelder-Mead",
            bounds=BOUNDS,
            options={"initial_simplex": simplex, "xatol": np.inf, "fatol": 1.0, "maxfev": 60},
        )
        return np.asarray(found.x, dtype=float)

    def caution(self) -> float:
        if len(self.models) < 3:
            return math.sqrt(LEAST_CAUTION * MOST_CAUTION)
        by_chance = np.mean(2 / np.diff(self.tracks.offsets))
        spread = math.sqrt(max(np.var(np.log(self.models["scale"][:, 0])) - by_chance, 0))
        return float(np.interp(spread, (0, math.log(2) / 2), (LEAST_CAUTION, MOST_CAUTION)))

    def _filter(self, shape: Floats) -> tuple[Floats, Records]:
        models = self.models.copy()
        self.noise(shape).write_into(models)
        weigh = kalman.weigh_still_tracks if self.still else kalman.weigh_tracks
        return weigh(self.tracks.points, self.tracks.offsets, models)


def _typical_scale(models: Records) -> float:
    return float(np.median(models["scale"][in_use(models)]))
