"""The kinds of motion that a track switches between, and how a batch's rates are learned."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple, Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Records
from biotempo.piecewise.records import KINDS, MOTION


class Repertoire(Enum):
    """What an analysis allows its tracks to do."""

    STILL = "rest"
    STRAIGHT = "rest and run"
    CARGO = "rest, run, diffuse, and jump by an error of linking"


class Pace(NamedTuple):
    """A batch's median speed, and a speed and a squared step that it seldom exceeds."""

    usual: float
    high: float
    squared_step: float


# Walks are a ladder of diffusion coefficients, and slides are walks on the first axis only. Runs go
# up or down that axis, in a lasting or a brief way; or else in any direction, slowly or fast.
REST, WALKS, SLIDES, CREEP = 0, slice(1, 7), slice(7, 10), 10
LASTING, BRIEF, ANY_WAY = [11, 12], [13, 14], 15
DIFFUSION, RUNS = slice(1, CREEP), slice(CREEP, KINDS)
# An axis has no sign of its own, so the two ways along it are learned as mirror images.
MIRROR = np.r_[: CREEP + 1, LASTING[::-1], BRIEF[::-1], ANY_WAY]

# The lowest rung takes some hundreds of frames to outgrow the noise.
SLOWEST_WALK = 0.003
# Speeds spread by at least this share of their mean, so that no preferred velocity is invented.
LEAST_SPREAD = 0.25
# A cargo's spread by at most this share, or its slowest runs would imitate diffusion.
MOST_CARGO_SPREAD = 0.5
# Before learning: switches a frame out of a run, out of a brief one, into a run, and otherwise.
FIRST_STOPS, FIRST_BRIEF_STOPS, FIRST_STARTS, FIRST_CHANGES = 0.03, 0.15, 0.006, 0.005
# Wild steps start rare, or they would explain brief runs before those could be learned.
FIRST_WILD_RATE = 1e-4
# Learned rates are steadied as if by so many more frames, in which so many switches went to the
# kinds in proportion to their time, and a few to each kind, which therefore stays possible.
PRIOR_FRAMES, PRIOR_SWITCHES, PRIOR_EACH = 100, 0.3, 0.01
# A change of speed can be too small to see, and can stand in for a brief pause, so the data hardly
# bound its rate from above. Each round believes only this share of those that it counts.
SPEED_CHANGES_BELIEVED = 0.7
# Expectation-maximisation creeps, so each change in a log rate is taken this much further.
OVERSHOOT = 0.6
# Kinds that ended more often than this would stand in for outliers. Only a cargo's runs may be
# as brief as a frame.
MOST_WALK_ENDS, MOST_RUN_ENDS, MOST_CARGO_RUN_ENDS = 0.1, 0.2, 0.8
# The rate into a kind that the sample gave no sign of. A clear case is still found.
RARE = 1e-7


@dataclass(frozen=True, eq=False)
class Kinetics:
    """A batch's kinds and rates. `record` holds one `MOTION`; `allowed` kinds can be entered."""

    record: Records
    allowed: Flags
    may_diffuse: bool

    @classmethod
    def first_guess(cls, repertoire: Repertoire, pace: Pace) -> Self:
        """Generous kinds, which learning will narrow."""
        record, allowed = np.zeros(1, MOTION), np.arange(KINDS) == REST
        kinds, is_cargo = record[0], repertoire is Repertoire.CARGO
        if repertoire is not Repertoire.STILL:
            allowed[RUNS], kinds["moves"][RUNS] = True, 1
            # A cargo runs rarely. Whatever cannot diffuse is taken to move most of the time.
            _guess_velocities(kinds, 0.6 * pace.high if is_cargo else pace.usual, pace.high)
        if is_cargo:
            allowed[:], kinds["jumps"] = True, 0.5
            ladder = np.geomspace(SLOWEST_WALK, max(pace.squared_step, 2.0), 11)
            kinds["growth"][:, WALKS], kinds["growth"][0, SLIDES] = ladder[::2], ladder[5::2]
        runs = kinds["moves"] > 0
        evenly = 1 / np.where(runs, runs.sum(), np.sum(allowed & ~runs))
        from_rest = np.where(runs, FIRST_STARTS * evenly, FIRST_CHANGES / allowed.sum())
        kinds["rates"] = np.where(runs[:, None], FIRST_STOPS * evenly / 2, from_rest)
        kinds["rates"][BRIEF] *= FIRST_BRIEF_STOPS / FIRST_STOPS
        kinds["shares"], kinds["wild_rate"] = evenly, FIRST_WILD_RATE
        return cls(record, allowed, is_cargo)._constrained()

    def learned(self, counts: Records) -> Self:
        """The motion that best explains the expected counts of some tracks."""
        sums = {name: counts[name].sum(axis=0, dtype=float) for name in counts.dtype.names or ()}
        motion = self._copy()
        kinds = motion.record[0]
        time = (sums["time"] + sums["time"][MIRROR]) / 2
        switches = (sums["switches"] + sums["switches"][np.ix_(MIRROR, MIRROR)]) / 2
        shares = (time + 1) * self.allowed
        kinds["shares"] = shares = shares / shares.sum()
        rates = (switches + PRIOR_SWITCHES * shares + PRIOR_EACH) / (time[:, None] + PRIOR_FRAMES)
        moves, mean = kinds["moves"], kinds["mean"][0]
        rates[(np.outer(moves, moves) > 0) & (np.outer(mean, mean) >= 0)] *= SPEED_CHANGES_BELIEVED
        kinds["rates"] = rates * np.clip(rates / (kinds["rates"] + 1e-30), 0.5, 2) ** OVERSHOOT
        kinds["wild_rate"] = (sums["wild"] + 0.5) / (time.sum() + 0.5 / FIRST_WILD_RATE)
        if moves.any():
            _learn_velocities(
                kinds,
                sums["segments"],
                sums["velocity"],
                sums["squared_velocity"],
                MOST_CARGO_SPREAD if self.may_diffuse else np.inf,
            )
        return motion._constrained()

    def with_growth(self, in_runs: float, factor: float) -> Self:
        """The same motion, with so much diffusion in runs, and its ladder moved by a factor."""
        motion = self._copy()
        motion.record["growth"][0, :, CREEP + 1 :] = in_runs * self.may_diffuse
        motion.record["growth"][0, :, DIFFUSION] *= factor
        return motion

    def without(self, group: slice | int) -> Self:
        """The same motion, in which some kinds cannot occur."""
        motion = self._copy()
        motion.allowed[group] = False
        return motion._constrained()

    def with_rare(self, kinds: Flags) -> Self:
        """The same motion, in which those of some kinds that were left out are merely rare."""
        motion, restored = replace(self._copy(), allowed=kinds), kinds & ~self.allowed
        motion.record["rates"][0][:, restored] = RARE
        motion.record["shares"][0, restored] = RARE * PRIOR_FRAMES
        return motion._constrained()

    def seen_through(self, noise_variance: float, wander: float, duration: float) -> Self:
        """The same motion, in which a kind diffuses only if it usually outgrows the noise.

        `wander` is the variance that every kind gains in a frame from a tether that never holds.
        No spell is longer than a track's `duration`.
        """
        motion = self._copy()
        kinds = motion.record[0]
        growth = kinds["growth"][0] + wander
        dwell = np.minimum(1 / (kinds["rates"].sum(axis=1) + RARE), duration)
        kinds["diffuses"] = (growth * dwell > noise_variance) & (kinds["moves"] == 0)
        return motion

    def _copy(self) -> Self:
        return replace(self, record=self.record.copy(), allowed=self.allowed.copy())

    def _constrained(self) -> Self:
        kinds = self.record[0]
        rates, runs = kinds["rates"], kinds["moves"] > 0
        # Only a kind with a velocity can follow itself, as a change of velocity.
        rates *= self.allowed & (runs | ~np.eye(KINDS, dtype=bool))
        most_for_runs = MOST_CARGO_RUN_ENDS if self.may_diffuse else MOST_RUN_ENDS
        most = np.where(runs, most_for_runs, MOST_WALK_ENDS)
        rates *= (most / np.maximum(rates.sum(axis=1), most))[:, None]
        kinds["shares"] *= self.allowed / (kinds["shares"] @ self.allowed)
        return self


def _guess_velocities(kinds: Records, lasting: float, high: float) -> None:
    mean, variance = kinds["mean"], kinds["variance"]
    for pair, speed in ((LASTING, lasting), (BRIEF, 0.9 * high)):
        mean[0, pair] = speed, -speed
        variance[:, pair] = (speed * np.array([[1 / 2], [1 / 6], [1 / 6]])) ** 2
    variance[:, CREEP], variance[:, ANY_WAY] = (lasting / 4) ** 2, (0.6 * high) ** 2


def _learn_velocities(
    kinds: Records, segments: Floats, sums: Floats, squares: Floats, most_spread: float
) -> None:
    """Update the priors on velocities, with the last ones counted as one more segment."""
    mean, variance = kinds["mean"], kinds["variance"]
    axes = max(np.count_nonzero(squares.any(axis=1)), 1)
    segments, sums, squares = segments + 1, sums + mean, squares + mean**2 + variance
    for kind in (CREEP, ANY_WAY):
        variance[:, kind] = squares[:axes, kind].mean() / segments[kind]
    for pair in (LASTING, BRIEF):
        speed = sums[0, pair] @ (1, -1) / segments[pair].sum()
        spread = squares[:, pair].sum(axis=1) / segments[pair].sum()
        speed = max(speed, np.sqrt(spread[0] / (1 + most_spread**2)))
        spread[0] = max(spread[0] - speed**2, (LEAST_SPREAD * speed) ** 2)
        mean[0, pair], variance[:, pair] = (speed, -speed), spread[:, None]
