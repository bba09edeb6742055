"""Learn the noise and the motion that a group of tracks shares, by maximum likelihood.

The likelihood is summed over all histories of kinds and knots, so no early guess can bias it.
Rates, velocities and each track's scale are learned by expectation-maximisation. In between,
scoring steps (Berndt, Hall, Hall and Hausman 1974) fit the shape: the logit of the tether's share
in the variance of a step, its memory -log(1 - phi), the log variance of diffusion in a run, and the
log of a factor on the ladder of walks.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Records
from biotempo.piecewise._kernels import passes
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.kinds import CREEP, DIFFUSION, RUNS, Kinetics, Pace, Repertoire
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.standard import Standardised, in_use, noise_units, standardise

# Rival starts are tried on a small sample. The best is refined on a larger one, and its rates,
# which count rare events, on the largest.
SMALL_SAMPLE, LARGE_SAMPLE, LARGEST_SAMPLE = 4_000, 16_000, 50_000
LONGEST_PIECE = 1_000
# The likelihood can have a peak near each of these: a slack tether, a tight one, and white noise.
STARTS = np.array([(2.0, 4.0, -5.0, 0.0), (-0.5, 1.6, -5.0, 0.0), (-3.0, 1.6, -5.0, 0.0)])
LOWEST, HIGHEST = np.array([-9.0, 0.3, -9.0, -1.0]), np.array([7.0, 7.0, -2.0, 1.0])
# Without calibration, a tether is told from diffusion only if it relaxes this often within a track.
RELAXATIONS = 5
# Turning a track to its own axes takes the net wander out of all but the first, which makes any
# tether look tighter. So each such axis adds these log odds for a unit of memory.
TURNING_BIAS = 0.25
# It also makes a walk seem to drift along the first. So a track that is taken to run gains up to
# this much log likelihood for nothing.
TURNING_GAIN = 2.0
NUDGE, LONGEST_STRIDE = 0.05, 1.5
# A group of kinds must repay this many parameters, by the Bayesian information criterion.
PARAMETERS = 3
# A rival with no runs gets its own shape if it trails by less than this log likelihood a point.
CLOSE = 0.005


@dataclass(frozen=True, eq=False)
class GroupModel:
    """What a group of tracks shares."""

    noise: NoiseModel
    motion: Kinetics


def estimate_model(
    batch: Batch, interval: float, repertoire: Repertoire, calibration: NoiseModel | None = None
) -> GroupModel:
    """Learn a batch's motion, and its noise too unless a calibration gives that."""
    chosen = batch.sample(LARGEST_SAMPLE, LONGEST_PIECE)
    units = calibration.units if calibration else noise_units(chosen)
    is_cargo = repertoire is Repertoire.CARGO
    small, large, largest = (
        standardise(chosen.sample(points, LONGEST_PIECE), interval, units, is_cargo)
        for points in (SMALL_SAMPLE, LARGE_SAMPLE, LARGEST_SAMPLE)
    )
    guess = Kinetics.first_guess(repertoire, _pace(large))
    trials = [
        _Trial(small, guess, start, interval, units, calibration).on(small).refined(strides=2)
        for start in (STARTS[:1] if calibration else STARTS)
    ]
    best = min(trials, key=lambda trial: trial.cost).on(large).refined(strides=3)
    if repertoire is Repertoire.STILL:
        return GroupModel(replace(best.noise, calibrated=True), best.motion)
    simplest = best.simplified()
    # Rare runs can be too few to repay their price in a sample, so only the largest rules them out.
    if not simplest.motion.allowed[RUNS].any() and len(largest.points) > len(large.points):
        simplest = best.on(largest).refined(strides=2).simplified()
    best = simplest.on(largest).adapted(rounds=4)
    duration = np.median(largest.points["time"][largest.offsets[1:] - 1])
    return GroupModel(
        best.noise, _labelled(best.diffusing.with_rare(guess.allowed), best.noise, duration)
    )


def _labelled(motion: Kinetics, noise: NoiseModel, duration: float) -> Kinetics:
    """Say which kinds diffuse. A tether that is not seen to hold is diffusion that all share."""
    if noise.calibrated or (1 - noise.phi) * duration > RELAXATIONS:
        return motion.seen_through(noise.white + noise.tether, 0.0, duration)
    return motion.seen_through(noise.white, noise.tether * (1 - noise.phi**2), duration)


@dataclass(frozen=True, eq=False)
class _Trial:
    """A sample of tracks, and what has been learned from it so far."""

    sample: Standardised
    motion: Kinetics
    shape: Floats
    interval: float
    units: Floats
    calibration: NoiseModel | None

    @cached_property
    def noise(self) -> NoiseModel:
        if self.calibration:
            return self.calibration
        tracks = self.sample.tracks
        typical = float(np.median(tracks["scale"][in_use(tracks)]))
        return NoiseModel.of_shape(self.shape, self.interval, self.units).with_scale(typical)

    @property
    def diffusing(self) -> Kinetics:
        return self.motion.with_growth(*np.exp(self.shape[2:]))

    @cached_property
    def log_densities(self) -> Floats:
        return np.log(self._weigh(self.sample.points, learning=False)[0])

    @property
    def memory_odds(self) -> float:
        return 1 + TURNING_BIAS * float(np.sum(self.sample.tracks["axes"] - 1))

    @property
    def cost(self) -> float:
        # Rounded, so that the last digits cannot decide between equal trials.
        return round(-float(self.log_densities.sum() + self.memory_odds * self.shape[1]), 1)

    def on(self, sample: Standardised) -> Self:
        """The same trial with another sample, once its tracks have learned their own noise."""
        return replace(replace(self, sample=sample).adapted(rounds=1), motion=self.motion)

    def adapted(self, rounds: int) -> Self:
        """The trial after some rounds of expectation-maximisation."""
        trial = self
        for _ in range(rounds):
            # As bytes, since NumPy copies records a field at a time.
            points = trial.sample.points.view(np.uint8).copy().view(trial.sample.points.dtype)
            _, counts, sample = trial._weigh(points, learning=True)
            trial = replace(trial, sample=sample, motion=trial.motion.learned(counts))
        return trial

    def refined(self, strides: int) -> Self:
        """The trial after some strides in the shape, with rounds of learning between them."""
        trial = self
        for _ in range(strides):
            trial = trial.adapted(rounds=2)._reshaped()
        return trial.adapted(rounds=1)

    def simplified(self) -> Self:
        """The trial without groups of kinds that it does not need, as they imitate one another."""
        best = self
        for group in (RUNS, DIFFUSION, CREEP):
            if np.any(best.motion.allowed[group]):
                price = best._price(group)
                rival = replace(best, motion=best.motion.without(group)).adapted(rounds=2)
                trails = rival.cost - best.cost - price
                if group == RUNS and 0 < trails < CLOSE * len(self.sample.points):
                    rival = rival.refined(strides=2)
                best = rival if rival.cost < best.cost + price else best
        return best

    def _price(self, group: slice | int) -> float:
        """The log likelihood that a group of kinds must add."""
        price = PARAMETERS * math.log(len(self.sample.points)) / 2
        if group == RUNS:
            running = self.motion.record["shares"][0, RUNS].sum()
            price += TURNING_GAIN * running * np.sum(self.sample.tracks["axes"] - 1)
        return price

    def _reshaped(self) -> Self:
        """One scoring step. The size of the noise moves too, as the shape would else be biased."""
        is_free = not self.calibration
        free = np.array([is_free, is_free, *[self.motion.may_diffuse] * 2, is_free])
        if not free.any():
            return self
        nudged = [self._moved(NUDGE * way).log_densities for way in np.eye(len(free))[free]]
        scores = (np.array(nudged) - self.log_densities) / NUDGE
        curvature = scores @ scores.T
        # A forward difference is the slope half a nudge on.
        slopes = scores.sum(axis=1) + NUDGE / 2 * np.diag(curvature)
        slopes[1] += self.memory_odds * is_free
        stride = np.zeros(len(free))
        stride[free] = np.linalg.solve(curvature + np.eye(len(scores)), slopes)
        stride = np.clip(stride, -LONGEST_STRIDE, LONGEST_STRIDE)
        stride[:-1] = np.clip(self.shape + stride[:-1], LOWEST, HIGHEST) - self.shape
        for share in (1, 1 / 3):
            if (trial := self._moved(share * stride)).cost < self.cost:
                return trial
        return self

    def _moved(self, stride: Floats) -> Self:
        tracks = self.sample.tracks.copy()
        tracks["scale"] *= math.exp(stride[-1])
        sample = replace(self.sample, tracks=tracks)
        return replace(self, sample=sample, shape=self.shape + stride[:-1])

    def _weigh(self, points: Records, learning: bool) -> tuple[Floats, Records, Standardised]:
        sample = replace(self.sample, points=points, tracks=self.sample.tracks.copy())
        self.noise.write_into(sample.tracks)
        return *passes.weigh_tracks(*sample.arrays, self.diffusing.record, learning), sample


def _pace(sample: Standardised) -> Pace:
    """Speeds are taken over a few frames, along the first axis."""
    sizes, position = np.diff(sample.offsets), sample.points["position"][:, 0]
    lag, time = min(6, int(np.median(sizes)) - 1), sample.points["time"]
    track = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.flatnonzero(track[lag:] == track[:-lag])
    speeds = np.abs(position[rows + lag] - position[rows]) / (time[rows + lag] - time[rows])
    usual, high = np.maximum(np.quantile(speeds, [0.5, 0.97]), 0.01)
    return Pace(usual, high, np.quantile(np.diff(position)[np.diff(track) == 0] ** 2, 0.99))
