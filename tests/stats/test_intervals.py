import numpy as np
import pytest
from scipy import stats

from biotempo.stats import (
    poisson_interval,
    rate_interval,
    ratio_interval,
    share_interval,
    spacing_interval,
)


def test_the_poisson_interval_is_garwoods():
    assert poisson_interval(10) == pytest.approx((10, 4.795, 18.390), abs=1e-3)


def test_a_ratio_over_equal_denominators_has_students_margin():
    values = np.array([9.0, 10, 12, 11, 8])
    low, high = stats.t.interval(0.95, 4, values.mean(), stats.sem(values))
    found = ratio_interval(values, np.ones(5))
    assert found.value == 10
    assert 10 * np.log(found.high / found.low) == pytest.approx(high - low)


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
