from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import biotempo as bt
from biotempo.features.presence import presence_p_values
from biotempo.simulate.courses import as_course


def steady_proteins(times, replicates, rng, features=2000):
    """Log intensities, the most abundant first."""
    levels = np.sort(rng.normal(20, 2, features))[::-1, None, None]
    return rng.normal(levels, 0.3, (features, times, replicates))


def course_with(values, is_missing):
    return as_course(np.where(is_missing, np.nan, values), np.arange(float(values.shape[1])))


@pytest.mark.parametrize(("times", "replicates"), [(6, 3), (3, 3), (16, 1)])
def test_proteins_that_appear_or_vanish_are_called(times, replicates):
    rng = np.random.default_rng(0)
    values = steady_proteins(times, replicates, rng)
    is_missing = rng.random(values.shape) < expit(4 * (18 - values))
    is_missing[:500:50, times // 2 :] = is_missing[500:1000:50, : times * 2 // 3] = True
    called = set(bt.find_changes(course_with(values, is_missing)).significant.index)
    assert called >= set(range(0, 1000, 50))
    assert len(called) <= 24


@pytest.mark.parametrize(("times", "replicates"), [(6, 2), (16, 1)])
@pytest.mark.parametrize("cause", ["chance", "detection limit", "own rate", "shallow time"])
def test_dropouts_give_no_more_small_p_values_than_chance(cause, times, replicates):
    rng = np.random.default_rng(0)
    values = steady_proteins(times, replicates, rng)
    rate = {
        "chance": 0.2,
        "detection limit": expit(4 * (18 - values)),
        "own rate": rng.beta(0.3, 1, (len(values), 1, 1)),
        "shallow time": expit(3 * (17.5 + 2 * (np.arange(times) == 0)[:, None] - values)),
    }[cause]
    course = course_with(values, rng.random(values.shape) < rate)
    p_values = presence_p_values(course, course.values.mean(axis=1).to_numpy())
    assert (p_values < 0.01).mean() < 0.01
    assert (p_values < 0.05 / len(values)).sum() == 0


def test_a_protein_that_one_batch_lacks_has_not_vanished():
    values = steady_proteins(6, 3, np.random.default_rng(0))
    is_missing = np.zeros(values.shape, bool)
    is_missing.reshape(len(values), -1)[0, 8:] = True
    course = course_with(values, is_missing)
    batched = replace(course, samples=course.samples.assign(batch=["a"] * 8 + ["b"] * 10))
    assert bt.find_changes(course).table["p_value"][0] < 0.001
    assert bt.find_changes(batched).table["p_value"][0] > 0.01


def test_scattered_gaps_in_a_very_long_course_are_no_change():
    rng = np.random.default_rng(0)
    values = steady_proteins(2000, 1, rng, features=20)
    course = course_with(values, rng.random(values.shape) < 0.5)
    assert (presence_p_values(course, np.arange(20.0)) == 1).all()
