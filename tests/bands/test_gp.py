from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose

from biotempo import simulate
from biotempo.bands import estimate_bands, validate_bands
from biotempo.bands.gp.bank import Bank, Correlation, correlations_for, steady_clock
from biotempo.bands.gp.mixture import (
    PRIOR_FREEDOM,
    CentredMeans,
    Mixture,
    learn_weights,
    likelihoods,
)
from biotempo.bands.measurements import Measurements

POSITIONS = np.array([0, 0.1, 0.25, 0.5, 0.6, 0.85, 1])
NEW = np.array([0.05, 0.5, 0.7])
NOISINESS = np.array([1, 1, 3, 1, 1.5, 1, 1])
BAND = [0.025, 0.975]
VAGUE = 1e7


def plain_process(correlation, noise, values):
    """A textbook Gaussian process on the values present, whose level has a very wide prior."""
    present = ~np.isnan(values)
    times, values = POSITIONS[present], values[present]

    def signal(a, b):
        return VAGUE + (1 - noise) * correlation(abs(a[:, None] - b))

    covariance = signal(times, times) + np.diag(noise * NOISINESS[present])
    weights = np.linalg.solve(covariance, signal(times, NEW))
    variance = VAGUE + 1 - (weights * signal(times, NEW)).sum(axis=0)
    misfit = values @ np.linalg.solve(covariance, values)
    return values @ weights, variance, misfit, np.linalg.slogdet(covariance)[1] - np.log(VAGUE)


def matern(distance):
    reach = 5**0.5 * distance / 0.3
    return (1 + reach + reach**2 / 3) * np.exp(-reach)


@pytest.mark.parametrize("gaps", [[], [2], [0, 3, 4], [1, 2, 5, 6]])
@pytest.mark.parametrize(
    ("shape", "cycles", "correlation"),
    [
        ("rough", 0, lambda distance: np.exp(-distance / 0.3)),
        ("smooth", 0, matern),
        ("rough", 2, lambda distance: np.exp(-distance / 0.3) * np.cos(4 * np.pi * distance)),
    ],
)
def test_one_kernel_agrees_with_a_plain_gaussian_process(shape, cycles, correlation, gaps):
    values = np.random.default_rng(0).normal(size=len(POSITIONS))
    values[gaps] = np.nan
    kernel = Correlation(steady_clock, shape, 0.3, (0.1,), cycles)
    bank, one = Bank.of([kernel], POSITIONS, NOISINESS), np.ones((1, 1), np.float32)
    series = CentredMeans(np.nan_to_num(values)[None], np.isnan(values)[None], np.zeros(1), 1.0)

    moments = Mixture(bank, series, one, one).moments(np.array([0]), *bank.weights_at(NEW))
    found = (*moments, *bank.evidence(series.centred, series.missing))

    for ours, plain in zip(found, plain_process(correlation, 0.1, values), strict=True):
        assert_allclose(np.ravel(ours), plain, atol=1e-5)


def test_likelihoods_agree_with_integration_over_the_variance():
    series = CentredMeans.of(np.random.default_rng(1).normal(size=(1, len(POSITIONS))))
    noises, scales = (0.1, 0.7), np.array([0.05, 0.5])
    bank = Bank.of([Correlation(steady_clock, "smooth", 0.3, noises)], POSITIONS, NOISINESS)
    variances, half = np.geomspace(1e-4, 1e4, 2000), PRIOR_FREEDOM / 2

    def integral(noise, scale):
        _, _, misfit, log_volume = plain_process(matern, noise, series.centred[0])
        data = variances**-3 * np.exp(-misfit / (2 * variances) - log_volume / 2)
        return (data * (scale / variances) ** half * np.exp(-half * scale / variances)).sum()

    expected = np.array([[integral(noise, scale) for scale in scales] for noise in noises])
    assert_allclose(likelihoods(bank, scales, series)[0][..., 0], expected / expected.max(), 1e-3)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_the_95_percent_band_holds_new_measurements(missing, course_of):
    simulated, rng = simulate.responses(300, rng=0), np.random.default_rng(1)
    values = simulated.course.values.to_numpy().reshape(300, -1, 3)
    values = np.where(rng.random((300, 8, 1)) < missing, np.nan, values)
    times = [1, 3, 5, 7, 10, 15, 21]
    new = simulated.assay(times, rng=2).values.to_numpy().reshape(300, -1, 3).mean(axis=2)

    edges = estimate_bands(course_of(simulated.course.times, values)).quantiles(times, BAND)

    assert 0.93 < np.mean((edges[..., 0] < new) & (new < edges[..., 1])) < 0.995


@pytest.mark.parametrize(("features", "weight"), [(1, 3.5 / 6), (995, 0.9975)])
def test_only_many_features_can_rule_a_kernel_out(features, weight):
    favour_the_first = np.float32([1, 1e-9])[:, None, None].repeat(features, axis=2)
    assert_allclose(learn_weights(favour_the_first).ravel(), [weight, 1 - weight], atol=1e-5)


def test_a_time_with_a_larger_error_pulls_the_median_less(course_of):
    values, errors = np.arange(9.0) + 0.3 * (-1) ** np.arange(9), np.full(9, 0.3)
    values[4] = 5.5

    def median():
        return estimate_bands(course_of(range(9), [values], [errors])).quantiles([4.5], 0.5).item()

    trusting = median()
    errors[4] = 3
    assert median() < trusting - 0.1


def test_a_mixtures_variance_includes_the_spread_of_its_members_means():
    series = CentredMeans.of(np.array([[0.0, 3, 0, 3, 0, 3, 0]]))
    noises = (0.02, 0.95)
    bank = Bank.of([Correlation(steady_clock, "rough", 0.3, noises)], POSITIONS, NOISINESS)
    mixture = Mixture(bank, series, np.float32([[0.5, 0.5]]), np.zeros((1, 2), np.float32))
    means = [
        plain_process(lambda d: np.exp(-d / 0.3), h, np.arange(7) % 2 * 3.0)[0] for h in noises
    ]
    mean, variance = mixture.moments(np.array([0]), *bank.weights_at(NEW))
    assert_allclose([mean[0], variance[0]], [np.mean(means, 0), np.var(means, 0)], atol=1e-5)


def test_bands_are_widest_where_the_features_change_together(course_of):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(50, 1)) * (np.arange(8) > 3) + rng.normal(0, 0.03, (50, 8))
    widths = np.diff(estimate_bands(course_of(range(8), values)).quantiles([1.5, 3.5], BAND))
    assert np.median(widths[:, 1] / widths[:, 0]) > 1.5


def test_features_on_very_different_scales_each_get_their_own_width(course_of):
    sds = np.repeat([1e-3, 1, 1e4], 100)
    course = course_of(range(12), sds[:, None] * np.random.default_rng(0).normal(size=(300, 12)))
    widths = np.diff(estimate_bands(course).quantiles([4.5], BAND)).ravel() / sds
    # Heavy tails, and an sd estimated from 12 values, make it wider than the noise's own range.
    ratios = np.median(widths.reshape(3, -1), axis=1) / (2 * 1.96)
    assert ((ratios > 1) & (ratios < 1.6)).all()


def test_a_rhythm_is_followed_between_its_samples(course_of):
    rng, times = np.random.default_rng(0), np.arange(13.0)
    phases = rng.uniform(0, 2 * np.pi, (50, 1))
    course = course_of(
        times, np.sin(2 * np.pi * times / 3 + phases) + rng.normal(0, 0.05, (50, 13))
    )
    halfway = times[:-1] + 0.5
    medians = estimate_bands(course).quantiles(halfway, 0.5)[..., 0]
    # Straight lines would miss by 0.35.
    assert np.std(medians - np.sin(2 * np.pi * halfway / 3 + phases)) < 0.15


def test_few_features_get_no_clock_of_their_own():
    course = simulate.responses(2, rng=0).course
    correlations = correlations_for(Measurements.of(course, "linear", "bands"))
    assert {each.clock for each in correlations} == {steady_clock}


def test_a_small_panel_seldom_takes_its_own_noise_for_the_pace_of_change(course_of):
    # Heavy tails and unequal sizes let one feature set the clock. Trusting it would hold 89%.
    rng, held = np.random.default_rng(0), []
    for _ in range(100):
        values = rng.lognormal(0, 1, (4, 1)) * rng.standard_t(3, (4, 23))
        bands = estimate_bands(course_of(range(0, 23, 2), values[:, ::2]))
        low, high = bands.quantiles(range(1, 23, 2), BAND).T
        held.append((values[:, 1::2] > low.T) & (values[:, 1::2] < high.T))
    assert np.mean(held) == pytest.approx(0.95, abs=0.04)


def test_units_order_and_threads_do_not_matter(course_of):
    values, times = np.random.default_rng(0).normal(size=(600, 6)).cumsum(axis=1), np.arange(6.0)
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(3) as three:
        plain = estimate_bands(course_of(times, values), executor=one).quantiles([2.5], BAND)
        again = estimate_bands(course_of(times, values), executor=three).quantiles([2.5], BAND)
    moved = estimate_bands(course_of(60 * times + 5, 1e-9 * (values[::-1] + 1000)))
    assert np.array_equal(plain, again)
    assert_allclose(moved.quantiles([155], BAND)[::-1] / 1e-9 - 1000, plain, atol=1e-3)


def test_chosen_features_still_learn_from_all():
    course = simulate.responses(40, rng=0).course
    chosen = estimate_bands(course, features=["gene0007", "gene0002"])
    assert list(chosen.features) == ["gene0007", "gene0002"]
    everything = estimate_bands(course).quantiles([3], BAND)
    assert_allclose(chosen.quantiles([3], BAND), everything[[6, 1]], rtol=1e-6)
    assert validate_bands(chosen).coverage["points"].tolist() == [12] * 3
