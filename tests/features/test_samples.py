import numpy as np
import pytest

import biotempo as bt
from biotempo.simulate import changing_features


def test_a_poor_sample_is_flagged_and_its_replicates_are_not():
    course = changing_features(measured="logs", poor_samples=[4], rng=0).course
    check = bt.check_samples(course)
    assert check.poor == ["t1_r2"]
    assert check.table["noise"][4] > 2.5
    assert check.table["noise"].drop(4).tolist() == pytest.approx([1] * 17, abs=0.2)


def test_of_two_replicates_neither_is_blamed_alone():
    course = changing_features(measured="logs", replicates=2, poor_samples=[4], rng=0).course
    assert sorted(bt.check_samples(course).poor) == ["t2_r1", "t2_r2"]


@pytest.mark.parametrize("features", [1, 8])
def test_chance_flags_no_sample_of_a_small_panel(features):
    courses = (changing_features(features, rng=seed).course for seed in range(20))
    assert not any(bt.check_samples(course).poor for course in courses)


def test_without_replicates_there_are_still_depths_and_components():
    course = changing_features(300, replicates=1, shapes=1, rng=0).course
    table = bt.check_samples(course).table
    assert table["noise"].isna().all()
    np.testing.assert_array_equal(table["depth"], course.raw.sum())
    assert table["pc1"].corr(table["time"].rank()) > 0.85
