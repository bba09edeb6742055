import numpy as np
import pytest

from biotempo.stats import grouped


@pytest.mark.parametrize(
    "at_once", [grouped.ratio_intervals, grouped.share_intervals, grouped.rate_intervals]
)
def test_groups_get_the_intervals_that_each_would_alone(at_once):
    def one_by_one(tops, bottoms):
        return at_once(tops, bottoms, np.zeros(len(tops), int), 1)[:, 0]

    rng = np.random.default_rng(0)
    groups, bottoms = rng.integers(5, size=60), rng.integers(1, 9, 60)
    tops = rng.binomial(bottoms, 0.4).astype(float)
    expected = [one_by_one(tops[groups == group], bottoms[groups == group]) for group in range(6)]
    np.testing.assert_allclose(at_once(tops, bottoms, groups, 6).T, expected)
