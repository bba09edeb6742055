"""Where each seed is, and how likely each turn from shortening is to be a return to it.

A shortening tip is rescued at a rate rho per um, unless it first meets its seed, at level s. It is
then seen to stop near s. With f and F the density and the distribution function of that error, a
stop at length b has a likelihood proportional to

    rho F(b - s) + f(b - s).

The stage may drift, so s moves along a line in time. The error adds the tracking noise around the
stop to the seed's wander about that line. Each track has one such motion, of a few.
The seed starts at length zero, with a probability that depends on the source.
Otherwise it is hidden, at a depth below the track's first point that is exponential with rate
kappa. So seeds show in two ways: stops recur at one level, and they are commoner on new ground than
on lattice that the tip was seen to grow. In cells neither holds, and kappa falls toward zero.

rho and kappa are estimated for each condition, and the probabilities and the variance of the motion
for the batch, by expectation and maximisation on a grid of levels.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.microtubules.cutoffs import SHORTENING
from biotempo.microtubules.options import EventOptions
from biotempo.microtubules.seed_evidence import SeedEvidence
from biotempo.stats.grouped import sums

# What a track's zero is: its lowest point, the zero of a length, or a seed that the source gave.
ARBITRARY, LENGTH, STATED = range(3)
# For each of those, the prior counts of tracks whose seed is at zero, and elsewhere.
ZERO_COUNTS = np.array([[0.0, 1.0], [1.5, 0.5], [9.5, 0.5]])
# The priors of rho and kappa: one stop in this many um, a typical fall.
PRIOR_LENGTH = 5.0
# A seed's motions, in um: its drift over the whole track, and its wander about that line, which is
# under a pixel if it is held still. The first does not drift, and the second sways without a trend.
DRIFTS = np.array([0, 0, 0.7, -0.7, 1.5, -1.5, 2.6, -2.6, 4, -4])
WANDERS = np.array([0.1, 0.4, 0.15, 0.15, 0.2, 0.2, 0.3, 0.3, 0.4, 0.4])
SQUARED_MOTIONS = DRIFTS**2 + WANDERS**2
# How far a stage usually moves, in um. This prior counts as one track.
USUAL_MOTION = 0.6
# Levels tried, in um from a track's lowest point. Tracking errors may lie well below the seed.
STEP = 0.15
LEVELS = np.arange(-1.0, 4.0, STEP)
# After those come a seed too deep to matter, and one at zero.
GRID, ZERO, TOO_DEEP = slice(-2), -1, 1e3
MOST_ROUNDS, TOLERANCE = 100, 2e-3
# A seed at zero is reported unless it is this unlikely, as it needs no visit to be known.
RULED_OUT = 0.1


def find_seeds(
    events: pd.DataFrame,
    automatic: pd.DataFrame,
    zeros: Integers,
    conditions: Integers,
    settings: EventOptions,
) -> SeedEvidence:
    """Weigh events that have a trough and its noise, given each track's zero and condition.

    What the tracks share is learned from the `automatic` events, which no edit has touched.
    """
    reached, is_fall = np.full(len(events), np.nan), events["kind"] == SHORTENING
    if settings.seeds != "auto":
        level = 0.0 if settings.seeds == "zero" else np.nan
        still = np.zeros(len(zeros))
        return SeedEvidence(still + level, still, still, reached[is_fall])

    batch = _Batch.of(automatic, zeros, conditions, settings)
    belief = batch.belief(batch.first_guess())
    for _ in range(MOST_ROUNDS):
        learned = batch.estimates(belief)
        belief, before = batch.belief(learned), belief
        if np.abs(belief.returned - before.returned).max(initial=0) < TOLERANCE:
            break
    if events is not automatic:
        batch = _Batch.of(events, zeros, conditions, settings)
        belief = batch.belief(learned)

    is_near = batch.heights <= settings.cutoffs.seed_length
    chances = np.where(is_near, belief.seeds[batch.track], belief.returns)
    reached[_is_stop(events)] = np.minimum(chances.sum(axis=(1, 2)), 1)
    return SeedEvidence(*batch.likeliest_lines(belief), reached[is_fall])


def _is_stop(events: pd.DataFrame) -> Flags:
    # Where a traced line ends in a fall and another follows, the fall is taken to have stopped.
    is_stop = (events["kind"] == SHORTENING) & (events["following"] != SHORTENING)
    return (is_stop & events["track"].duplicated(keep="last")).to_numpy()


class _Parameters(NamedTuple):
    """rho and kappa by condition; the shares of seeds at each kind of zero, and of each motion."""

    rescue_rates: Floats
    seed_rates: Floats
    zero_shares: Floats
    motion_shares: Floats


class _Belief(NamedTuple):
    """The probability of each seed for each track, and of each stop being a return to it."""

    seeds: Floats
    returns: Floats

    @property
    def returned(self) -> Floats:
        return np.asarray(self.returns.sum(axis=(1, 2)))


@dataclass(frozen=True, eq=False)
class _Batch:
    """What was seen. Arrays run over tracks or stops, then over motions, then over levels."""

    zeros: Integers
    conditions: Integers
    # When each track starts, and how fast each motion drifts. Levels are those at the start.
    starts: Floats
    velocities: Floats
    levels: Floats
    # How far each level is below the track's first point.
    depths: Floats
    # The chance that a track with this seed is seen as low as it was where observation broke off.
    clearances: Floats
    # The length that each track lost while a rescue would have been seen.
    exposures: Floats
    # For each stop: its track, b - s, f and F.
    track: Integers
    heights: Floats
    density: Floats
    above: Floats

    @classmethod
    def of(
        cls, events: pd.DataFrame, zeros: Integers, conditions: Integers, settings: EventOptions
    ) -> Self:
        count, track, is_stop = len(zeros), events["track"].to_numpy(), _is_stop(events)
        starts, ends, first, noise = (
            events.groupby("track")
            .agg({"start": "min", "end": "max", "start_length": "first", "noise": "mean"})
            .reindex(range(count), fill_value=0.0)
            .to_numpy()
            .T[:, :, None, None]
        )
        velocities = DRIFTS[:, None] / np.where(ends > starts, ends - starts, np.inf)

        def undrifted(time: str, length: str) -> Floats:
            when, where = events[[time, length]].to_numpy().T[:, :, None, None]
            return np.asarray(where - velocities[track] * (when - starts[track]))

        def least(lengths: Floats) -> Floats:
            lowest = pd.DataFrame(lengths[..., 0]).groupby(track).min()
            return lowest.reindex(range(count), fill_value=0.0).to_numpy()[..., None]

        start, trough = undrifted("start", "start_length"), undrifted("end", "trough")
        opens, closes = np.array([events["cut_start"], events["cut_end"] & ~is_stop])[
            ..., None, None
        ]
        edge = least(np.fmin(np.where(opens, start, np.nan), np.where(closes, trough, np.nan)))
        lowest = least(np.fmin(start, trough))
        levels = np.dstack([lowest + LEVELS, lowest - TOO_DEEP, np.zeros_like(lowest)])
        depths = np.maximum(first - np.maximum(levels, lowest + LEVELS[0] - STEP / 2), 0)
        clearances = _errors(edge - levels, noise)[1]
        lost = events["start_length"] - events["trough"]
        seen = np.maximum(lost - settings.cutoffs.shortening_length, 0)
        exposures = sums(track, np.where(events["kind"] == SHORTENING, seen, 0), count)
        heights = trough[is_stop] - levels[track[is_stop]]
        stop_noise = events["noise"].to_numpy()[is_stop, None, None]
        by_stop = track[is_stop], heights, *_errors(heights, stop_noise)
        by_track = zeros, conditions, starts.ravel(), velocities, levels, depths, clearances
        return cls(*by_track, exposures, *by_stop)

    def first_guess(self) -> _Parameters:
        rates = np.full(self.conditions.max() + 1, 1 / PRIOR_LENGTH)
        at_zero = ZERO_COUNTS[:, 0] / ZERO_COUNTS.sum(axis=1)
        return _Parameters(rates, rates, at_zero, np.ones(len(DRIFTS)))

    def belief(self, given: _Parameters) -> _Belief:
        """The expectation step."""
        kappa = given.seed_rates[self.conditions, None, None]
        at_zero = given.zero_shares[self.zeros, None]
        prior = np.exp(-kappa * self.depths) * (1 - at_zero[:, None])
        prior[..., GRID] *= kappa * STEP
        prior[..., ZERO] = at_zero
        prior = prior * given.motion_shares[..., None] * self.clearances

        rho = given.rescue_rates[self.conditions[self.track], None, None]
        likelihood = rho * self.above + self.density
        with np.errstate(divide="ignore"):
            seeds = softmax(np.log(prior) + self._by_track(np.log(likelihood)), axis=(1, 2))
        return _Belief(seeds, seeds[self.track] * self.density / likelihood)

    def estimates(self, belief: _Belief) -> _Parameters:
        """The maximisation step."""

        def rates(stops: Floats, lengths: Floats) -> Floats:
            by_condition = sums(self.conditions, stops), sums(self.conditions, lengths)
            return (1 + by_condition[0]) / (PRIOR_LENGTH + by_condition[1])

        levels, kinds = belief.seeds.sum(axis=1), len(ZERO_COUNTS)
        rescues = sums(self.track, 1 - belief.returned, len(levels))
        searched = (belief.seeds * self.depths)[..., :ZERO].sum(axis=(1, 2))
        at_zero = ZERO_COUNTS[:, 0] + sums(self.zeros, levels[:, ZERO], kinds)
        # A track learns from the others only, or a few rescues in line would vouch for their drift.
        own = belief.seeds.sum(axis=2) @ SQUARED_MOTIONS
        mean_squares = (USUAL_MOTION**2 + own.sum() - own) / len(own)
        return _Parameters(
            rescue_rates=rates(rescues, self.exposures),
            seed_rates=rates(levels[:, GRID].sum(axis=1), searched),
            zero_shares=at_zero / (ZERO_COUNTS.sum(1) + np.bincount(self.zeros, minlength=kinds)),
            motion_shares=_motion_shares(mean_squares),
        )

    def likeliest_lines(self, belief: _Belief) -> tuple[Floats, Floats, Floats]:
        """A hidden seed if the tip probably returned to it; else one from zero, or NaN."""
        visited = np.minimum(self._by_track(belief.returns), belief.seeds)[..., GRID]
        is_hidden, at_zero = visited.sum(axis=(1, 2)) > 0.5, belief.seeds[..., ZERO:]
        hidden = [_mean(each, visited) for each in (self.levels[..., GRID], self.velocities)]
        zero = np.where(at_zero.sum(axis=(1, 2)) > RULED_OUT, 0.0, np.nan)
        levels, velocities = np.where(is_hidden, hidden, [zero, _mean(self.velocities, at_zero)])
        return levels, self.starts, velocities

    def _by_track(self, of_stops: Floats) -> Floats:
        cells = of_stops.reshape(len(of_stops), self.clearances[0].size)
        return sums(self.track, cells, len(self.zeros)).reshape(self.clearances.shape)


def _motion_shares(mean_squares: Floats) -> Floats:
    """Normal weights on the few motions, as wide as it takes to give each mean square."""
    variances = np.geomspace(0.01, 100, 50)
    shares = softmax(-SQUARED_MOTIONS / (2 * variances[:, None]), axis=1)
    matched = np.interp(mean_squares, shares @ SQUARED_MOTIONS, variances)
    return np.asarray(softmax(-SQUARED_MOTIONS / (2 * matched[:, None]), axis=1))


def _mean(values: Floats, weights: Floats) -> Floats:
    total = np.maximum(weights.sum(axis=(1, 2)), np.finfo(float).tiny)
    return np.asarray((values * weights).sum(axis=(1, 2)) / total)


def _errors(heights: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Each motion's f and F: Student's t with 4 degrees of freedom, for its heavy tails.

    This closed form is many times faster than SciPy's general one.
    """
    variance = WANDERS[:, None] ** 2 + noise**2
    squares = heights**2 + 4 * variance
    sine = heights / np.sqrt(squares)
    return 12 * variance**2 / squares**2.5, (1 + sine) ** 2 * (2 - sine) / 4
