import numpy as np
import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse


@pytest.fixture
def course():
    samples = pd.DataFrame(
        {
            "sample": ["w0", "w5", "m0", "m5"],
            "time": [0.0, 5.0, 0.0, 5.0],
            "replicate": "1",
            "condition": ["wt", "wt", "mut", "mut"],
        }
    )
    rows = [[1, 2, 3, 4], [1, 2, 7, 7], [1, 2, np.nan, np.nan]]
    values = pd.DataFrame(rows, ["a", "a", "b"], samples["sample"], float)
    return TimeCourse(values, samples, time_unit="h", raw=2**values, standard_errors=values / 10)


def test_a_selected_condition_keeps_its_tables_in_step(course):
    mutant = course.select("mut")
    assert course.conditions == ["wt", "mut"]
    assert mutant.samples["sample"].to_dict() == {0: "m0", 1: "m5"}
    assert mutant.values.iloc[0].tolist() == [3, 4]
    assert mutant.unlogged.iloc[0].tolist() == [8, 16]
    assert mutant.standard_errors.iloc[0].tolist() == [0.3, 0.4]


def test_features_that_are_flat_in_one_condition_are_excluded_by_position(course):
    mutant = course.select("mut").without_flat_features()
    assert mutant.values.to_numpy().tolist() == [[3, 4]]
    assert mutant.excluded.to_numpy().tolist() == [["b", "no values"], ["a", "constant"]]


def test_an_unknown_condition_is_refused_with_the_choices(course):
    with pytest.raises(InputError, match="'wt', 'mut'"):
        course.select("ko")


def test_an_analysis_refuses_several_conditions_with_the_remedy(course):
    course.select("wt").require_one_condition("find_phases")
    with pytest.raises(InputError, match=r"find_phases .* course\.select\('wt'\)"):
        course.require_one_condition("find_phases")


def test_the_repr_gives_the_size_and_span(course):
    assert "3 features, 4 samples, time (h) 0 to 5" in repr(course)
