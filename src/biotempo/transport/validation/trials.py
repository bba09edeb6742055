"""The paper's two designs, filmed under a given noise and parsed by a given method.

The simulators run at one speed for one duration. Nothing in a parse depends on units, so the noise
and the frame interval are converted to theirs instead.
"""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from biotempo import simulate
from biotempo.piecewise.along import measure
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.engine import Fitter
from biotempo.piecewise.estimation import estimate_model
from biotempo.piecewise.kinds import Repertoire
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.polylines import Polylines, fit_polylines
from biotempo.simulate.cargo import RUN_DURATION, RUN_SPEED
from biotempo.transport.merge.choice import Chooser
from biotempo.transport.merge.curve import curves_for
from biotempo.transport.options import MergeSettings
from biotempo.transport.validation.accuracy import parsing_accuracy

RUNS_A_TRACK = 20
# Enough for about 100 runs of 30 frames, which gives a share near 90% to within 3%.
TRIAL_POINTS = 3_600
# A change is found if one is placed within this share of a run's duration.
TOLERANCE = 0.25


def _learn_and_fit(batch: Batch, noise: NoiseModel) -> Polylines:
    return fit_polylines(batch, estimate_model(batch, noise.interval, Repertoire.CARGO, noise))


@dataclass(frozen=True)
class Score:
    """The share of true changes that were found, beyond luck, and the paper's accuracy."""

    found: float
    accuracy: float


@dataclass(frozen=True)
class Bench:
    """One noise and one method. Lengths are in the user's unit, and times in frames.

    Attributes
    ----------
    noise, calibrated
        The noise, and whether the method has it from calibration tracks.
    speed, run_frames
        Of the runs between the changes.
    dimensions, merge, seed
        Of the simulated tracks; the settings of the published method, or None for the default.
    """

    noise: simulate.Noise
    calibrated: bool
    speed: float
    run_frames: int
    dimensions: int
    merge: MergeSettings | None
    seed: int

    def reversals(self, length: float) -> Score:
        """Score reversals of some length. Only changes of direction count as finding them."""
        truth = simulate.reversals(distance=length * self._scale, **self._filming)
        return self._score(truth, turns_only=True)

    def speed_changes(self, change: float) -> Score:
        """Score changes of speed of some size."""
        truth = simulate.speed_changes(slow=RUN_SPEED * (1 - change / self.speed), **self._filming)
        return self._score(truth, turns_only=False)

    @property
    def _scale(self) -> float:
        """The simulators' length for a unit of the user's."""
        return RUN_SPEED * RUN_DURATION / (self.speed * self.run_frames)

    @cached_property
    def _filming(self) -> dict[str, Any]:
        interval, points = RUN_DURATION / self.run_frames, RUNS_A_TRACK * self.run_frames
        noise = simulate.Noise(
            self.noise.localisation_sd * self._scale,
            self.noise.tether_sd * self._scale,
            self.noise.tether_time * interval,
        )
        return {
            "count": math.ceil(TRIAL_POINTS / points),
            "points": points,
            "frame_interval": interval,
            "noise": noise,
            "dimensions": self.dimensions,
            "rng": self.seed,
        }

    @cached_property
    def _fitter(self) -> Fitter:
        noise, interval = self._filming["noise"], self._filming["frame_interval"]
        phi = math.exp(-interval / noise.tether_time) if noise.tether_time else 0.0
        unit = math.sqrt(2 * (noise.localisation_sd**2 + noise.tether_sd**2 * (1 - phi)))
        white, tether = (noise.localisation_sd / unit) ** 2, (noise.tether_sd / unit) ** 2
        units = np.full(self.dimensions, unit)
        model = NoiseModel(interval, units, white, tether, phi, self.calibrated)
        if self.merge is None:
            return partial(_learn_and_fit, noise=model)
        return Chooser(model, curves_for(np.array([self._filming["points"]]), model), self.merge)

    def _score(self, truth: simulate.SimulatedTracks, turns_only: bool) -> Score:
        batch = Batch.of(truth.tracks)
        measured = measure(batch, self._fitter(batch))
        vertices = pd.DataFrame(measured.vertices)
        if turns_only:
            track, distance = vertices["track"].to_numpy(), vertices["distance"].to_numpy()
            onward = np.diff(distance)[:-1] * np.diff(distance)[1:] >= 0
            vertices = vertices[~np.pad(onward & (track[:-2] == track[2:]), 1)]
        names = truth.tracks.labels["track"].to_numpy()[vertices["track"]]
        changes = simulate.change_scores(
            truth.vertices, vertices.assign(track=names), TOLERANCE * RUN_DURATION
        )
        # Where false changes are many, some fall near a true one by luck.
        runs = len(batch) * RUNS_A_TRACK
        not_by_luck = math.exp(-2 * TOLERANCE * (changes.found - changes.matched) / runs)
        found = max(1 - (1 - changes.recall) / not_by_luck, 0.0)
        return Score(found, parsing_accuracy(pd.DataFrame(measured.segments)).accuracy)
