from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from biotempo import simulate
from biotempo.bands import estimate_bands, suggest_times
from biotempo.bands.bridges import Bridges
from biotempo.bands.measurements import Measurements
from biotempo.bands.planning import best_sets, rank
from biotempo.core.errors import InputError

EARLY, LATE, ZIGZAG = [0, 5, 5, 5, 5], [0, 0, 0, 0, 1], [0, 1, 0, 1, 0]


def test_ranks_agree_with_conditioning_a_full_covariance_matrix():
    rng = np.random.default_rng(0)
    measured, steps = np.array([0, 0.2, 0.7, 1]), rng.random(3)
    candidates, weights = np.sort(rng.random(15)), rng.random(15)
    interval = np.searchsorted(measured, candidates) - 1
    along = (candidates - measured[interval]) / np.diff(measured)[interval]
    covariance = np.minimum.outer(along, along) * (1 - np.maximum.outer(along, along))
    covariance *= (interval[:, None] == interval) * steps[interval]

    bridges = Bridges.between(measured, steps, candidates)

    for chosen in rank(bridges, weights, np.arange(15))[:8]:
        assert chosen == np.argmax(weights @ covariance**2 / np.maximum(np.diag(covariance), 1e-12))
        covariance -= np.outer(covariance[chosen], covariance[chosen]) / covariance[chosen, chosen]
        bridges = bridges.pinned(chosen)
        assert_allclose(bridges.variances, np.diag(covariance), atol=1e-12)


def test_the_best_sets_agree_with_trying_every_set():
    rng = np.random.default_rng(0)
    along, weights = np.sort(rng.random(8)), rng.random(8)
    covariance = np.minimum.outer(along, along) * (1 - np.maximum.outer(along, along))

    def left(chosen):
        cross = covariance[list(chosen)]
        return weights @ np.diag(covariance - cross.T @ np.linalg.solve(cross[:, chosen], cross))

    least, sets = best_sets(along, weights, 4)
    for count in range(1, 5):
        best = min(combinations(range(8), count), key=left)
        assert (tuple(sets[count]), least[count]) == (best, pytest.approx(left(best)))


def test_steady_change_is_sampled_evenly(course_of):
    suggested = suggest_times(course_of([0, 3, 6], [[0, 1, 0]]), count=4)
    assert_allclose(np.sort(suggested.times), [1, 2, 4, 5])


def test_a_gain_is_a_share_of_the_whole_course_whatever_the_candidates(course_of):
    course = course_of(range(3), [[0, 1, 0]])
    for criterion in ("change", "width"):
        alone = suggest_times(course, candidates=[0.5], criterion=criterion).suggestions["gain"]
        assert 0.1 < alone.item() < 0.26


def test_a_time_leans_toward_the_busier_neighbour(course_of):
    assert 0.2 < suggest_times(course_of(range(5), [EARLY])).times.item() < 0.5


@pytest.mark.parametrize("missing", [0, 0.1])
def test_steps_and_detours_both_measure_a_random_walk(missing, course_of):
    rng, times = np.random.default_rng(0), np.array([0, 1, 3, 4, 8.0])
    walks = (rng.normal(size=(5000, 5)) * np.sqrt(np.diff(times, prepend=0))).cumsum(axis=1)
    walks[rng.random(walks.shape) < missing] = np.nan
    measured = Measurements.of(course_of(times, walks), "linear", "bands")
    assert_allclose(measured.squared_steps(measured.varies), np.diff(times), rtol=0.08)
    assert_allclose(measured.squared_detours(measured.varies), np.diff(times), rtol=0.08)


def test_the_chosen_features_decide(course_of):
    course = course_of(range(5), [EARLY, LATE])
    assert suggest_times(course).times.item() < 1
    assert suggest_times(course, features="f1").times.item() > 3
    assert suggest_times(estimate_bands(course, features="f1")).times.item() > 3


def test_of_equal_steps_the_one_beside_a_bend_is_chosen(course_of):
    assert suggest_times(course_of(range(6), [[0, 1, 2, 3, 4, 3]])).times.item() > 4


def test_halving_one_of_two_equal_intervals_gains_a_quarter(course_of):
    table = suggest_times(course_of(range(3), [[0, 1, 0]]), count=2).suggestions
    assert table["time"].tolist() == [0.5, 1.5]
    assert_allclose(table[["gain", "remaining"]], [[0.25, 0.75], [0.25, 0.5]], atol=0.01)


def test_labels_keep_the_digits_that_tell_times_apart(course_of):
    course = course_of(1.7e9 + np.arange(5), [ZIGZAG])
    assert suggest_times(course).labels == ["1700000000.5"]
    doses = course_of([1, 10, 100, 1000, 1e4], [ZIGZAG], time_name="dose")
    assert suggest_times(doses).labels == ["3.162"]
    assert suggest_times(doses, candidates=[3.14159]).labels == ["3.14159"]


def test_a_dose_is_suggested_halfway_in_logs(course_of):
    course = course_of([1, 100, 1e4, 1e6, 1e8], [ZIGZAG], time_name="dose")
    assert suggest_times(course).times == pytest.approx([10])


@pytest.mark.parametrize("criterion", ["change", "width", "area"])
def test_candidates_are_used_once_and_measured_ones_are_listed(criterion, course_of):
    candidates = [3.5, 0.2, 1, 0.2 + 1e-16, 2.5]
    course = course_of(range(5), [EARLY, [1] * 5])
    result = suggest_times(course, candidates=candidates, count=5, criterion=criterion)
    assert sorted(result.times) == [0.2, 2.5, 3.5]
    assert result.excluded.to_numpy().tolist() == [[1, "already measured"]]
    assert "only 3 candidate(s)" in result.notes[0]


@pytest.mark.parametrize("method", ["gp", "inflexion"])
def test_the_papers_criteria_take_the_largest_product(method, course_of):
    times = np.array([0, 1, 2, 3, 9])
    bands = estimate_bands(course_of(times, [[0, 3, 0, 1, 2], [1, -2, 2, 2, 1]]), method=method)
    grid = times[:-1, None] + np.diff(times)[:, None] * np.arange(1, 10) / 10
    products = np.diff(bands.quantiles(grid.ravel(), [0.025, 0.975])).prod(axis=0).reshape(4, 9)
    largest = np.argmax(np.sqrt(products).mean(axis=1) * np.diff(times))

    def best(criterion):
        return suggest_times(bands, candidates=grid.ravel(), criterion=criterion).times[0]

    assert best("width") == grid.flat[products.argmax()]
    assert best("area") == (times[largest] + times[largest + 1]) / 2


def test_suggested_times_recover_early_responses_better_than_even_ones():
    start, hours = [0, 6, 12, 18, 24], np.arange(25)
    simulated = simulate.responses(100, times=start, rng=0)

    def error(added):
        times = np.union1d(start, added)
        lines = [np.interp(hours, times, row) for row in simulated.truth(times)]
        return np.std(lines - simulated.truth(hours))

    assert error(suggest_times(simulated.course, count=4).times) < 0.8 * error([3, 9, 15, 21])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidates": [2, 5]}, "time 5 is outside the measured range"),
        ({"candidates": [1, 2]}, "No candidate is left"),
        ({"candidates": []}, "No candidate is left"),
        ({"candidates": np.linspace(0, 1, 3000)}, "More than 2,000 candidates"),
        ({"count": 0}, "count=` must be"),
        ({"criterion": "best"}, "criterion=` must be"),
        ({"features": "f1"}, "no chosen feature that changes"),
    ],
)
def test_bad_requests_are_refused(options, message, course_of):
    with pytest.raises(InputError, match=message):
        suggest_times(course_of(range(5), [EARLY, [1] * 5]), **options)
