import numpy as np
import pytest
from scipy import stats

from biotempo.stats import Estimate, grouped, jackknife_interval, share_interval, spacing_interval


def of_one_group(intervals):
    return lambda tops, bottoms: Estimate(
        *intervals(tops, bottoms, np.zeros(len(tops), int), 1)[:, 0]
    )


ratio_interval, rate_interval = map(of_one_group, (grouped.ratio_intervals, grouped.rate_intervals))


def test_a_ratio_over_equal_denominators_has_students_margin():
    values = np.array([9.0, 10, 12, 11, 8])
    low, high = stats.t.interval(0.95, 4, values.mean(), stats.sem(values))
    found = ratio_interval(values, np.ones(5))
    assert found.value == 10
    assert 10 * np.log(found.high / found.low) == pytest.approx(high - low)


def test_the_jackknife_of_a_geometric_mean_is_students_interval():
    logs = np.array([0.1, 0.5, 0.2, 0.9])
    found = jackknife_interval(np.exp(logs.mean()), np.exp((logs.sum() - logs) / 3))
    assert np.log(found[1:]) == pytest.approx(
        stats.t.interval(0.95, 3, logs.mean(), stats.sem(logs))
    )


@pytest.mark.parametrize("interval", [ratio_interval, share_interval, rate_interval])
def test_intervals_cover_the_truth_with_few_unequal_units(interval):
    rng = np.random.default_rng(0)
    wholes = rng.uniform(200, 2000, (1000, 8))
    parts = rng.poisson(wholes * rng.beta(6, 14, wholes.shape)).astype(float)
    _, low, high = np.transpose([interval(*pair) for pair in zip(parts, wholes, strict=True)])
    assert np.mean((low < 0.3) & (high > 0.3)) == pytest.approx(0.95, abs=0.025)


def test_units_that_agree_by_chance_keep_the_poisson_interval():
    assert rate_interval(np.full(2, 5.0), np.ones(2)) == pytest.approx((5, 2.398, 9.195), abs=1e-3)


@pytest.mark.parametrize("interval", [ratio_interval, share_interval, spacing_interval])
def test_one_unit_gives_no_interval_and_none_gives_no_value(interval):
    assert interval(np.array([1.0, 0]), np.array([2.0, 0]))[0] == 0.5
    assert np.isnan(interval(np.array([1.0]), np.array([2.0]))[1:]).all()
    assert np.isnan(interval(np.array([]), np.array([]))).all()
