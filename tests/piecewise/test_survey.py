import numpy as np
import pytest

from biotempo.piecewise._kernels import survey


@pytest.mark.parametrize("size", [1, 2, 3, 15, 498, 5001])
def test_the_median_agrees_with_numpys(size):
    rng = np.random.default_rng(size)
    noise = rng.normal(size=size)
    for values in (noise, np.sort(noise), noise.round(), np.ones(size), np.r_[noise, np.inf]):
        assert survey.median(values) == np.median(values)


def test_no_values_have_no_median():
    assert np.isnan(survey.median(np.empty(0)))
