import pytest

from biotempo import simulate


def test_replicates_of_one_name_share_their_preparation():
    experiment = simulate.microtubule_experiment(
        {"a": 1, "b": 3}, count=2, points=5, replicate_spread=0, preparation_spread=0.3, rng=0
    )
    rates = experiment.truth.pivot(index="replicate", columns="condition", values="rate")
    assert (rates["b"] / rates["a"]).tolist() == pytest.approx([3] * 3)
    assert rates["a"].nunique() == 3
    assert experiment.tracks.labels.groupby(["condition", "replicate"]).size().tolist() == [2] * 6
