"""The noise that a group of tracks shares, by maximum likelihood.

Its shape is the tether's share of the variance of a step, and the tether's memory, which is
-log(1 - phi). Without calibration tracks the likelihood is summed over all placements of knots, so
that no early guess at them can bias it.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from biotempo.core.arrays import Floats, Records
from biotempo.piecewise._kernels import kalman
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.standard import Standardised, in_use, noise_units, standardise

SAMPLE_POINTS = 12_000
LONGEST_PIECE = 1_000
# Shapes are searched as (logit of the share, memory).
BOUNDS = ((-11.0, 7.0), (0.3, 7.0))
STARTS = ((logit(0.9), 4.0), (logit(0.4), 1.6), (logit(0.05), 1.6))
# Calibration is believed unless a track's own variance is this many times larger. A track's own
# estimate is the less certain, as changes that were missed pass for noise.
CALIBRATION_TOLERANCE = 1.5
# Without calibration, wander that the model misses would pass for motion. So the tether's memory is
# taken as long unless the data say otherwise, at log odds of 1 a unit, and 1 more for every so many
# points, since misfit grows with them.
POINTS_PER_ODDS = 1_200
# Knots are also made less likely than they appear. Tracks whose noise differs in size will differ
# in shape too, so the factor rises between these bounds as their variances spread to 2-fold.
LEAST_CAUTION, MOST_CAUTION = 1.4, 3.0


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """White error plus a tether, for tracks at one frame interval.

    `white` and `tether` are the variances of a typical track, in `units` squared.
    """

    interval: float
    units: Floats
    white: float
    tether: float
    phi: float
    calibrated: bool = False
    caution: float = LEAST_CAUTION

    @classmethod
    def of_shape(cls, shape: Floats, interval: float, units: Floats) -> "NoiseModel":
        """Noise of some shape, with steps of unit variance."""
        share, phi = expit(shape[0]), -math.expm1(-shape[1])
        return cls(interval, units, (1 - share) / 2, share / (2 * (1 - phi)), phi)

    @property
    def scale(self) -> float:
        """Variance of a second difference."""
        return 6 * self.white + 2 * self.tether * (1 - self.phi) * (3 - self.phi)

    def with_scale(self, scale: float) -> "NoiseModel":
        """The same shape at another size."""
        factor = scale / self.scale
        return replace(self, white=self.white * factor, tether=self.tether * factor)

    def at_interval(self, interval: float) -> "NoiseModel":
        """The same physical noise, filmed at another rate."""
        return replace(self, interval=interval, phi=self.phi ** (interval / self.interval))

    def write_into(self, models: Records) -> None:
        """Give this noise to each track's model."""
        models["white"], models["tether"] = self.white / self.scale, self.tether / self.scale
        models["phi"], models["typical_scale"] = self.phi, self.scale
        models["caution"] = self.caution
        if self.calibrated:
            models["tolerance"] = CALIBRATION_TOLERANCE
            models["least_scale"] = np.maximum(models["least_scale"], self.scale)
            models["scale"] = models["least_scale"][:, None]


def estimate_noise(batch: Batch, interval: float, *, still: bool) -> NoiseModel:
    """Fit the noise of a batch. Tracks that are `still` have no knots, and serve as calibration."""
    sample = batch.sample(SAMPLE_POINTS, LONGEST_PIECE)
    units = noise_units(sample)
    tracks = standardise(sample, interval, units)
    patience = 0.0 if still else 1 + len(sample.times) / POINTS_PER_ODDS
    if still:
        tracks.models[["hazard", "early_hazard"]] = (1e-12, 1e-12)

    def weigh(shape: Floats, models: Records) -> tuple[float, Records]:
        cost, learned = _weigh(tracks, NoiseModel.of_shape(shape, interval, units), models, still)
        return cost - patience * shape[1], learned

    trials = []
    for start in STARTS[1:2] if still else STARTS:
        models = weigh(np.array(start), tracks.models)[1]
        trials.append((*weigh(np.array(start), models), np.array(start)))
    _, models, shape = min(trials, key=lambda trial: trial[0])
    for stride in (1.0, 0.4):
        inward = np.where(shape > np.mean(BOUNDS, axis=1), -stride, stride) * (1.5, 0.7)
        simplex = shape + np.vstack([np.zeros(2), np.diag(inward)])
        options = {"initial_simplex": simplex, "xatol": np.inf, "fatol": 2 * stride}
        shape = minimize(
            lambda shape, models: weigh(shape, models)[0],
            shape,
            args=(models,),
            method="Nelder-Mead",
            bounds=BOUNDS,
            options=options,
        ).x
        models = weigh(shape, models)[1]
    noise = NoiseModel.of_shape(shape, interval, units).with_scale(_typical_scale(models))
    return replace(noise, calibrated=still, caution=1.0 if still else _caution(tracks, models))


def _caution(tracks: Standardised, models: Records) -> float:
    by_chance = np.mean(2 / np.diff(tracks.offsets))
    spread = math.sqrt(max(np.var(np.log(models["scale"][:, 0])) - by_chance, 0))
    return float(np.interp(spread, (0, math.log(2) / 2), (LEAST_CAUTION, MOST_CAUTION)))


def _typical_scale(models: Records) -> float:
    return float(np.median(models["scale"][in_use(models)]))


def _weigh(
    tracks: Standardised, noise: NoiseModel, models: Records, still: bool
) -> tuple[float, Records]:
    """Minus the log likelihood at each track's best scale, and the models that were learned."""
    models = models.copy()
    noise.with_scale(_typical_scale(models)).write_into(models)
    densities, learned = kalman.weigh_tracks(tracks.points, tracks.offsets, models)
    if still:
        learned[["hazard", "early_hazard"]] = models[["hazard", "early_hazard"]]
    ratio = learned["scale"] / models["scale"]
    rescaling = np.diff(tracks.offsets) @ np.sum(ratio - 1 - np.log(ratio), axis=1) / 2
    return float(-np.log(densities).sum() - rescaling), learned
