from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from biotempo import InputError, simulate
from biotempo.phases import find_phases
from biotempo.phases.subspace.draws import rank_test
from biotempo.phases.subspace.pattern import _penalties
from biotempo.simulate.courses import as_course

SHORT = simulate.replicated_steps(600, rng=0)
LONG = simulate.rewired_modules(share=1, rng=0)
BOTH = pytest.mark.parametrize("case", [SHORT, LONG], ids=["short", "long"])


def with_values(course, values):
    return replace(course, values=pd.DataFrame(values, course.values.index, course.values.columns))


def with_samples(course, kept):
    return course.with_samples(np.asarray(kept))


def found(course, **options):
    return find_phases(course, **options).breaks["next_time"].tolist()


@pytest.mark.parametrize(
    ("case", "kind"),
    [
        (SHORT, "level"),
        (LONG, "co-expression"),
        (simulate.rewired_modules(share=0.3, shift=2, rng=0), "level"),
    ],
)
def test_true_breaks_are_found_with_their_kind(case, kind):
    phases = find_phases(case.course)
    assert phases.breaks["next_time"].tolist() == case.breaks.tolist()
    assert phases.verdict == "phases"
    assert phases.breaks["abrupt"].all()
    assert set(phases.breaks["kind"]) == {kind}
    assert phases.p_value <= 0.05
    assert phases.breaks["support"].min() > 0.5
    assert phases.phases["samples"].sum() == len(case.course.samples)


@pytest.mark.parametrize("features", [5, 30, 200])
def test_steady_long_courses_seldom_get_a_break_even_with_as_many_features_as_times(features):
    courses = (
        simulate.rewired_modules(features, length=30, breaks=(), memory=0, rng=s) for s in range(15)
    )
    assert sum(bool(found(case.course)) for case in courses) <= 3


@pytest.mark.parametrize(
    "sds", [np.linspace(1, 3, 20), np.repeat([1, 2], 10), np.resize([1, 1.5, 0.7], 20)]
)
def test_samples_of_uneven_quality_do_not_make_phases_of_a_long_course(sds):
    noises = np.random.default_rng(0).normal(size=(5, 3000, 20, 1)) * sds[:, None]
    assert sum(bool(found(as_course(noise, np.arange(20.0)))) for noise in noises) <= 1


def test_a_break_that_more_noise_could_explain_gets_a_note():
    more_noise = np.random.default_rng(1).normal(size=(200, 48)) * np.repeat([0, 1], [32, 16])
    notes = find_phases(with_values(LONG.course, LONG.course.values + more_noise)).notes
    assert "on their own after the break between 32 and 33" in notes[-1]
    assert find_phases(LONG.course).notes == ()


@pytest.mark.parametrize("is_alone", [False, True])
def test_a_poor_sample_is_not_a_phase_of_a_short_course(is_alone):
    values = np.random.default_rng(0).normal(size=(8, 5000, 10, 2))
    values[..., 1] *= np.linspace(0.8, 1.2, 10)
    values[..., 0, 0] *= 3
    kept = np.arange(20) != (1 if is_alone else 19)
    courses = (with_samples(as_course(each, np.arange(10.0)), kept) for each in values)
    assert sum(bool(found(course)) for course in courses) <= 1


def test_a_phase_of_one_sample_is_found_and_gets_a_note():
    course = simulate.replicated_steps(breaks=[1], share=0.5, rng=0).course
    phases = find_phases(with_samples(course, np.arange(24) >= 2), n_breaks=1)
    assert phases.breaks["next_time"].tolist() == [1]
    assert "phase at 0 rests on one sample" in phases.notes[0]


def test_a_p_value_counts_the_course_itself_and_its_ties():
    assert rank_test(np.array([[3.0], [3], [1], [4], [0]])) == 3 / 5


def test_the_offsets_of_whole_series_do_not_hide_a_small_step():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.2, (1000, 8, 2)) + rng.normal(0, 1, (1000, 1, 2))
    values[:300, 4:] += 0.7
    # The last two times lost one series, so their means carry the other's offset.
    course = with_samples(as_course(values, np.arange(8.0)), ~np.isin(np.arange(16), [13, 15]))
    assert found(course) == [4]


def test_a_penalty_is_the_surrogates_mean_gain_and_a_margin_for_each_break():
    gains = np.array([[0.0, 1, 2], [0, 3, 8]])
    # The largest excesses a break are -1 and 1.5, whose 90% quantile is 1.25.
    assert _penalties(gains).tolist() == pytest.approx([0, 2 + 1.25, 5 + 2.5])


def test_a_steady_course_is_one_phase_unless_breaks_are_asked_for():
    course = simulate.replicated_steps(breaks=(), rng=0).course
    phases, asked = find_phases(course), find_phases(course, n_breaks=2)
    assert (phases.verdict, len(phases.phases), len(phases.drivers)) == ("steady", 1, 0)
    assert (asked.verdict, asked.p_value) == ("steady", phases.p_value)
    assert asked.breaks["abrupt"].tolist() == [False, False]


@pytest.mark.parametrize("replicates", [1, 3])
@pytest.mark.parametrize("hours", [[0, 1, 2, 4, 6, 8, 12, 18, 24, 48], range(0, 48, 2)])
def test_a_saturating_response_is_divided_but_not_abruptly(hours, replicates):
    rng, hours = np.random.default_rng(0), np.array(hours, float)
    curves = rng.normal(size=(300, 1)) * np.exp(-hours / rng.uniform(4, 20, (300, 1)))
    values = curves[..., None] + rng.normal(0, 0.2, (300, len(hours), replicates))
    phases = find_phases(as_course(values, hours))
    assert phases.verdict == "phases"
    assert phases.breaks["abrupt"].tolist() == [False] * max(len(phases.breaks), 1)


@pytest.mark.parametrize(("own_sd", "verdict"), [(0.1, "steady"), (1.0, "phases")])
def test_four_times_that_all_differ_change_only_if_by_more_than_replicates_do(own_sd, verdict):
    rng = np.random.default_rng(0)
    values = rng.normal(rng.normal(0, own_sd, (1000, 4, 1)), 0.3, (1000, 4, 3))
    assert find_phases(as_course(values, np.arange(4.0))).verdict == verdict


def test_a_steady_drift_is_no_jump_across_a_long_last_gap():
    courses = (simulate.replicated_steps(breaks=(), drift=1.5, rng=s).course for s in range(20))
    assert not any(find_phases(course).breaks["abrupt"].any() for course in courses)


def test_phases_that_recur_share_a_state():
    rng = np.random.default_rng(0)
    stages = rng.normal(size=(200, 3))[:, np.repeat([0, 1, 2, 0, 1], 3)]
    course = as_course(rng.normal(stages, 0.3)[..., None], np.arange(15.0))
    assert "".join(find_phases(course).phases["state"]) == "ABCAB"


def test_phases_of_different_co_expression_do_not_share_a_state_for_their_equal_levels():
    phases = find_phases(simulate.switching_profiles(rng=0).course)
    assert "".join(phases.phases["state"]) == "ABCD"


def test_a_break_forced_into_a_flat_stretch_has_low_support():
    course = simulate.replicated_steps(times=range(12), breaks=[6], rng=0).course
    breaks = find_phases(course, n_breaks=2).breaks.set_index("next_time")
    assert breaks["support"][6] == 1
    assert breaks["support"].drop(6).item() < 0.7


def test_a_step_is_abrupt_beneath_fluctuations_that_features_share_among_replicates():
    rng = np.random.default_rng(0)
    values = np.tensordot(rng.normal(0, 0.5, (2000, 3)), rng.normal(size=(3, 8, 3)), 1)
    values += rng.normal(size=values.shape)
    values[:300, 4:] += rng.normal(0, 1.5, (300, 1, 1))
    breaks = find_phases(as_course(values, np.arange(8.0)), n_breaks=1).breaks
    assert breaks[["next_time", "abrupt"]].to_numpy().tolist() == [[4, True]]


def test_a_step_stays_abrupt_when_replicates_differ_in_how_far_they_respond():
    rng = np.random.default_rng(0)
    extents = (np.arange(8) >= 4)[:, None] * rng.normal(1, 0.15, (8, 3))
    values = rng.normal(rng.normal(size=(1000, 1, 1)) * extents, 0.2)
    breaks = find_phases(as_course(values, np.arange(8.0))).breaks
    assert breaks[["next_time", "abrupt"]].to_numpy().tolist() == [[4, True]]


def test_a_time_that_lost_half_its_values_is_no_abrupt_break():
    course = simulate.replicated_steps(breaks=(), drift=4, rng=0).course
    values = course.values.to_numpy().copy()
    values[::2, -6:-3] = np.nan
    assert not find_phases(with_values(course, values)).breaks["abrupt"].any()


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


def test_unusable_features_are_listed():
    values = SHORT.course.values.to_numpy().copy()
    values[0], values[1], values[2, :13] = np.nan, 7, np.nan
    reasons = find_phases(with_values(SHORT.course, values)).excluded["reason"]
    assert reasons.tolist() == ["no values", "constant", "more than half missing"]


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
        (SHORT.course, {"penalty": "none"}, "only to `method='network'"),
        (SHORT.course, {"method": "network", "min_length": 2}, "min_length=` of 3"),
        (simulate.rewired_modules(5, length=501, rng=0).course, {}, "up to 500"),
    ],
)
def test_bad_input_is_refused_with_its_cause(course, options, message):
    with pytest.raises(InputError, match=message):
        find_phases(course, **options)
