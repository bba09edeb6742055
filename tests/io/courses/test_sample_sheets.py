import numpy as np
import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.io.courses import read_time_course

NAMES = list("abcdefgh")
TIMES = [0, 10, 0, 10, 0, 10, 0, 10]
STRAINS = ["wt"] * 4 + ["ko"] * 4
MATRIX = pd.DataFrame([range(8)], ["gene"], NAMES)


def read(columns=None, matrix=MATRIX, **sheet):
    samples = pd.DataFrame({"sample": NAMES, **sheet})
    return read_time_course(matrix, samples=samples, transform="none", columns=columns)


def test_samples_are_matched_by_name_and_sorted_by_time():
    sheet = pd.DataFrame({"minute": [30, 0, 15, 15]}, index=["d", "c", "a", "b"])
    course = read_time_course(MATRIX.iloc[:, :4], samples=sheet, transform="none")
    assert course.values.iloc[0].tolist() == [2, 0, 1, 3]
    assert course.samples["replicate"].tolist() == ["1", "1", "2", "1"]
    assert course.time_unit == "min"


def test_names_that_programs_changed_still_match():
    matrix = pd.DataFrame([[1, 2, 3]], ["gene"], ["X1.a", "bam/2-a.sorted.bam", "3-A"])
    sheet = pd.DataFrame({"id": ["3-a", "2-a", "1-a"], "time": [0, 1, 2]})
    assert read_time_course(matrix, samples=sheet).values.iloc[0].tolist() == [3, 2, 1]


def test_numbered_samples_are_not_matched_to_the_times():
    sheet = pd.DataFrame({"time": [0, 1, 2], "id": [2, 1, 0]})
    course = read_time_course(pd.DataFrame([[5, 6, 7]]), samples=sheet)
    assert course.values.iloc[0].tolist() == [7, 6, 5]


def test_samples_that_do_not_match_are_named():
    with pytest.raises(InputError, match=r"Not in the sheet: 'z'\. Only in the sheet: 'c'"):
        read(matrix=MATRIX.rename(columns={"c": "z"}), time=TIMES)


def test_a_sample_is_left_out_only_when_the_sheet_says_so():
    assert read(time=["exclude", *TIMES[1:]]).values.shape == (1, 7)
    with pytest.raises(InputError, match="row 0, column 'time': the time is missing"):
        read(time=[np.nan, *TIMES[1:]])


@pytest.mark.parametrize(
    ("header", "cells", "label", "last"),
    [
        ("Time (h)", TIMES, "time (h)", 10),
        ("day", TIMES, "time (day)", 10),
        ("dose_uM", TIMES, "dose (uM)", 10),
        ("Dose (mg/kg)", TIMES, "dose (mg/kg)", 10),
        ("timepoint", ["30 min", "2h"] * 4, "time (min)", 120),
        ("time", pd.to_timedelta(TIMES, "min"), "time (s)", 600),
    ],
)
def test_the_time_column_gives_its_name_and_unit(header, cells, label, last):
    course = read(**{header: cells})
    assert (course.time_label, course.times[-1]) == (label, last)


@pytest.mark.parametrize(
    ("columns", "conditions"),
    [
        ({"strain": STRAINS}, ["wt", "ko"]),
        ({"background": STRAINS, "replicate": [1, 1, 2, 2] * 2}, ["wt", "ko"]),
        ({"dose": [0] * 4 + [5] * 4}, ["0", "5"]),
        ({"strain": STRAINS, "diet": list("xxyyxxyy")}, ["wt/x", "wt/y", "ko/x", "ko/y"]),
        ({"group": [f"{s}_{t}h" for s, t in zip(STRAINS, TIMES, strict=True)]}, ["wt", "ko"]),
        ({"batch": STRAINS}, ["all"]),
        ({"sex": list("MMMMFFFF"), "replicate": [1, 1, 2, 2] * 2}, ["all"]),
        ({"donor": list("ppqqrrss")}, ["all"]),
        ({"treatment": ["none", "LPS"] * 4}, ["all"]),
    ],
)
def test_conditions_are_never_taken_for_replicates(columns, conditions):
    assert read(time=TIMES, **columns).conditions == conditions


def test_options_override_the_columns():
    course = read({"time": "stage", "condition": None}, stage=TIMES, strain=STRAINS)
    assert (course.conditions, course.time_name) == (["all"], "stage")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"stage": TIMES}, "columns=.'time': 'NAME'"),
        ({"day": [1] * 4 + [2] * 4, "hour": TIMES}, "could each be the time"),
        ({"time": TIMES, "replicate": [1, 1, 2, 2] * 2}, "'a', 'e' have the same time"),
        ({"time": ["5", "2h"] * 4}, "no common unit"),
        ({"time": TIMES, "strain": [None, *STRAINS[1:]]}, "condition is missing"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_the_cause(columns, message):
    with pytest.raises(InputError, match=message):
        read(**columns)


def read_named(names, columns=None, **sheet):
    samples = pd.DataFrame({"sample": names, "time": TIMES, **sheet})
    matrix = MATRIX.set_axis(names, axis=1)
    return read_time_course(matrix, samples=samples, transform="none", columns=columns)


@pytest.mark.parametrize(
    "pattern", ["{strain}_{time}min_r{replicate}", "{strain}_{place}", "lib{place}-{strain}.bam"]
)
def test_strains_that_only_the_names_show_are_not_pooled_unless_asked(pattern):
    names = [
        pattern.format(strain=strain, time=time, replicate=place // 2 % 2 + 1, place=place)
        for place, (strain, time) in enumerate(zip(STRAINS, TIMES, strict=True))
    ]
    with pytest.raises(InputError, match=r"sample names .*columns=.'condition': "):
        read_named(names)
    assert read_named(names, {"condition": None}).conditions == ["all"]
    assert read_named(names, strain=STRAINS).conditions == ["wt", "ko"]


@pytest.mark.parametrize(
    "sheet",
    [{"target": STRAINS}, {"title": [f"{strain} no. {n}" for n, strain in enumerate(STRAINS)]}],
)
def test_groups_in_an_unused_column_are_not_pooled(sheet):
    with pytest.raises(InputError, match=f"the column '{next(iter(sheet))}'"):
        read(time=TIMES, **sheet)


@pytest.mark.parametrize(
    ("repeats", "header"),
    [(["A", "B", "C", "D"], None), (["repA", "repB", "repC", "repD"], None)]
    + [(["ann", "bob", "cy", "di"], header) for header in ("donor", "batch")],
)
def test_names_of_replicates_are_not_taken_for_conditions(repeats, header):
    labels = np.repeat(repeats, 2)
    names = [f"{time}min_{label}" for time, label in zip(TIMES, labels, strict=True)]
    assert read_named(names, **({header: labels} if header else {})).conditions == ["all"]
