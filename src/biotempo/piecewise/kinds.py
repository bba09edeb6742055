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


# Walks are a ladder of diffusion coefficients, and slides are walks on the first axis only. Drift
# is wander that keeps its velocity for a moment. Runs go up or down the first axis, in a lasting or
# a brief way; or else in any direction, slowly or fast.
REST, WALKS, SLIDES, DRIFT, CREEP = 0, slice(1, 6), slice(6, 9), 9, 10
LASTING, BRIEF, ANY_WAY = [11, 12], [13, 14], 15
WANDER, RUNS = slice(1, CREEP), slice(CREEP, KINDS)
# An axis has no sign of its own, so the two ways along it are learned as mirror images.
MIRROR = np.r_[: CREEP + 1, LASTING[::-1], BRIEF[::-1], ANY_WAY]

# The lowest rung takes some hundreds of frames to outgrow the noise.
SLOWEST_WALK = 0.003
# A rung stands for coefficients within a range of about this ratio, so it can lie across a line.
RUNG_WIDTH = 3.0
# Each round moves the rungs by this power of their crowding, in which an empty gap counts so much.
RESPACING, EMPTY_GAP = 0.15, 0.05
# In units of the noise, a drift usually ends within the first distance, and a cargo's run goes
# beyond the second. Otherwise each could take over the other's part.
DRIFT_REACH, RUN_REACH = 1.0, 2.0
# Speeds spread by at least this share of their mean, so that no preferred velocity is invented.
LEAST_SPREAD = 0.25
# A cargo's spread by at most this share, or its slowest runs would imitate diffusion.
MOST_CARGO_SPREAD = 0.5
# Before learning: switches a frame out of a run, out of a brief one, into a run, and otherwise.
FIRST_STOPS, FIRST_BRIEF_STOPS, FIRST_STARTS, FIRST_CHANGES = 0.03, 0.15, 0.006, 0.005
# Drift starts at this speed, so that it lasts about twenty frames.
FIRST_DRIFT = DRIFT_REACH / 20
# Wild steps start rare and at most double in a round, or they would explain brief runs before
# those could be learned.
FIRST_WILD_RATE = 1e-4
# Learned rates are steadied as if by so many more frames, in which so many switches went to the
# kinds in proportion to their time, and a few to each kind, which therefore stays possible.
PRIOR_FRAMES, PRIOR_SWITCHES, PRIOR_EACH = 100, 0.3, 0.01
# A change of speed can be too small to see, and can stand in for a brief pause, so the data hardly
# bound its rate from above. Each round believes only this share of those that it counts.
SPEED_CHANGES_BELIEVED = 0.6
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
            ladder = np.geomspace(SLOWEST_WALK, max(pace.squared_step, 2.0), 21)
            kinds["growth"][:, WALKS], kinds["growth"][0, SLIDES] = ladder[::5], ladder[10::4]
            kinds["moves"][DRIFT], kinds["variance"][:, DRIFT] = 1, FIRST_DRIFT**2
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
        wild_rate = (sums["wild"] + 0.5) / (time.sum() + 0.5 / FIRST_WILD_RATE)
        kinds["wild_rate"] = min(wild_rate, 2 * kinds["wild_rate"])
        if self.may_diffuse:
            kinds["growth"][:, WALKS] = _respaced(kinds["growth"][0, WALKS], shares[WALKS])
        if moves.any():
            _learn_velocities(
                kinds,
                sums["segments"],
                sums["velocity"],
                sums["squared_velocity"],
                MOST_CARGO_SPREAD if self.may_diffuse else np.inf,
            )
        return motion._constrained()

    @property
    def run_frequency(self) -> float:
        """How many segments of runs begin in a frame."""
        kinds = self.record[0]
        return float(kinds["shares"] @ kinds["rates"][:, RUNS].sum(axis=1))

    def with_growth(self, in_runs: float) -> Self:
        """The same motion, with so much diffusion in runs."""
        motion = self._copy()
        motion.record["growth"][0, :, CREEP + 1 :] = in_runs * self.may_diffuse
        return motion

    def without(self, group: slice) -> Self:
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

    def diffusing_above(self, line: float, wander: float) -> Self:
        """The same motion, in which a rest diffuses if it gains more variance a frame than `line`.

        `wander` is what every kind gains from a tether that never holds.
        """
        motion = self._copy()
        kinds = motion.record[0]
        above = np.log((kinds["growth"][0] + wander + 1e-30) / line) / np.log(RUNG_WIDTH)
        kinds["diffuses"] = np.clip(0.5 + above, 0, 1) * (kinds["moves"] == 0)
        return motion

    def _copy(self) -> Self:
        return replace(self, record=self.record.copy(), allowed=self.allowed.copy())

    def _constrained(self) -> Self:
        kinds = self.record[0]
        rates, runs = kinds["rates"], kinds["moves"] > 0
        # Only a kind with a velocity can follow itself, as a change of velocity.
        rates *= self.allowed & (runs | ~np.eye(KINDS, dtype=bool))
        least, most = np.zeros(KINDS), np.where(runs, MOST_RUN_ENDS, MOST_WALK_ENDS)
        if self.may_diffuse:
            speeds = np.sqrt(kinds["mean"][0] ** 2 + kinds["variance"][0])
            least[DRIFT] = speeds[DRIFT] / DRIFT_REACH
            most[runs] = MOST_CARGO_RUN_ENDS
            most[RUNS] = np.minimum(most[RUNS], speeds[RUNS] / RUN_REACH)
        ends = rates.sum(axis=1) + 1e-30
        rates *= (np.clip(ends, least, most) / ends)[:, None]
        kinds["shares"] *= self.allowed / (kinds["shares"] @ self.allowed)
        return self


def _respaced(ladder: Floats, shares: Floats) -> Floats:
    """Draw the rungs together where cargo spends its time. The two ends stay.

    A walk that falls between distant rungs fits neither, and brief runs would make up for that.
    """
    places = np.log(ladder)
    gaps = np.diff(places)
    crowding = ((shares[1:] + shares[:-1]) / (shares.sum() + 1e-30) + EMPTY_GAP) * gaps**2
    gaps *= crowding**-RESPACING
    return np.asarray(np.exp(places[0] + np.r_[0, gaps.cumsum()] * np.ptp(places) / gaps.sum()))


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
    # Resting cargo drifts most along its filament. If this kind could not, slow runs would do it.
    variance[:, DRIFT] = squares[:, DRIFT] / segments[DRIFT]
    for kind in (CREEP, ANY_WAY):
        variance[:, kind] = squares[:axes, kind].mean() / segments[kind]
    for pair in (LASTING, BRIEF):
        speed = sums[0, pair] @ (1, -1) / segments[pair].sum()
        spread = squares[:, pair].sum(axis=1) / segments[pair].sum()
        speed = max(speed, np.sqrt(spread[0] / (1 + most_spread**2)))
        spread[0] = max(spread[0] - speed**2, (LEAST_SPREAD * speed) ** 2)
        mean[0, pair], variance[:, pair] = (speed, -speed), spread[:, None]
