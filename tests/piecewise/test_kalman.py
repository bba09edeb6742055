"""The filters against dense Gaussian algebra, which is short enough to check by eye."""

import itertools

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from biotempo.piecewise._kernels import kalman
from biotempo.piecewise.records import MODEL, POINT

WHITE, TETHER, PHI, MU, TAU2 = 0.3, 2.0, 0.8, 0.5, 4.0
TIMES = np.array([0, 1, 2, 3.4, 4, 5, 8, 9, 10, 11.0])


def track(positions, times=TIMES, knots=(), hazard=1e-12):
    points, models = np.zeros(len(times), POINT), np.zeros(1, MODEL)
    points["time"], points["interval"][1:] = times, np.diff(times)
    points["position"][:, 0], points["trust"], points["lead"] = positions, 1, -1
    for knot in knots:
        before = np.searchsorted(times, knot) - 1
        points["lead"][before] = knot - times[before]
    settings = {"white": WHITE, "tether": TETHER, "phi": PHI, "mu": MU, "tau2": TAU2}
    settings |= {"hazard": hazard, "early_hazard": hazard}
    for name in ("axes", "scale", "typical_scale", "tolerance", "caution"):
        models[name] = 1
    for name, value in settings.items():
        models[name] = value
    return points, np.array([0, len(times)]), models


def noise_covariance(times):
    return TETHER * PHI ** np.abs(times[:, None] - times) + WHITE * np.eye(len(times))


def time_in_segments(times, knots):
    edges = np.array([0, *knots, times[-1]])
    return np.clip(times[:, None] - edges[:-1], 0, np.diff(edges))


def dense_likelihood(positions, times, knots):
    """Density of the steps, which do not depend on where the track starts."""
    spent, steps = time_in_segments(times, knots), np.diff(np.eye(len(times)), axis=0)
    covariance = steps @ (noise_covariance(times) + TAU2 * spent @ spent.T) @ steps.T
    density = multivariate_normal(MU * np.diff(times), covariance).pdf(np.diff(positions))
    return density * (2 * np.pi) ** ((len(times) - 1) / 2)


def simulate(knots, velocities, seed, times=TIMES):
    noise = np.random.default_rng(seed).multivariate_normal(0 * times, noise_covariance(times))
    return time_in_segments(times, knots) @ velocities + noise


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weigh", [kalman.weigh_tracks, kalman.weigh_still_tracks])
def test_with_no_knots_a_pass_gives_the_gaussian_likelihood(weigh, seed):
    # Quiet, so that the allowance for outliers plays no part.
    positions = simulate([], [1.0], seed) / 2
    densities, _ = weigh(*track(positions))
    assert densities.prod() == pytest.approx(dense_likelihood(positions, TIMES, []), rel=0.01)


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
    densities, _ = kalman.weigh_tracks(*track(positions, times, hazard=rate))
    assert densities.prod() == pytest.approx(total, rel=0.2)


@pytest.mark.parametrize("knots", [(2.5, 6.0), (1.2, 2.9, 8.5)])
def test_the_smoother_agrees_with_generalised_least_squares(knots):
    positions = simulate(knots, np.arange(len(knots) + 1) % 2 * 3.0, seed=0)
    points, offsets, models = track(positions, knots=knots)
    kalman.smooth_tracks(points, offsets, models)

    design = np.column_stack([np.ones(len(TIMES)), time_in_segments(TIMES, knots)])
    prior = np.diag([0] + [1 / models["tau2"][0, 0]] * (len(knots) + 1))
    weighted = design.T @ np.linalg.inv(noise_covariance(TIMES))
    covariance = np.linalg.inv(weighted @ design + prior)
    mean = covariance @ (weighted @ positions + prior.sum(axis=1) * MU)
    lasts = np.searchsorted(TIMES, [*knots, np.inf]) - 1
    np.testing.assert_allclose(points["velocity"][lasts, 0], mean[1:])
    np.testing.assert_allclose(points["velocity_variance"][lasts, 0], np.diag(covariance)[1:])
    np.testing.assert_allclose(points["fitted"][lasts, 0], (design @ mean)[lasts])


def test_a_knot_is_placed_at_its_posterior_mean_with_its_posterior_variance():
    times = np.arange(40.0)
    positions = simulate([17.4], [3.0, -2.0], seed=1, times=times)
    points, offsets, models = track(positions, times, hazard=0.01)
    kalman.find_knots(points, offsets, models)
    (knot,) = points[points["lead"] >= 0]

    grid = np.arange(12, 23, 0.05)
    weights = np.array([dense_likelihood(positions, times, [place]) for place in grid])
    mean = np.average(grid, weights=weights)
    spread = np.sqrt(np.average((grid - mean) ** 2, weights=weights))
    assert knot["time"] + knot["lead"] == pytest.approx(mean, abs=spread / 2)
    assert np.sqrt(knot["lead_variance"]) == pytest.approx(spread, rel=0.4)
