from dataclasses import replace

import numpy as np
import pytest

import biotempo as bt
from biotempo.simulate import changing_features


def with_columns(course, **columns):
    return replace(course, samples=course.samples.assign(**columns))


@pytest.mark.parametrize(
    ("design", "gaps"),
    [
        ({}, 0),
        ({"times": [0, 4, 8]}, 0),
        ({"times": range(16), "replicates": 1}, 0),
        ({"measured": "logs", "poor_samples": [0, 7]}, 0.15),
    ],
)
def test_calls_and_intervals_hold_their_levels(design, gaps):
    rng = np.random.default_rng(1)
    simulated = changing_features(6000, rng=rng, **design)
    values = simulated.course.values
    course = replace(simulated.course, values=values.mask(rng.random(values.shape) < gaps))
    table, is_real = bt.find_changes(course).table, simulated.truth["is_real"].to_numpy()
    called = table["p_adjusted"] <= 0.05
    assert is_real[called].mean() > 0.93
    assert called[is_real].mean() > 0.6

    real = table[is_real].dropna(subset="change")
    start, end = (
        simulated.effects.to_numpy()[real.index, course.times.searchsorted(real[column])]
        for column in ("baseline_time", "change_time")
    )
    covered = (real["change_low"] <= end - start) & (end - start <= real["change_high"])
    assert 0.92 < covered.mean() < 0.98


def test_each_condition_is_tested_by_itself():
    course = bt.simulate.differing_features(200, rng=0).course
    both = bt.find_changes(course).table
    alone = bt.find_changes(course.select("mutant")).table
    np.testing.assert_array_equal(both["p_value"][both["condition"] == "mutant"], alone["p_value"])


def test_features_that_cannot_be_tested_get_a_reason():
    course = changing_features(100, measured="logs", rng=0).course
    values = course.values.copy()
    values.iloc[0], values.iloc[1], values.iloc[2, 3:], values.iloc[3, :3] = 0.1, *[np.nan] * 3
    symbols = np.array([f"S{row}" for row in range(100)], object)
    changes = bt.find_changes(replace(course, values=values, symbols=symbols))
    table = changes.table
    assert table["reason"][:4].tolist() == ["constant", "too few values", "", ""]
    assert table.loc[2, "change":"baseline_time"].isna().all()
    assert table.loc[:1, "p_value":"baseline_time"].isna().all(axis=None)
    assert changes.excluded["feature"].tolist() == ["gene0001", "gene0002"]
    assert table["missing_times"][:5].tolist() == [0, 6, 5, 1, 0]
    assert table.loc[3, ["symbol", "baseline_time"]].tolist() == ["S3", 1]


def test_a_batch_is_allowed_for():
    rng = np.random.default_rng(0)
    course = changing_features(1000, share=0, measured="logs", rng=rng).course
    is_late = (
        course.samples["replicate"].astype(int) + (course.samples["time"] > 2) > 2
    ).to_numpy()
    shifted = replace(course, values=course.values + np.outer(rng.normal(0, 3, 1000), is_late))
    tables = [
        bt.find_changes(
            with_columns(each, batch=np.where(is_late, "b", "a")), method="moderated"
        ).table
        for each in (course, shifted)
    ]
    np.testing.assert_allclose(tables[0]["change"], tables[1]["change"], atol=1e-9)


@pytest.mark.parametrize(
    ("design", "columns", "message"),
    [
        ({}, {"batch": ["a"] * 9 + ["b"] * 9}, "batch is confounded with time"),
        ({}, {"subject": list("aabccdeefgghiijkkl")}, "subject is confounded with time"),
        ({"times": [0, 1], "replicates": 1}, {}, "nothing to estimate noise"),
        ({"noise": np.nan, "measured": "logs"}, {}, "has no values"),
        ({"times": [0]}, {}, "at one time"),
        ({"noise": 0, "measured": "logs"}, {}, "missing or identical"),
        ({"times": range(700)}, {}, "at most 2,000"),
    ],
)
def test_a_design_that_cannot_answer_is_refused(design, columns, message):
    course = with_columns(changing_features(20, rng=0, **design).course, **columns)
    with pytest.raises(bt.InputError, match=message):
        bt.find_changes(course)


def test_subjects_that_gave_one_sample_each_are_plain_replicates():
    course = changing_features(50, rng=0).course
    named = with_columns(course, subject=course.samples["sample"])
    assert bt.find_changes(named).table.equals(bt.find_changes(course).table)
