from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from biotempo import InputError, simulate
from biotempo.phases import find_phases
from biotempo.phases.profiles import Profiles
from biotempo.phases.replicate_rule import _signal, _understated_noise
from biotempo.phases.segmentation import rank_test
from biotempo.phases.surrogate_rule import _penalties
from biotempo.simulate.courses import as_course

SHORT = simulate.replicated_steps(600, rng=0)
LONG = simulate.rewired_modules(share=1, rng=0)
BOTH = pytest.mark.parametrize("case", [SHORT, LONG], ids=["replicate", "surrogate"])


def with_values(course, values):
    return replace(course, values=pd.DataFrame(values, course.values.index, course.values.columns))


def with_samples(course, kept):
    return course.with_samples(np.asarray(kept))


def found(course, **options):
    return find_phases(course, **options).breaks["next_time"].tolist()


@pytest.mark.parametrize(
    ("case", "rule", "kind"),
    [
        (SHORT, "replicate", "level"),
        (LONG, "surrogate", "co-expression"),
        (simulate.rewired_modules(share=0.3, shift=2, rng=0), "surrogate", "level"),
    ],
)
def test_true_breaks_are_found_with_their_kind(case, rule, kind):
    phases = find_phases(case.course)
    assert phases.breaks["next_time"].tolist() == case.breaks.tolist()
    assert (phases.settings.rule, phases.verdict) == (rule, "phases")
    assert set(phases.breaks["kind"]) == {kind}
    assert phases.p_value <= 0.05
    assert phases.breaks["support"].min() >= 0.9
    assert phases.phases["samples"].sum() == len(case.course.samples)
    assert phases.candidate is None


@pytest.mark.parametrize("features", [5, 30, 200])
def test_steady_long_courses_seldom_get_a_break_even_with_as_many_features_as_times(features):
    courses = (simulate.rewired_modules(features, length=30, breaks=(), rng=s) for s in range(15))
    assert sum(bool(found(case.course)) for case in courses) <= 3


@pytest.mark.parametrize(("drift", "verdict"), [(0, "steady"), (2, "smooth")])
def test_a_short_course_without_steps_is_called_what_it_is(drift, verdict):
    phases = find_phases(simulate.replicated_steps(breaks=(), drift=drift, rng=0).course)
    assert (phases.verdict, len(phases.phases), phases.p_value) == (verdict, 1, 1)
    assert phases.drivers.empty


@pytest.mark.parametrize(
    "sds", [np.linspace(1, 3, 20), np.repeat([1, 2], 10), np.resize([1, 1.5, 0.7], 20)]
)
def test_samples_of_uneven_quality_do_not_make_phases_of_a_long_course(sds):
    noises = np.random.default_rng(0).normal(size=(5, 3000, 20, 1)) * sds[:, None]
    assert sum(bool(found(as_course(noise, np.arange(20.0)))) for noise in noises) <= 1


def test_a_break_that_more_noise_could_explain_gets_a_note():
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(500, 3)) @ rng.normal(size=(3, 24))
    values = shared + rng.normal(size=(500, 24)) * np.repeat([0.5, 3], 12)
    notes = find_phases(as_course(values[..., None], np.arange(24.0)), n_breaks=1).notes
    assert "on their own after the break" in notes[-1]
    assert find_phases(LONG.course).notes == ()


@pytest.mark.parametrize("is_alone", [False, True])
def test_a_poor_sample_is_not_a_phase_of_a_short_course(is_alone):
    values = np.random.default_rng(0).normal(size=(5000, 10, 2))
    values[:, :, 1] *= np.linspace(0.8, 1.2, 10)
    values[:, 0, 0] *= 1.25 if is_alone else 3
    course = as_course(values, np.arange(10.0))
    phases = find_phases(with_samples(course, np.arange(20) != (1 if is_alone else -1)))
    assert phases.verdict == "steady"


def test_the_noise_that_scaling_hides_is_that_of_a_simulation():
    sds = np.array([2, 1, 1, 1, 1, 1])
    noise = np.random.default_rng(0).normal(size=(40_000, 6, 3)) * sds[:, None]
    profiles = Profiles.of(as_course(noise, np.arange(6.0)))
    scaled = noise / profiles.noise_scale[:, None, None]
    true = sds**2 * np.mean(profiles.noise_scale**-2)
    hidden = true - scaled.var(axis=2, ddof=1).mean(axis=0)
    np.testing.assert_allclose(_understated_noise(profiles), hidden, rtol=0.2, atol=0.005)


def test_a_phase_of_one_sample_is_found_and_gets_a_note():
    course = simulate.replicated_steps(breaks=[1], share=0.5, rng=0).course
    phases = find_phases(with_samples(course, np.arange(24) >= 2))
    assert phases.breaks["next_time"].tolist() == [1]
    assert "phase at 0 rests on one sample" in phases.notes[0]


def test_a_course_in_which_every_time_has_its_own_response_is_not_steady():
    values = np.random.default_rng(0).normal(0, 0.3, (800, 8, 3))
    values[np.arange(800), np.arange(800) % 8] += 3
    assert find_phases(as_course(values, np.arange(8.0))).verdict == "irregular"


def test_an_undecided_course_offers_what_asking_for_its_breaks_would_give():
    course = simulate.replicated_steps(200, times=range(6), breaks=[2], replicates=1, rng=0).course
    phases = find_phases(course)
    assert (phases.verdict, len(phases.phases), len(phases.drivers)) == ("undecided", 1, 0)
    asked = find_phases(course, n_breaks=len(phases.candidate.breaks))
    for name in ("phases", "breaks", "drivers"):
        pd.testing.assert_frame_equal(getattr(phases.candidate, name), getattr(asked, name))
    assert [each.is_candidate for each in (phases, phases.candidate, asked)] == [False, True, False]
    assert "candidate" in repr(phases.candidate)


def test_a_p_value_counts_the_course_itself_and_its_ties():
    assert rank_test(np.array([[3.0], [3], [1], [4], [0]])) == 3 / 5


def test_features_that_disagree_on_the_place_lower_the_support():
    values = np.random.default_rng(0).normal(0, 0.1, (100, 8, 2))
    values[:50, 3:] += 1
    values[50:, 5:] += 1
    support = find_phases(as_course(values, np.arange(8.0)), n_breaks=1).breaks["support"]
    assert 0.3 < support.item() < 0.9


@pytest.mark.parametrize("replicates", [1, 3])
def test_the_level_score_has_the_sign_of_the_step(replicates):
    values = np.random.default_rng(0).normal(0, 0.2, (60, 12, replicates))
    values[:10, 6:] += 3
    values[10:20, 6:] -= 3
    drivers = find_phases(as_course(values, np.arange(12.0)), n_breaks=1).drivers
    leaders = drivers.loc[drivers["level_score"].abs().nlargest(20).index].sort_values("row")
    assert leaders["row"].tolist() == list(range(20))
    assert np.sign(leaders["level_score"]).tolist() == [1] * 10 + [-1] * 10


def test_the_offsets_of_whole_series_do_not_hide_a_small_step():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.2, (1000, 8, 2)) + rng.normal(0, 1, (1000, 1, 2))
    values[:300, 4:] += 0.7
    # The last two times lost one series, so their means carry the other's offset.
    course = with_samples(as_course(values, np.arange(8.0)), ~np.isin(np.arange(16), [13, 15]))
    assert found(course) == [4]


@pytest.mark.parametrize("lost", [[], [9, 11]])
def test_the_offsets_of_series_are_no_signal(lost):
    offsets = np.random.default_rng(0).normal(size=(20, 1, 2)).repeat(6, axis=1)
    course = with_samples(as_course(offsets, np.arange(6.0)), ~np.isin(np.arange(12), lost))
    profiles = Profiles.of(course)
    np.testing.assert_allclose(_signal(profiles.values.T @ profiles.values, profiles), 0, atol=1e-9)


def test_a_response_that_is_linear_in_the_log_of_time_is_smooth():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.2, (300, 6, 3)) + rng.normal(size=(300, 1, 1)) * np.c_[0:6]
    assert find_phases(as_course(values, 4.0 ** np.arange(6))).verdict == "smooth"


def test_with_replicates_a_step_is_scored_against_its_own_and_the_typical_noise():
    drivers = find_phases(SHORT.course).drivers.query("`break` == 1").sort_values("row")
    variances = SHORT.course.values.to_numpy().reshape(600, 8, 3).var(axis=2, ddof=1).mean(axis=1)
    expected = drivers["difference"] / np.sqrt(variances + np.median(variances))
    np.testing.assert_allclose(drivers["level_score"], expected)


def test_a_penalty_is_the_surrogates_mean_gain_and_a_margin_for_each_break():
    gains = np.array([[0.0, 1, 2], [0, 3, 8]])
    # The largest excesses a break are -1 and 1.5, whose 90% quantile is 1.25.
    assert _penalties(gains).tolist() == pytest.approx([0, 2 + 1.25, 5 + 2.5])


def test_replicates_that_fluctuate_together_at_random_are_not_phases():
    rng = np.random.default_rng(0)
    noise = simulate.replicated_steps(300, breaks=(), rng=rng).course
    swings = (rng.normal(size=(300, 3)) @ rng.normal(size=(3, 8)) for _ in range(20))
    courses = (with_values(noise, noise.values.to_numpy() + s.repeat(3, axis=1)) for s in swings)
    assert sum(bool(found(course)) for course in courses) <= 3


def test_a_step_is_placed_despite_a_larger_drift():
    assert found(simulate.replicated_steps(breaks=[1], drift=3, rng=0).course) == [1]


@BOTH
def test_gaps_unequal_replicates_and_units_leave_the_breaks(case):
    rng = np.random.default_rng(0)
    values = case.course.values.to_numpy() * 1e6 + 1e8
    values[rng.random(values.shape) < 0.05] = np.nan
    values[:, 1] = np.nan
    course = with_samples(with_values(case.course, values), np.arange(values.shape[1]) != 2)
    phases = find_phases(course)
    assert phases.breaks["next_time"].tolist() == case.breaks.tolist()
    assert course.samples["sample"][1] in phases.notes[0]


def test_a_time_that_lost_half_its_values_is_not_a_phase():
    course = simulate.replicated_steps(breaks=(), drift=4, rng=0).course
    values = course.values.to_numpy().copy()
    values[::2, -6:-3] = np.nan
    assert found(with_values(course, values)) == []


def test_replicate_labels_that_never_recur_serve_as_well():
    samples = SHORT.course.samples.assign(replicate=SHORT.course.samples["sample"])
    assert found(replace(SHORT.course, samples=samples)) == [2, 8]


def test_a_course_without_noise_is_segmented():
    assert found(simulate.replicated_steps(100, noise=0, rng=0).course) == [2, 8]


@BOTH
def test_any_number_of_breaks_can_be_asked_for_and_is_the_one_on_offer(case):
    offered = find_phases(case.course, min_length=2).segmentations
    for count in range(4):
        phases = find_phases(case.course, n_breaks=count, min_length=2).phases
        assert phases["end"].tolist() == offered[offered["n_breaks"] == count]["end"].tolist()
        assert len(phases) == count + 1
        assert phases["times"].min() >= 2


@BOTH
def test_the_same_input_gives_the_same_output_and_is_left_alone(case):
    before = case.course.values.copy()
    first, second = find_phases(case.course), find_phases(case.course)
    for name in ("breaks", "evidence", "drivers"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)
    pd.testing.assert_frame_equal(case.course.values, before)


def test_drivers_are_features_that_changed_and_their_differences_are_in_the_datas_units():
    drivers = find_phases(SHORT.course).drivers.query("`break` == 1").set_index("feature")
    assert SHORT.changed[1][drivers.index[:20]].all()
    values, times = SHORT.course.values, SHORT.course.samples["time"].to_numpy()
    earlier, later = values.loc[:, times < 2], values.loc[:, (times >= 2) & (times < 8)]
    difference = later.mean(axis=1) - earlier.mean(axis=1)
    pooled = np.sqrt((5 * earlier.var(axis=1) + 8 * later.var(axis=1)) / 13)
    np.testing.assert_allclose(drivers["difference"], difference[drivers.index])
    np.testing.assert_allclose(drivers["within_sd"], pooled[drivers.index])
    assert values.index[drivers["row"]].equals(drivers.index)


def test_the_partner_score_is_the_change_in_a_row_of_the_correlation_matrix():
    drivers = find_phases(LONG.course).drivers.query("`break` == 1")
    values = LONG.course.values.to_numpy()
    change = np.corrcoef(values[:, 16:32]) - np.corrcoef(values[:, :16])
    expected = np.sqrt((change**2).sum(axis=1) / (len(values) - 1))
    np.testing.assert_allclose(drivers["partner_score"], expected[drivers["row"]])
    assert drivers["partner_score"].is_monotonic_decreasing


def test_unusable_features_are_listed():
    values = SHORT.course.values.to_numpy().copy()
    values[0], values[1], values[2, :13] = np.nan, 7, np.nan
    reasons = find_phases(with_values(SHORT.course, values)).excluded["reason"]
    assert reasons.tolist() == ["no values", "constant", "more than half missing"]


def test_notes_name_a_course_too_short_to_decide_and_a_break_in_a_hole():
    single = with_samples(SHORT.course, SHORT.course.samples["replicate"] == "1")
    assert "cannot decide" in find_phases(single).notes[0]
    holed = simulate.replicated_steps(times=[0, 1, 2, 3, 50, 51, 52], breaks=[50], rng=0)
    assert "between 3 and 50" in find_phases(holed.course, n_breaks=1).notes[-1]


@pytest.mark.parametrize(
    ("course", "options", "message"),
    [
        (SHORT.course.values, {}, "read_time_course"),
        (with_samples(SHORT.course, SHORT.course.samples["time"] < 4), {}, "3, where 4 are"),
        (with_values(SHORT.course, 1.0), {}, "too few features"),
        (SHORT.course, {"n_breaks": 8}, "8, where 9 are"),
        (SHORT.course, {"min_length": 5}, "8, where 10 are"),
        (SHORT.course, {"n_breaks": 1.5}, "n_breaks=` must be a whole"),
        (SHORT.course, {"method": "magic"}, "subspace or network"),
        (SHORT.course, {"edge_level": np.nan}, "edge_level="),
        (SHORT.course, {"penalty": "none"}, "only to method='network'"),
        (SHORT.course, {"method": "network", "min_length": 2}, "min_length= of 3"),
        (LONG.course, {"rule": "replicate"}, "rule='surrogate'"),
        (simulate.rewired_modules(5, length=501, rng=0).course, {}, "up to 500"),
    ],
)
def test_bad_input_is_refused_with_its_cause(course, options, message):
    with pytest.raises(InputError, match=message):
        find_phases(course, **options)
