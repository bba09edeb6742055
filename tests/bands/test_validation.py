import numpy as np
import pytest

from biotempo import simulate
from biotempo.bands import estimate_bands, validate_bands
from biotempo.core.errors import InputError
from biotempo.stats.intervals import share_interval


@pytest.mark.parametrize("method", ["gp", "inflexion"])
def test_coverage_is_that_of_bands_which_never_saw_the_withheld_times(method, course_of):
    values = np.random.default_rng(0).normal(size=(30, 7, 2)).cumsum(axis=1)
    kept, withheld = [0, 1, 3, 4, 6], [2, 5]
    blind = estimate_bands(course_of(kept, values[:, kept]), method=method)
    low, high = blind.quantiles(withheld, [0.125, 0.875]).T
    means = values[:, withheld].mean(axis=2).T
    within = (low <= means) & (means <= high)

    bands = estimate_bands(course_of(range(7), values), method=method)
    result = validate_bands(bands, withhold=withheld)

    assert result.coverage["covered"][1] == pytest.approx(within.mean())
    interval = share_interval(within.sum(axis=1).astype(float), np.array([30.0, 30]))
    assert result.coverage.loc[1, ["low", "high"]].tolist() == pytest.approx(interval[1:])
    assert result.by_time["covered_75"].tolist() == pytest.approx(within.mean(axis=1))
    assert result.by_feature["covered_75"].tolist() == pytest.approx(within.mean(axis=0))


def test_components_are_found_without_the_withheld_samples(course_of):
    # The spike is the whole course's first component, but the kept samples know nothing of it.
    values = [[0, 1, 2, 3, 4], [0, 0, 100, 0, 0]]
    bands = estimate_bands(course_of(range(5), values), components=1)
    assert validate_bands(bands, withhold=[2]).coverage["covered"].tolist() == [1, 1, 1]


def test_a_gap_in_another_feature_costs_the_components_no_points(course_of):
    values = [[0, 1, 3, 3, 4], [5, np.nan, 2, 1, 0], [1, 0, 0, 2, 1]]
    bands = estimate_bands(course_of(range(5), values), components=1)
    assert validate_bands(bands).by_time["time"].tolist() == [1, 2, 3]


def test_constant_features_and_gaps_are_not_scored(course_of):
    values = [[0, 2, 1, 3, 2], [4] * 5, [0, np.nan, 1, 2, 4], [0, np.nan, 1, np.nan, 3]]
    result = validate_bands(estimate_bands(course_of(range(5), values)))
    assert result.by_feature[["feature", "points"]].to_numpy().tolist() == [["f0", 3], ["f2", 2]]
    assert result.excluded["reason"].tolist() == ["constant", "too few values to withhold any"]


def test_impossible_checks_are_refused():
    bands = estimate_bands(simulate.responses(3, times=range(4), rng=0).course)
    for withhold in ([0], [1.5], []):
        with pytest.raises(InputError, match="inner measured times: 1, 2"):
            validate_bands(bands, withhold=withhold)
    with pytest.raises(InputError, match="withholding 2 leaves fewer than the 3"):
        validate_bands(bands, withhold=[1, 2])
    with pytest.raises(InputError, match="result of estimate_bands, not TimeCourse"):
        validate_bands(bands.course)
