"""Learn the noise and the motion that a group of tracks shares, by maximum likelihood.

The likelihood is summed over all histories of kinds and knots, so no early guess can bias it.
Rates, velocities and each track's scale are learned by expectation-maximisation. In between,
scoring steps (Berndt, Hall, Hall and Hausman 1974) fit the shape: the logit of the tether's share
in the variance of a step, its memory -log(1 - phi), and the log variance of diffusion in a run.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Records
from biotempo.piecewise._kernels import passes
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.kinds import RUNS, WANDER, Kinetics, Pace, Repertoire
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.standard import Standardised, in_use, noise_units, standardise

# Rival starts are tried on a small sample, and the best is refined on a large one. Its rates count
# rare events, so they are learned on as many points as hold enough runs, up to the largest sample.
SMALL_SAMPLE, LARGE_SAMPLE, LARGER_SAMPLE, LARGEST_SAMPLE = 4_000, 16_000, 50_000, 130_000
ENOUGH_RUNS = 400
LONGEST_PIECE = 1_000
# The likelihood can have a peak near each of these: a slack tether, a tight one, and white noise.
STARTS = np.array([(2.0, 4.0, -5.0), (-0.5, 1.6, -5.0), (-7.0, 2.5, -5.0)])
LOWEST, HIGHEST = np.array([-9.0, 0.3, -9.0]), np.array([7.0, 7.0, -2.0])
# Turning a track to its own axes takes the net wander out of all but the first, which makes any
# tether look tighter. So each such axis adds these log odds for a unit of memory.
TURNING_BIAS = 0.25
# It also makes a walk seem to drift along the first. So a track that is taken to run gains up to
# this much log likelihood for nothing.
TURNING_GAIN = 2.0
# Confined motion is judged over one unit of time, which is a second, or over this many frames.
ROAMING_FRAMES = 10
# Learning stops once a step gains less log likelihood a point than this, or after so many rounds.
SETTLED, MOST_ROUNDS = 1e-4, 12
NUDGE, LONGEST_STRIDE = 0.05, 1.5
# Runs must repay this many parameters, by the Bayesian information criterion. Wander repays one:
# left out wrongly, it would pass for runs.
RUN_PARAMETERS = 3
# A rival with no runs gets its own shape if it trails by less than this log likelihood a point.
CLOSE = 0.005


@dataclass(frozen=True, eq=False)
class GroupModel:
    """What a group of tracks shares."""

    noise: NoiseModel
    motion: Kinetics


def estimate_model(
    batch: Batch,
    interval: float,
    repertoire: Repertoire,
    calibration: NoiseModel | None = None,
    pause_diffusion: float = 0.0,
) -> GroupModel:
    """Learn a batch's motion, and its noise too unless a calibration gives that."""
    chosen = batch.sample(LARGEST_SAMPLE, LONGEST_PIECE)
    units = calibration.units if calibration else noise_units(chosen)

    def sample(points: int) -> Standardised:
        pieces = chosen.sample(points, LONGEST_PIECE)
        return standardise(pieces, interval, units, repertoire is Repertoire.CARGO)

    small, large = sample(SMALL_SAMPLE), sample(LARGE_SAMPLE)
    guess = Kinetics.first_guess(repertoire, _pace(large))
    trials = [
        _Trial(small, guess, start, interval, units, calibration).on(small).refined(strides=2)
        for start in (STARTS[:1] if calibration else STARTS)
    ]
    full = min(trials, key=lambda trial: trial.cost).on(large).refined(strides=5)
    if repertoire is Repertoire.STILL:
        return GroupModel(replace(full.noise, calibrated=True), full.motion)
    best = full.simplified()
    if len(chosen.times) > len(large.points):
        # Rare runs can be too few to repay their price in a sample, so a larger one rules them out.
        if not best.motion.run_frequency:
            best = full.on(sample(LARGER_SAMPLE)).refined(strides=2).simplified()
        if frequency := best.motion.run_frequency:
            best = best.on(sample(max(round(ENOUGH_RUNS / frequency), LARGE_SAMPLE)))
    best = best.settled()
    duration = np.median(large.points["time"][large.offsets[1:] - 1])
    return GroupModel(
        best.noise,
        _labelled(best.diffusing.with_rare(guess.allowed), best.noise, duration, pause_diffusion),
    )


def _labelled(motion: Kinetics, noise: NoiseModel, duration: float, least: float) -> Kinetics:
    """Say which rests diffuse: those that reach the `least` coefficient, and outgrow the noise."""
    held, wander = noise.held_and_free(duration)
    if least:
        # A cargo that roams widely diffuses, even if something confines it in the end.
        wander = noise.wander(max(1 / noise.interval, ROAMING_FRAMES))
    line = max(2 * least * noise.interval / noise.units[0] ** 2, held / duration)
    return motion.diffusing_above(line, wander)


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
        return self.motion.with_growth(math.exp(self.shape[2]))

    @cached_property
    def _round(self) -> tuple[Floats, Self]:
        """Each point's log density, and the trial after a round of expectation-maximisation."""
        # As bytes, since NumPy copies records a field at a time.
        points = self.sample.points.view(np.uint8).copy().view(self.sample.points.dtype)
        densities, counts, sample = self._weigh(points, learning=True)
        return np.log(densities), replace(self, sample=sample, motion=self.motion.learned(counts))

    @property
    def memory_odds(self) -> float:
        return 1 + TURNING_BIAS * float(np.sum(self.sample.tracks["axes"] - 1))

    @property
    def cost(self) -> float:
        # Rounded, so that the last digits cannot decide between equal trials.
        return round(-float(self._round[0].sum() + self.memory_odds * self.shape[1]), 1)

    @property
    def least_gain(self) -> float:
        return SETTLED * len(self.sample.points)

    def on(self, sample: Standardised) -> Self:
        """The same trial with another sample, once its tracks have learned their own noise."""
        return replace(replace(self, sample=sample).adapted(rounds=1), motion=self.motion)

    def adapted(self, rounds: int) -> Self:
        """The trial after some rounds of expectation-maximisation."""
        trial = self
        for _ in range(rounds):
            trial = trial._round[1]
        return trial

    def settled(self) -> Self:
        """The trial after as many rounds as still gain something."""
        trial = self
        for _ in range(MOST_ROUNDS):
            last, trial = trial, trial.adapted(rounds=1)
            if last.cost - trial.cost < self.least_gain:
                break
        return trial.adapted(rounds=1)

    def refined(self, strides: int) -> Self:
        """The trial after up to so many strides in the shape, with rounds of learning between."""
        trial = self
        for _ in range(strides):
            adapted = trial.adapted(rounds=2)
            if (trial := adapted._reshaped()) is adapted:
                break
        return trial.adapted(rounds=1)

    def simplified(self) -> Self:
        """The trial without runs or wander, unless it needs them, as they imitate each other."""
        return self._without_needless(RUNS)._without_needless(WANDER)

    def _without_needless(self, group: slice) -> Self:
        if not self.motion.allowed[group].any():
            return self
        price = self._price(group)
        rival = replace(self, motion=self.motion.without(group)).adapted(rounds=2)
        if group == RUNS and 0 < rival.cost - self.cost - price < CLOSE * len(self.sample.points):
            rival = rival.refined(strides=2)
        return rival if rival.cost < self.cost + price else self

    def _price(self, group: slice) -> float:
        """The log likelihood that a group of kinds must add."""
        parameter = math.log(len(self.sample.points)) / 2
        if group == WANDER:
            return parameter
        running = self.motion.record["shares"][0, RUNS].sum()
        turned = np.sum(self.sample.tracks["axes"] - 1)
        return float(RUN_PARAMETERS * parameter + TURNING_GAIN * running * turned)

    def _reshaped(self) -> Self:
        """One scoring step. The size of the noise moves too, as the shape would else be biased."""
        is_free = not self.calibration
        free = np.array([is_free, is_free, self.motion.may_diffuse, is_free])
        if not free.any():
            return self
        nudged = [self._moved(NUDGE * way) for way in np.eye(len(free))[free]]
        densities = [each._weigh(self.sample.points, learning=False)[0] for each in nudged]
        scores = (np.log(densities) - self._round[0]) / NUDGE
        curvature = scores @ scores.T
        # A forward difference is the slope half a nudge on.
        slopes = scores.sum(axis=1) + NUDGE / 2 * np.diag(curvature)
        slopes += np.array([0, self.memory_odds, 0, 0])[free]
        stride = np.zeros(len(free))
        stride[free] = np.linalg.solve(curvature + np.eye(len(scores)), slopes)
        stride = np.clip(stride, -LONGEST_STRIDE, LONGEST_STRIDE)
        stride[:-1] = np.clip(self.shape + stride[:-1], LOWEST, HIGHEST) - self.shape
        for share in (1, 1 / 3) if slopes @ stride[free] / 2 > self.least_gain else ():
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
