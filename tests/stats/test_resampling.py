import numpy as np
import pytest
from scipy import stats

from biotempo.stats import holm, percentile_interval, resampled_sums, simulated_p_value


def test_the_bootstrap_of_a_mean_agrees_with_students_interval():
    values = stats.norm.ppf(np.linspace(0.03, 0.97, 20))
    means = resampled_sums(values[:, None], 5000, np.random.default_rng(0))[:, 0] / 20
    expected = stats.t.interval(0.95, 19, 0, stats.sem(values))
    assert percentile_interval(0, means, 20)[1:] == pytest.approx(expected, rel=0.06)


def test_a_simulated_p_value_counts_ties_and_is_never_zero():
    assert simulated_p_value(2, np.array([1.0, 2, 3])) == 3 / 4
    assert simulated_p_value(9, np.array([1.0, 2, 3])) == 1 / 4


def test_holm_keeps_the_order_of_the_p_values():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])
