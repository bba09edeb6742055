import numpy as np
import pytest

from biotempo.phases import find_phases
from biotempo.simulate.courses import as_course


@pytest.mark.parametrize("times", [4, 5, 6])
@pytest.mark.parametrize(
    ("responding", "starts", "states"), [(slice(1, None), [0, 1], "AB"), ([1], [0, 1, 2], "ABA")]
)
def test_a_large_change_at_one_time_is_found_in_duplicates(times, responding, starts, states):
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.3, (500, times, 2))
    values[:100, responding] += rng.normal(0, 2, (100, 1, 1))
    phases = find_phases(as_course(values, np.arange(float(times))))
    assert phases.p_value == 0.01
    assert phases.phases["start"].tolist() == starts
    assert "".join(phases.phases["state"]) == states


def test_one_stray_feature_does_not_make_a_course_change():
    values = np.random.default_rng(0).normal(0, 0.3, (500, 5, 2))
    values[0, 1] += 10
    assert find_phases(as_course(values, np.arange(5.0))).verdict == "steady"


def test_one_dominant_outlying_sample_seldom_makes_a_course_change():
    values = np.random.default_rng(0).normal(size=(30, 4000, 4, 3))
    values[:, :, 1, 0] *= 10
    verdicts = [find_phases(as_course(each, np.arange(4.0))).verdict for each in values]
    assert verdicts.count("phases") <= 3


def test_only_a_short_course_without_replicates_gets_a_note_on_the_power_of_the_test():
    values = np.random.default_rng(0).normal(size=(100, 5, 2))
    assert find_phases(as_course(values, np.arange(5.0))).notes == ()
    assert "can miss" in find_phases(as_course(values[..., :1], np.arange(5.0))).notes[0]


@pytest.mark.parametrize("noise", [0.75, 2.5])
@pytest.mark.parametrize("failed", [0, 2, 5, 6, 9, 11])
def test_a_failed_sample_adds_no_phase_without_replicates(failed, noise):
    rng = np.random.default_rng(failed)
    values = rng.normal(0, 0.25, (1000, 12, 1))
    values[:200, 6:] += rng.normal(0, 1, (200, 1, 1))
    values[:, failed] += rng.normal(0, noise, (1000, 1))
    assert find_phases(as_course(values, np.arange(12.0))).phases["start"].tolist() == [0, 6]


@pytest.mark.parametrize(("length", "min_length"), [(2, None), (1, 1)])
def test_a_pulse_as_long_as_the_shortest_phase_is_not_taken_for_a_failure(length, min_length):
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.25, (1000, 12, 1))
    values[:200, 8:] += rng.normal(0, 1, (200, 1, 1))
    values[200:400, 3 : 3 + length] += rng.normal(0, 2, (200, 1, 1))
    phases = find_phases(as_course(values, np.arange(12.0)), min_length=min_length).phases
    assert phases["start"].tolist() == [0, 3, 3 + length, 8]
