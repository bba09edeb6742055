import numpy as np
import pytest

from biotempo import simulate
from biotempo.core.errors import InputError


def test_assays_scatter_about_the_truth_by_each_features_noise():
    simulated = simulate.responses(200, rng=0)
    values = simulated.assay([1, 5], replicates=10, rng=1).values.to_numpy().reshape(200, 2, 10)
    residuals = values - simulated.truth([1, 5])[..., None]
    scores = residuals / simulated.curves["noise"].to_numpy()[:, None, None]
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1), abs=0.05)


def test_a_response_starts_at_its_baseline_and_ends_partly_recovered():
    simulated = simulate.responses(20, rng=0)
    curves, (before, after) = simulated.curves, simulated.truth([-1000, 1000]).T
    assert np.allclose(before, curves["baseline"])
    assert np.allclose(after - before, curves["amplitude"] * (1 - curves["recovery"]))


def test_a_single_time_is_refused():
    with pytest.raises(InputError, match="two times"):
        simulate.responses(times=[1])
