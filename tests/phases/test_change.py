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
