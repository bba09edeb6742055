from dataclasses import replace

import numpy as np
import pytest

from biotempo import simulate
from biotempo.features.changes import find_changes
from biotempo.phases import find_phases
from biotempo.phases.drivers import PARTNER_RIDGE, rank_drivers
from biotempo.simulate.courses import as_course

SHORT = simulate.replicated_steps(600, rng=0)


def test_drivers_are_features_that_changed_and_their_differences_are_in_the_datas_units():
    drivers = find_phases(SHORT.course).drivers.query("`break` == 1").set_index("feature")
    assert SHORT.changed[1][drivers.index[:20]].all()
    values, times = SHORT.course.values, SHORT.course.samples["time"].to_numpy()
    earlier, later = values.loc[:, times < 2], values.loc[:, (times >= 2) & (times < 8)]
    difference = later.mean(axis=1) - earlier.mean(axis=1)
    np.testing.assert_allclose(drivers["difference"], difference[drivers.index])
    assert values.index[drivers["row"]].equals(drivers.index)


def test_the_level_score_is_the_difference_over_a_moderated_sd():
    course = simulate.replicated_steps(times=range(12), breaks=[5], replicates=1, rng=0).course
    drivers = find_phases(course, n_breaks=1).drivers.sort_values("row")
    earlier, later = np.split(course.values.to_numpy(), [5], axis=1)
    variance = (5 * earlier.var(axis=1) + 7 * later.var(axis=1)) / 10
    np.testing.assert_allclose(drivers["within_sd"] ** 2, variance)
    moderated = np.sqrt(variance + np.quantile(variance, 0.9))
    np.testing.assert_allclose(drivers["level_score"], drivers["difference"] / moderated)


@pytest.mark.parametrize("replicates", [1, 3])
def test_the_leaders_are_the_features_that_step_with_the_sign_of_their_step(replicates):
    values = np.random.default_rng(0).normal(0, 0.2, (60, 12, replicates))
    values[:10, 6:] += 3
    values[10:20, 6:] -= 3
    drivers = find_phases(as_course(values, np.arange(12.0)), n_breaks=1).drivers
    assert drivers["level_score"].abs().is_monotonic_decreasing
    leaders = drivers[:20].sort_values("row")
    assert leaders["row"].tolist() == list(range(20))
    assert np.sign(leaders["level_score"]).tolist() == [1] * 10 + [-1] * 10


def test_each_driver_has_its_own_symbol_and_adjusted_p_value_when_a_feature_is_left_out():
    values = SHORT.course.values.copy()
    values.iloc[0] = 1.0
    course = replace(SHORT.course, values=values, symbols=values.index.str.upper().to_numpy(object))
    drivers = find_phases(course).drivers
    assert drivers["symbol"].tolist() == drivers["feature"].str.upper().tolist()
    tested = find_changes(course).table.set_index("feature")["p_adjusted"]
    np.testing.assert_allclose(drivers["p_adjusted"], tested[drivers["feature"]])


def test_the_partner_score_is_what_the_other_phases_correlations_leave_unexplained():
    course = simulate.rewired_modules(share=1, rng=0).course
    drivers = find_phases(course).leading_drivers(1)
    earlier, later = (np.corrcoef(part) for part in np.split(course.values.to_numpy(), 3, 1)[:2])

    def squares(known, other):
        ridge = PARTNER_RIDGE * 200 / 16 * np.eye(200)
        return ((other - known @ np.linalg.solve(known + ridge, other)) ** 2).mean(axis=1)

    expected = np.sqrt((squares(earlier, later) + squares(later, earlier)) / 2)
    np.testing.assert_allclose(drivers["partner_score"], expected[drivers["row"]])
    assert drivers["partner_score"].is_monotonic_decreasing
    assert drivers["partner_rank"].tolist() == list(range(1, 201))


def test_features_that_change_module_lead_those_whose_whole_modules_come_to_look_alike():
    rng = np.random.default_rng(0)
    profiles, modules = rng.normal(size=(4, 40)), np.arange(200) % 4
    profiles[1, 20:] = 0.8 * profiles[0, 20:] + 0.6 * profiles[1, 20:]
    values = profiles[modules]
    values[2:40:4, 20:] = profiles[3, 20:]
    course = as_course(rng.normal(values, 0.3)[..., None], np.arange(40.0))
    drivers = rank_drivers(course, np.array([20]))
    assert sorted(drivers.nsmallest(10, "partner_rank")["row"]) == list(range(2, 40, 4))
