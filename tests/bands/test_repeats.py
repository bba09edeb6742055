import numpy as np
import pytest
from numpy.testing import assert_allclose

from biotempo.bands import estimate_bands
from biotempo.simulate.courses import as_course

BAND = [0.025, 0.975]
TIMES, SPIKE = np.arange(6.0), np.array([7, 7, 10, 7, 7, 7.0])


def test_a_band_narrows_to_the_error_of_repeating_the_measurement(course_of):
    course = course_of(TIMES, [SPIKE[:, None] + [-0.2, 0, 0.2]])
    # An sd of 0.2 among 3 replicates, with 12 degrees of freedom: Student's point is 2.179.
    margin = 2.179 * np.sqrt(2) * 0.2 / np.sqrt(3)
    edges = estimate_bands(course).quantiles([2], BAND)
    assert_allclose(edges.ravel(), [10 - margin, 10 + margin], atol=0.05)


def test_it_widens_steadily_toward_the_middle_of_an_interval(course_of):
    bands = estimate_bands(course_of(TIMES, [SPIKE[:, None] + [-0.2, 0, 0.2]]))
    widths = np.diff(bands.quantiles(np.linspace(2, 2.3, 301), BAND)).ravel()
    assert widths[-1] > 3 * widths[0]
    assert ((np.diff(widths) > -1e-6) & (np.diff(widths) < 0.1 * widths[0])).all()


def test_given_standard_errors_set_the_width_at_each_time(course_of):
    errors = np.array([0.05, 0.1, 0.05, 0.2, 0.05, 0])
    edges = estimate_bands(course_of(TIMES, [SPIKE], [errors])).quantiles(TIMES, BAND)
    assert_allclose(np.diff(edges).ravel(), 2 * 1.96 * np.sqrt(2) * errors, rtol=0.1, atol=1e-9)


def test_a_time_with_no_value_or_no_error_stays_wide(course_of):
    values, errors = np.array([SPIKE, SPIKE]), np.full((2, 6), 0.05)
    values[0, 3] = errors[1, 3] = np.nan
    widths = np.diff(estimate_bands(course_of(TIMES, values, errors)).quantiles([3, 4], BAND))
    assert (widths[:, 0] > 5 * widths[:, 1]).all()


@pytest.mark.parametrize("change", [0, 0.2, 3])
def test_repeats_fall_within_the_band_as_often_as_it_claims(change, course_of):
    rng = np.random.default_rng(0)
    truth, sds = rng.normal(0, change, (500, 6, 1)), rng.lognormal(-1.5, 0.4, (500, 1, 1))
    seen, again = truth + sds * rng.normal(size=(2, 500, 6, 3))
    low, high = estimate_bands(course_of(TIMES, seen)).quantiles(TIMES, BAND).T
    repeats = again.mean(axis=2).T
    assert np.mean((low < repeats) & (repeats < high)) == pytest.approx(0.95, abs=0.025)


def test_a_feature_with_no_replicates_and_none_to_borrow_from_still_has_a_band(course_of):
    values = np.array([SPIKE[:, None] + [-0.2, 0.2], SPIKE[:, None] + [0.1, np.nan]])
    replicated, alone = np.diff(estimate_bands(course_of(TIMES, values)).quantiles([2], BAND))
    assert replicated < alone < np.inf


def test_bands_still_hold_a_repeat_at_the_time_of_one_outlying_sample():
    rng, times = np.random.default_rng(0), np.arange(8.0)
    truth = np.sin(times / 3 + rng.uniform(0, 6, (300, 1)))
    values = rng.normal(truth[..., None], 0.2, (300, 8, 3))
    values[:, 3, 0] += rng.normal(0, 3, 300)
    low, high = estimate_bands(as_course(values, times)).quantiles([3], [0.025, 0.975])[:, 0].T
    repeat = rng.normal(truth[:, 3], 0.2 / np.sqrt(3))
    assert np.mean((low < repeat) & (repeat < high)) > 0.9


@pytest.mark.parametrize("features", [10, 300])
def test_an_outlying_replicate_leaves_the_bands_at_distant_times_as_they_were(features):
    rng, times = np.random.default_rng(0), np.arange(12.0)
    values = rng.normal(
        np.sin(times / 3 + rng.uniform(0, 6, (features, 1))), 0.2, (3, features, 12)
    )
    spoilt = values.copy()
    spoilt[0, :, 3] += rng.normal(0, 3, features)
    clean, widths = (
        np.diff(estimate_bands(as_course(np.dstack(each), times)).quantiles([8.5, 9], BAND))
        for each in (values, spoilt)
    )
    assert_allclose(np.median(widths / clean, axis=0), 1, atol=0.15)
