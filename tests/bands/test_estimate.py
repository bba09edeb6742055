import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from biotempo import simulate
from biotempo.bands import estimate_bands
from biotempo.core.errors import InputError

BAND = [0.025, 0.5, 0.975]
CURVE = [[0, 2, 1, 2.5, 3]]
DOSES = [0.01, 0.1, 1, 10, 100]

both_methods = pytest.mark.parametrize("method", ["gp", "inflexion"])


@both_methods
def test_constant_features_and_identical_replicates_give_finite_bands(method, course_of):
    values = np.repeat([[[7.0]] * 5, [[0], [2], [1], [2.5], [3]]], 3, axis=2)
    quantiles = estimate_bands(course_of(range(5), values), method=method).quantiles([1.5], BAND)
    widths = np.ptp(quantiles, axis=2).ravel()
    assert quantiles[0, 0, 1] == pytest.approx(7)
    assert 0 <= widths[0] < widths[1] < 10
    alone = estimate_bands(course_of(range(5), values[:1]), method=method)
    assert alone.quantiles([1.5], BAND).tolist() == [[[7, 7, 7]]]


@both_methods
def test_a_feature_with_too_few_times_keeps_its_row_and_is_listed(method, course_of):
    values = [[1, 2, np.nan, np.nan, np.nan], *CURVE]
    bands = estimate_bands(course_of(range(5), values), method=method)
    alone = estimate_bands(course_of(range(5), CURVE), method=method)
    assert np.isnan(bands.quantiles([0.5], BAND)[0]).all()
    assert_allclose(bands.quantiles([0.5], BAND)[1:], alone.quantiles([0.5], BAND), rtol=1e-4)
    assert bands.excluded.to_numpy().tolist() == [["f0", "values at fewer than 3 times"]]


def test_an_empty_sample_is_left_out_with_a_note(course_of):
    bands = estimate_bands(course_of(range(5), [[0, 2, 1, 2.5, np.nan]]))
    assert bands.course.times.tolist() == [0, 1, 2, 3]
    assert "Samples with no values were left out: s4_0." in bands.notes


@both_methods
@pytest.mark.parametrize(("doses", "asked"), [(DOSES, 10**-1.5), ([0, *DOSES[1:]], 0.05)])
def test_a_dilution_series_is_evenly_spaced(method, doses, asked, course_of):
    bands = estimate_bands(course_of(doses, CURVE, time_name="dose"), method=method)
    even = estimate_bands(course_of(range(5), CURVE), method=method)
    assert bands.settings.axis == "log"
    assert_allclose(bands.quantiles([asked, 10**0.5], BAND), even.quantiles([0.5, 2.5], BAND), 1e-4)


def test_times_and_even_doses_stay_linear_unless_asked(course_of):
    assert estimate_bands(course_of(DOSES, CURVE)).settings.axis == "linear"
    assert estimate_bands(course_of(DOSES, CURVE), axis="log").settings.axis == "log"
    even = course_of([1, 10, 20, 30, 40], CURVE, time_name="dose")
    assert estimate_bands(even).settings.axis == "linear"


@both_methods
def test_the_first_component_of_one_shared_profile_is_that_profile(method, course_of):
    profile = np.array(CURVE[0]) - np.mean(CURVE)
    values = [3 * profile + 10, -4 * profile, [1, 2, np.nan, 4, 5]]
    bands = estimate_bands(course_of(range(5), values), method=method, components=2)
    same = estimate_bands(course_of(range(5), [5 * profile]), method=method)
    assert_allclose(bands.components.loadings["PC1"], [0.6, -0.8])
    assert_allclose(bands.quantiles([1.5], BAND), same.quantiles([1.5], BAND), atol=1e-4)
    assert bands.excluded.to_numpy().tolist() == [["f2", "missing values"]]
    assert bands.notes[-1] == "The data have only 1 principal component(s)."


def test_components_share_out_the_variance(course_of):
    bands = estimate_bands(course_of(range(4), [[-2, -2, 2, 2], [1, -1, 1, -1]]), components=2)
    assert_allclose(bands.components.explained["share"], [0.8, 0.2])


def test_the_table_names_each_quantile():
    bands = pickle.loads(pickle.dumps(estimate_bands(simulate.responses(6, rng=0).course)))
    table = bands.table([5, 3]).set_index(["feature", "time"])
    expected = bands.quantiles([3], [0.025, 0.125, 0.6], features="gene0002").ravel()
    assert_allclose(table.loc[("gene0002", 3), ["low_95", "low_75", "high_20"]], expected)
    assert len(bands.table()) == 6 * 15


def test_a_repeated_name_gives_all_its_rows(course_of):
    course = course_of(range(3), [[0, 1, 0], [5, 3, 5], [9, 9, 8]])
    bands = estimate_bands(replace(course, values=course.values.set_axis(["a", "b", "a"])))
    assert_allclose(bands.quantiles([1], BAND, features="a"), bands.quantiles([1], BAND)[[0, 2]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "spline"}, "gp or inflexion"),
        ({"solver": "monte_carlo"}, "only to `method='inflexion'"),
        ({"components": 0}, "components=` must be a whole number"),
        ({"cells": 64.5}, "cells=` must be a whole number"),
        ({"features": ["f9"]}, "no feature 'f9'"),
        ({"features": []}, "No feature was named"),
        ({"axis": "log"}, "cannot hold the time -1"),
    ],
)
def test_bad_options_are_refused(options, message, course_of):
    with pytest.raises(InputError, match=message):
        estimate_bands(course_of(range(-1, 4), CURVE), **options)


def test_unusable_courses_are_refused(course_of):
    with pytest.raises(InputError, match=r"a\.csv has values at 2 time\(s\).*at least 3"):
        estimate_bands(course_of([0, 1], [[1, 2]], sources=("a.csv",)))
    with pytest.raises(InputError, match="no feature with values at 3"):
        estimate_bands(course_of(range(3), [[1, 2, np.nan], [np.nan, 1, 2]]))
    with pytest.raises(InputError, match="values beyond 1e"):
        estimate_bands(course_of(range(3), [[1, 2, 9e99]]))
    with pytest.raises(InputError, match="at most 500"):
        estimate_bands(course_of(range(501), [range(501)]))
    with pytest.raises(InputError, match="Call read_time_course"):
        estimate_bands(np.zeros((3, 3)))


@pytest.mark.parametrize(
    ("times", "levels", "message"),
    [
        ([4.1], BAND, "time 4.1 is outside the measured range, 0 to 4"),
        ([np.nan], BAND, "outside the measured range"),
        (["2h"], BAND, "without units"),
        ([1], [95], "between 0 and 1"),
        (np.ones(20_000), np.full(20_000, 0.5), "more than 250,000,000"),
    ],
)
def test_bad_questions_are_refused(times, levels, message, course_of):
    with pytest.raises(InputError, match=message):
        estimate_bands(course_of(range(5), CURVE)).quantiles(times, levels)
