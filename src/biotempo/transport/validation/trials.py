"""Known motion, planted on a real background: the paper's two designs, and runs from rest."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.piecewise.along import measure
from biotempo.transport.validation.accuracy import parsing_accuracy
from biotempo.transport.validation.background import Background

# A change is found if one is placed within this share of a run's duration.
TOLERANCE = 0.25
# The rests between planted runs last this many times as long as the runs between changes.
RESTS = 3


@dataclass(frozen=True)
class Score:
    """The share of true events that were found, beyond luck, and the paper's accuracy."""

    found: float
    accuracy: float


@dataclass(frozen=True)
class Bench:
    """A background, and the speed and duration of the runs between the changes."""

    background: Background
    speed: float
    run_duration: float
    seed: int

    def reversals(self, length: float) -> Score:
        """Score reversals of some length. Only changes of direction count as finding them."""
        segments, changes = self._parse((self.run_duration, length / self.speed), (1, -1))
        turns = segments["velocity"] * segments["velocity"].shift() < 0
        return self._score(segments, changes, turns)

    def speed_changes(self, change: float) -> Score:
        """Score changes of speed of some size."""
        segments, changes = self._parse((self.run_duration,) * 2, (1, 1 - change / self.speed))
        return self._score(segments, changes, segments["start_se"].notna())

    def runs_from_rest(self, length: float) -> Score:
        """Score lone runs of some length. One is found if its middle moves at a fair speed."""
        duration = length / self.speed
        segments, changes = self._parse((RESTS * self.run_duration, duration), (0, 1))
        is_whole = (changes["velocity"] > 0) & (changes["track"].diff(-1) == 0)
        middles = changes[is_whole].assign(start=lambda runs: runs["start"] + duration / 2)
        held = pd.merge_asof(
            middles[["track", "start"]].sort_values("start"),
            segments.sort_values("start"),
            on="start",
            by="track",
        )
        found = (held["velocity"].abs() > self.speed / 3).mean() if len(held) else 0.0
        return Score(float(found), math.nan)

    def _parse(
        self, durations: tuple[float, ...], speeds: tuple[float, float]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Plant two states that alternate. Returns the segments found, and the true changes."""
        batch, rng = self.background.batch, np.random.default_rng(self.seed)
        first, period = durations[0], sum(durations)
        zeros = batch.times[batch.starts] - rng.uniform(0, period, len(batch))
        cycles, phase = np.divmod(batch.times - batch.at_points(zeros), period)
        in_first = cycles * first + np.minimum(phase, first)
        along = speeds[0] * in_first + speeds[1] * (cycles * period + phase - in_first)
        headings = batch.at_points(_headings(rng, len(batch), batch.positions.shape[1]))
        planted = replace(batch, positions=batch.positions + self.speed * along[:, None] * headings)
        segments = pd.DataFrame(measure(planted, self.background.fitter(planted)).segments)

        track, change = np.divmod(
            np.arange(len(batch) * (count := 2 * int(cycles.max()) + 2)), count
        )
        start = zeros[track] + change // 2 * period + change % 2 * first
        changes = pd.DataFrame(
            {"track": track, "start": start, "velocity": np.take(speeds, change % 2)}
        )
        # Two points must lie on each side, or no method could see the change.
        is_seen = (batch.times[batch.starts + 1][track] < start) & (
            start < batch.times[batch.offsets[1:] - 2][track]
        )
        return segments, changes[is_seen]

    def _score(
        self, segments: pd.DataFrame, changes: pd.DataFrame, counts: "pd.Series[bool]"
    ) -> Score:
        found = segments[counts & segments["start_se"].notna()]
        nearest = pd.merge_asof(
            changes[["track", "start"]].sort_values("start"),
            found[["track", "start", "end"]].sort_values("start"),
            on="start",
            by="track",
            direction="nearest",
            tolerance=TOLERANCE * self.run_duration,  # type: ignore[arg-type]
        )
        matched = int(nearest["end"].notna().sum())
        # Where false changes are many, some fall near a true one by luck.
        runs = segments["duration"].sum() / self.run_duration
        not_by_luck = math.exp(-2 * TOLERANCE * max(len(found) - matched, 0) / runs)
        share = max(1 - (1 - matched / max(len(changes), 1)) / not_by_luck, 0.0)
        return Score(share, parsing_accuracy(segments).accuracy)


def _headings(rng: np.random.Generator, count: int, axes: int) -> Floats:
    """Unit vectors in the image plane."""
    angles = rng.uniform(0, 2 * np.pi, count) * (axes > 1)
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])[:, :axes]
