"""The filters against dense Gaussian algebra, which is short enough to check by eye."""

import itertools

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from biotempo.piecewise._kernels import passes, smoother
from biotempo.piecewise.records import DIFFUSING, MOTION, PAUSED, POINT, RISING, TRACK
from biotempo.piecewise.segments import Segments
from biotempo.piecewise.standard import Standardised

WHITE, TETHER, PHI, MU, TAU2, GROWTH = 0.3, 2.0, 0.8, 0.5, 4.0, 1.5
TIMES = np.array([0, 1, 2, 3.4, 4, 5, 8, 9, 10, 11.0])
REST, WALK, RUN = range(3)


def track(positions, times=TIMES, knots=()):
    points, tracks = np.zeros(len(times), POINT), np.zeros(1, TRACK)
    points["time"], points["interval"][1:] = times, np.diff(times)
    points["position"][:, 0], points["dimness"], points["to_knot"] = positions, 1, -1
    for knot in knots:
        before = np.searchsorted(times, knot) - 1
        points["to_knot"][before] = knot - times[before]
    tracks["white"], tracks["tether"], tracks["phi"] = WHITE, TETHER, PHI
    for name in ("axes", "scale", "typical_scale", "least_scale"):
        tracks[name] = 1
    # As after a calibration, the size of the noise is not learned.
    tracks["tolerance"] = np.inf
    return points, np.array([0, len(times)]), tracks


def motion(shares, rates=1e-12):
    """A rest, a walk and a run. The other kinds are rests that never occur."""
    record = np.zeros(1, MOTION)
    kinds = record[0]
    kinds["shares"][:3], kinds["rates"][:3, :3], kinds["wild_rate"] = shares, rates, 1e-12
    kinds["mean"][0, RUN], kinds["variance"][0, RUN], kinds["moves"][RUN] = MU, TAU2, 1
    kinds["growth"][0, WALK], kinds["diffuses"][WALK] = GROWTH, 1
    return record


def runs(rate):
    return motion([0, 0, 1], np.diag([0, 0, rate]))


def noise_covariance(times):
    return TETHER * PHI ** np.abs(times[:, None] - times) + WHITE * np.eye(len(times))


def time_in_segments(times, knots):
    edges = np.array([0, *knots, times[-1]])
    return np.clip(times[:, None] - edges[:-1], 0, np.diff(edges))


def walk_covariance(times, start, end):
    """Of a walk between two times, in pictures that are each exposed for a whole frame."""
    moments = np.arange(start, end, 0.01) + 0.005
    seen = np.clip(times[:, None] - moments + 0.5, 0, 1)
    return GROWTH * 0.01 * seen @ seen.T


def dense_likelihood(positions, times, knots, kinds=None):
    """Density of the steps, which do not depend on where the track starts."""
    kinds = np.array(kinds or [RUN] * (len(knots) + 1))
    spent, steps = (
        time_in_segments(times, knots)[:, kinds == RUN],
        np.diff(np.eye(len(times)), axis=0),
    )
    covariance = noise_covariance(times) + TAU2 * spent @ spent.T
    edges = [-0.5, *knots, times[-1] + 0.5]
    for place in np.flatnonzero(kinds == WALK):
        covariance += walk_covariance(times, *edges[place : place + 2])
    law = multivariate_normal(MU * steps @ spent.sum(axis=1), steps @ covariance @ steps.T)
    return law.pdf(np.diff(positions)) * (2 * np.pi) ** ((len(times) - 1) / 2)


def simulate(knots, velocities, seed, times=TIMES):
    noise = np.random.default_rng(seed).multivariate_normal(0 * times, noise_covariance(times))
    return time_in_segments(times, knots) @ velocities + noise


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [REST, WALK, RUN])
def test_with_no_knots_a_pass_gives_the_gaussian_likelihood(kind, seed):
    times = np.rint(TIMES)
    positions = simulate([], [0.3], seed, times)
    densities, _ = passes.weigh_tracks(*track(positions, times), motion(np.eye(3)[kind]), False)
    assert densities.prod() == pytest.approx(dense_likelihood(positions, times, [], [kind]), 0.01)


@pytest.mark.parametrize("seed", range(3))
def test_expected_counts_are_close_to_a_sum_over_every_history(seed):
    times, rate = np.arange(9.0), 0.02
    positions = simulate([4.3], [0.0, 2.5], seed, times)
    rates = rate * (1 - np.diag([1, 1, 0]))
    total, switches = 0.0, np.zeros((3, 3))
    for count in range(3):
        for knots in itertools.combinations(np.arange(1.5, 7), count):
            for kinds in itertools.product(range(3), repeat=count + 1):
                stays = np.diff([0.5, *knots, 7.5]) - 1
                prior = np.prod((1 - rates.sum(axis=1)[list(kinds)]) ** stays) / 3
                prior *= rates[kinds[:-1], kinds[1:]].prod()
                shifts = [np.add(knots, shift) for shift in (-1 / 3, 0, 1 / 3)]
                weight = prior * np.mean(
                    [dense_likelihood(positions, times, k, kinds) for k in shifts]
                )
                total += weight
                np.add.at(switches, (list(kinds[:-1]), list(kinds[1:])), weight) if count else None
    densities, counts = passes.weigh_tracks(*track(positions, times), motion(1 / 3, rates), True)
    assert densities.prod() == pytest.approx(total, rel=0.1)
    np.testing.assert_allclose(counts["switches"][0, :3, :3], switches / total, atol=0.05)


def test_each_state_is_found_where_it_is():
    times, rng = np.arange(300.0), np.random.default_rng(0)
    steps = np.r_[np.zeros(100), np.full(100, 3.0), rng.normal(0, 2 * np.sqrt(GROWTH), 100)]
    points, *rest = track(steps.cumsum() + simulate([], [0], 0, times), times)
    passes.find_knots(points, *rest, motion(1 / 3, 0.003 * (1 - np.eye(3))), 0.5)
    assert points["state"].sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert points["state"][[50, 150, 250]].argmax(axis=1).tolist() == [PAUSED, RISING, DIFFUSING]
    assert points["speed"][150] == pytest.approx(3, rel=0.05)
    assert points["ended"][:205, RISING].sum() == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_the_forward_pass_is_close_to_a_sum_over_every_placement_of_knots(seed):
    times, rate = np.arange(9.0), 0.05
    positions = simulate([4.3], [2.5, -1.5], seed, times)
    total = 0.0
    for chosen in itertools.product([False, True], repeat=6):
        intervals = 1 + np.flatnonzero(chosen)
        if len(intervals) <= 2:
            prior = rate ** len(intervals) / (1 + rate) ** 6
            places = itertools.product(*(start + np.array([1, 3, 5]) / 6 for start in intervals))
            total += prior * np.mean([dense_likelihood(positions, times, k) for k in places])
    densities, _ = passes.weigh_tracks(*track(positions, times), runs(rate / (1 + rate)), False)
    assert densities.prod() == pytest.approx(total, rel=0.2)


@pytest.mark.parametrize("knots", [(2.5, 6.0), (1.2, 2.9, 8.5)])
def test_the_smoother_agrees_with_generalised_least_squares(knots):
    positions = simulate(knots, np.arange(len(knots) + 1) % 2 * 3.0, seed=0)
    segments = Segments.of(Standardised(*track(positions, knots=knots), None, None))
    segments.smooth(may_jump=False)
    lines = segments.records

    design = np.column_stack([np.ones(len(TIMES)), time_in_segments(TIMES, knots)])
    prior = np.diag([0] + [1 / smoother.VAGUE**2] * (len(knots) + 1))
    weighted = design.T @ np.linalg.inv(noise_covariance(TIMES))
    covariance = np.linalg.inv(weighted @ design + prior)
    mean = covariance @ weighted @ positions
    lasts = np.searchsorted(TIMES, [*knots, np.inf]) - 1
    np.testing.assert_allclose(lines["velocity"][:, 0], mean[1:])
    np.testing.assert_allclose(lines["velocity_variance"][:, 0], np.diag(covariance)[1:])
    np.testing.assert_allclose(lines["fitted"][:, 0], (design @ mean)[lasts])


def test_a_knot_is_placed_at_its_posterior_mean_with_its_posterior_variance():
    times = np.arange(40.0)
    positions = simulate([17.4], [3.0, -2.0], seed=1, times=times)
    points, offsets, tracks = track(positions, times)
    passes.find_knots(points, offsets, tracks, runs(0.01), 0.0)
    (knot,) = points[points["to_knot"] >= 0]

    grid = np.arange(12, 23, 0.05)
    weights = np.array([dense_likelihood(positions, times, [place]) for place in grid])
    mean = np.average(grid, weights=weights)
    spread = np.sqrt(np.average((grid - mean) ** 2, weights=weights))
    assert knot["time"] + knot["to_knot"] == pytest.approx(mean, abs=spread / 2)
    assert np.sqrt(knot["knot_variance"]) == pytest.approx(spread, rel=0.4)
