from dataclasses import replace

import numpy as np
import pytest

import biotempo as bt
from biotempo.simulate import differing_features


def test_shape_is_told_from_level_and_from_a_shared_response():
    simulated = differing_features(6000, rng=0)
    table = bt.compare_courses(simulated.course).table.set_index("feature")
    truth = simulated.truth
    assert truth["is_real"][table["p_adjusted"] <= 0.05].mean() > 0.93
    assert (table["p_adjusted"][truth["is_real"]] <= 0.05).mean() > 0.6
    assert (truth["level"][table["level_p_adjusted"] <= 0.05] != 0).mean() > 0.93
    assert 0.93 < truth["level"].between(table["level_low"], table["level_high"]).mean() < 0.97

    real = table[truth["is_real"]]
    true = [simulated.effects.loc[pair] for pair in real["difference_time"].items()]
    assert (
        0.92 < ((real["difference_low"] <= true) & (true <= real["difference_high"])).mean() < 0.98
    )


def test_onset_size_and_sign_follow_the_control():
    course = differing_features(200, share=0, noise=0.02, measured="logs", rng=0).course
    values = course.values.copy()
    values.iloc[0, 18:] += 5 + np.repeat([0, 0, 0, 1, 3, 2], 3)
    course = replace(course, values=values)
    for control, sign in (("control", 1), ("mutant", -1)):
        row = bt.compare_courses(course, control=control).table.iloc[0]
        assert (row["onset_time"], row["difference_time"]) == (4, 8)
        assert (row["difference"], row["level"]) == pytest.approx((3 * sign, 6 * sign), abs=0.1)


def test_subjects_are_the_replicates_of_level_even_if_one_leaves():
    rng = np.random.default_rng(0)
    course = differing_features(3000, share=0, replicates=4, measured="logs", rng=rng).course
    subject = course.samples["condition"] + course.samples["replicate"]
    offsets = rng.normal(0, 0.5, (3000, 8))[:, subject.factorize()[0]]
    course = replace(
        course, values=course.values + offsets, samples=course.samples.assign(subject=subject)
    )
    stays = ((subject != "mutant1") | (course.samples["time"] < 2)).to_numpy()
    table = bt.compare_courses(course.with_samples(stays)).table
    assert 0.035 < (table["level_p_value"] < 0.05).mean() < 0.065
    assert 0.035 < (table["p_value"] < 0.05).mean() < 0.065


@pytest.mark.parametrize("labels", [{"subject": list("abcd") * 12}, {}])
def test_a_culture_counts_once_toward_level_whether_paired_or_unnamed(labels):
    rng = np.random.default_rng(0)
    course = differing_features(3000, share=0, replicates=4, measured="logs", rng=rng).course
    culture = (course.samples["condition"] + course.samples["replicate"]).factorize()[0]
    values = course.values + rng.normal(0, 0.3, (3000, 8))[:, culture]
    course = replace(course, values=values, samples=course.samples.assign(**labels))
    assert 0.035 < (bt.compare_courses(course).table["level_p_value"] < 0.05).mean() < 0.065


def test_subjects_with_courses_of_their_own_are_no_difference():
    rng = np.random.default_rng(0)
    simulated = differing_features(3000, replicates=4, effect=2, measured="logs", rng=rng)
    course, samples = simulated.course, simulated.course.samples
    subject = samples["condition"] + samples["replicate"]
    slopes = rng.normal(0, 0.12, (3000, 8))[:, subject.factorize()[0]]
    values = course.values + slopes * course.times.searchsorted(samples["time"])
    found = bt.compare_courses(
        replace(course, values=values, samples=samples.assign(subject=subject))
    )
    is_real = simulated.truth.loc[found.significant["feature"], "is_real"]
    assert is_real.mean() > 0.93
    assert is_real.sum() > 0.6 * simulated.truth["is_real"].sum()


def test_a_batch_for_each_condition_hides_level_but_not_shape():
    course = differing_features(200, rng=0).course
    batched = replace(course, samples=course.samples.assign(batch=course.samples["condition"]))
    differences = bt.compare_courses(batched)
    assert differences.table["level"].isna().all()
    assert "level of 'mutant' was not compared" in differences.notes[0]
    np.testing.assert_allclose(
        differences.table["p_value"], bt.compare_courses(course).table["p_value"], rtol=1e-4
    )


def test_times_that_one_condition_lacks_are_left_out_and_named():
    course = differing_features(50, rng=0).course
    assert bt.compare_courses(course.with_samples(np.arange(36) < 33)).notes[0].endswith(": 24.")
    with pytest.raises(bt.InputError, match="share fewer than two times"):
        bt.compare_courses(course.with_samples(np.arange(36) < 21))


def test_a_comparison_needs_two_conditions_and_a_known_control():
    course = differing_features(50, rng=0).course
    with pytest.raises(bt.InputError, match="nothing to compare"):
        bt.compare_courses(course.select("mutant"))
    with pytest.raises(bt.InputError, match="no condition 'wt'"):
        bt.compare_courses(course, control="wt")
