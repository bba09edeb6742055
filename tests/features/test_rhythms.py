from dataclasses import replace

import numpy as np
import pytest

import biotempo as bt
from biotempo.simulate import cycling_features


@pytest.mark.parametrize(
    "design",
    [{}, {"times": range(0, 24, 4)}, {"times": [0, 8, 16], "replicates": 4}, {"replicates": 1}],
)
def test_calls_and_intervals_hold_their_levels(design):
    simulated = cycling_features(6000, rng=0, **design)
    table, truth = bt.find_rhythms(simulated.course, period=24).table, simulated.truth
    table = table.set_index("feature")
    assert truth["is_real"][table["p_adjusted"] <= 0.05].mean() > 0.93
    real, truth = table[truth["is_real"]], truth[truth["is_real"]]
    assert (real["p_adjusted"] <= 0.05).mean() > 0.5
    has_amplitude = truth["amplitude"].between(real["amplitude_low"], real["amplitude_high"])
    width = real["peak_time_high"] - real["peak_time_low"]
    has_peak = (truth["peak_time"] - real["peak_time_low"]) % 24 <= width
    assert 0.92 < has_amplitude.mean() < 0.98
    assert 0.92 < has_peak.mean() < 0.98


def test_a_trend_is_no_rhythm():
    course = cycling_features(500, share=0, measured="logs", rng=0).course
    trends = np.outer(np.linspace(-0.1, 0.1, 500), course.samples["time"])
    assert bt.find_rhythms(
        replace(course, values=course.values + trends), period=24
    ).significant.empty


@pytest.mark.parametrize(
    ("unit", "period"), [("h", "24h"), ("h", "1 day"), ("month", "2years"), ("unknown", "24")]
)
def test_a_period_is_taken_in_any_unit_of_time(unit, period):
    course = replace(cycling_features(50, rng=0).course, time_unit=unit)
    found = bt.find_rhythms(course, period=period)
    assert found.period == pytest.approx(24)
    assert found.table.equals(bt.find_rhythms(course, period=found.period).table)


@pytest.mark.parametrize(
    ("unit", "period", "remedy"),
    [
        ("unknown", "24h", "time_unit="),
        ("uM", "24h", "bare"),
        ("h", "2um", "24h"),
        ("h", 0, "zero"),
    ],
)
def test_a_period_that_does_not_suit_the_course_is_refused(unit, period, remedy):
    course = replace(cycling_features(50, rng=0).course, time_unit=unit)
    with pytest.raises(bt.InputError, match=remedy):
        bt.find_rhythms(course, period=period)


@pytest.mark.parametrize("period", [17, 29])
def test_the_period_is_found(period):
    rhythms = bt.find_rhythms(cycling_features(500, period=period, rng=0).course)
    assert rhythms.period == pytest.approx(period, rel=0.02)


def test_searching_costs_a_small_panel_no_false_alarms():
    rng, lowest = np.random.default_rng(0), []
    for _ in range(150):
        course = cycling_features(2, share=0, times=range(0, 72, 3), replicates=1, rng=rng).course
        try:
            lowest.append(bt.find_rhythms(course).table["p_adjusted"].min())
        except bt.InputError:
            lowest.append(1)
    assert np.mean(np.array(lowest) <= 0.05) < 0.1


@pytest.mark.parametrize(
    ("times", "period", "message"),
    [
        (range(0, 16, 2), 24, "less than one period"),
        (range(0, 72, 12), 24, "too few points of a cycle"),
        (range(0, 24, 4), None, "too few to search"),
        (range(0, 20, 2), None, "shows no period"),
    ],
)
def test_sampling_that_shows_no_cycle_is_refused(times, period, message):
    with pytest.raises(bt.InputError, match=message):
        bt.find_rhythms(cycling_features(100, times=times, rng=0).course, period=period)
