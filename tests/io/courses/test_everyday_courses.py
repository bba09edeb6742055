"""Ordinary layouts of time courses, and the remedy of each one that is refused."""

import numpy as np
import pandas as pd
import pytest

from biotempo import InputError, read_time_course
from biotempo.io.courses import looks_like_time_course

NAMES = list("abcdefgh")
MATRIX = pd.DataFrame([range(8)], ["gene"], NAMES)
TIMES = [0, 10] * 4


@pytest.fixture
def read(write):
    return lambda text, **options: read_time_course(write(text), transform="none", **options)


def design(course):
    return course.samples[["time", "replicate", "condition"]].to_numpy().tolist()


def refusal(source, **options):
    with pytest.raises(InputError) as raised:
        read_time_course(source, transform="none", **options)
    return raised.value


@pytest.mark.parametrize(
    ("columns", "conditions"),
    [
        ({"strain": list("ppqqrrss"), "genotype": ["wt"] * 4 + ["ko"] * 4}, ["wt", "ko"]),
        ({"Mock": [1] * 4 + [0] * 4, "Dry": [0] * 4 + [1] * 4}, ["Mock", "Dry"]),
        ({"light": list("xxxxyyyy")}, ["x", "y"]),
    ],
)
def test_a_sheet_with_two_readings_gets_a_draft_that_reads(columns, conditions):
    sheet = pd.DataFrame({"sample": NAMES, "hour": TIMES, **columns})
    course = read_time_course(MATRIX, samples=refusal(MATRIX, samples=sheet).draft)
    assert (course.conditions, course.time_label) == (conditions, "time (h)")
    pooled = read_time_course(MATRIX, samples=sheet, columns={"condition": None})
    assert pooled.conditions == ["all"]


def test_names_with_two_readings_get_a_draft_that_reads():
    matrix = pd.DataFrame([range(4)], ["gene"], ["CT2.1", "CT2.2", "CT6.1", "CT6.2"])
    course = read_time_course(matrix, samples=refusal(matrix).draft)
    assert design(course) == [[2, "1", "all"], [2, "2", "all"], [6, "1", "all"], [6, "2", "all"]]


def test_a_draft_without_times_is_refused_until_they_are_filled_in():
    matrix = pd.DataFrame([range(4)], ["gene"], ["wt-01", "wt-02", "ko-01", "ko-02"])
    draft = refusal(matrix).draft
    assert "the time is missing" in str(refusal(matrix, samples=draft))
    assert read_time_course(matrix, samples=draft.assign(time=TIMES[:4])).conditions == ["wt", "ko"]


def test_a_column_that_only_follows_time_is_no_condition_but_one_that_alternates_is():
    sheet = pd.DataFrame({"sample": NAMES, "time": range(8)})
    staged, alternating = (sheet.assign(tissue=list(each)) for each in ("eeeellll", "elelelel"))
    assert read_time_course(MATRIX, samples=staged).conditions == ["all"]
    assert read_time_course(MATRIX, samples=alternating).conditions == ["e", "l"]


def test_subjects_batches_and_sexes_in_names_are_not_conditions():
    names = [f"donor{d}_{s}_batch{d}_{t}h" for d, s in ((1, "male"), (2, "female")) for t in (0, 4)]
    samples = read_time_course(pd.DataFrame([range(4)], ["gene"], names)).samples
    assert set(samples["condition"]) == {"all"}
    assert samples["subject"].tolist() == samples["batch"].tolist() == list("1212")


@pytest.mark.parametrize(
    ("header", "cells", "times", "unit"),
    [
        ("Age", ["3M", "24M"], [3, 24], "month"),
        ("time", ["6m", "2 years"], [6, 24], "month"),
        ("time", ["0:30:00", "25:00:00"], [30, 1500], "min"),
        ("time (h)", ["0:30", "2:00"], [0.5, 2], "h"),
        ("time", ["2024-03-01", "2024-03-02"], [0, 24], "h"),
    ],
)
def test_ages_clocks_and_dates_are_times(header, cells, times, unit):
    sheet = pd.DataFrame({"sample": NAMES, header: cells * 4})
    course = read_time_course(MATRIX, samples=sheet)
    assert (course.times.tolist(), course.time_unit) == (times, unit)


def test_a_subjects_number_is_not_a_feature(read):
    rows = "time,abc\n1,0,1.5\n1,4,2.5\n2,0,3.5\n2,4,4.5\n"
    with pytest.raises(InputError, match="the column 'plant'"):
        read(f"plant,{rows}")
    for course in (
        read(f"plant,{rows}", columns={"subject": "plant"}),
        read(f"id,{rows}"),
    ):
        assert course.values.index.tolist() == ["abc"]
        assert course.samples["subject"].tolist() == list("1212")


def test_rows_of_a_matrix_may_have_conditions(read):
    course = read("gene,strain,0h,2h\na,wt,1,2\na,ko,3,4\n")
    assert (course.values.to_numpy().tolist(), course.conditions) == ([[1, 2, 3, 4]], ["wt", "ko"])
    cells = read("cell,arm,0,2\na,low,1,2\nb,high,3,4\n", columns={"condition": "arm"})
    assert cells.select("high").without_empty_features().values.to_numpy().tolist() == [[3, 4]]


def test_spaces_within_names_do_not_part_columns(read):
    assert read("Gene,Wt 0h 1,Wt 2h 1\nkinase 1,1,2\n").values.shape == (1, 2)


def test_a_first_gene_is_not_taken_for_the_times(read):
    rows = "Actb\t310\t355\t702\nGapdh\t11\t13\t17\n"
    with pytest.raises(InputError, match=r"no header.*format='matrix'"):
        read(rows)
    assert len(read(f"feature\t0h\t1h\t2h\n{rows}").values) == 2
    assert read(rows, format="matrix").times.tolist() == [310, 355, 702]


def test_a_column_of_numbers_that_is_no_sample_is_excluded_in_the_sheet(read):
    table = "label,mz,compound,a,b\ng,259.1,A,1,2\ng,219.2,B,3,4\n"
    sheet = pd.DataFrame({"id": ["a", "b", "mz"], "time": [0, 4, "exclude"]})
    with pytest.raises(InputError, match=r"Not in the sheet: 'mz'.*'exclude'"):
        read(table, samples=sheet[:2])
    assert read(table, samples=sheet).values.loc["B"].tolist() == [3, 4]


def test_maxquant_gives_one_block_without_decoys_or_zeros(read):
    table = (
        "Protein IDs\tGene names\tiBAQ 0h\tiBAQ 2h\tLFQ intensity 0h\tLFQ intensity 2h\tReverse\n"
        "P1\tAct1\t1\t2\t500\t0\t\nREV__P2\t\t3\t4\t600\t700\t+\n"
    )
    course = read(table)
    np.testing.assert_array_equal(course.values, [[500, np.nan]])
    assert course.symbols.tolist() == ["Act1"]
    assert course.excluded.to_numpy().tolist() == [["REV__P2", "a decoy", ""]]
    assert read(table, columns={"value": "iBAQ"}).values.to_numpy().tolist() == [[1, 2]]


SAMPLE_FILES = {
    "{}.htseq.txt": "a\t{}\nb\t7\n",
    "{}/quant.sf": "Name\tLength\tEffectiveLength\tTPM\tNumReads\na\t9\t8\t1\t{}\nb\t9\t8\t1\t7\n",
    "{}/abundance.tsv": "target_id\tlength\test_counts\ttpm\na\t9\t{}\t1\nb\t9\t7\t1\n",
    "{}.genes.results": "gene_id\tlength\texpected_count\tTPM\na\t9\t{}\t1\nb\t9\t7\t1\n",
    "{}_counts.txt": "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx.bam\n"
    "a\tI\t1\t9\t+\t9\t{}\nb\tI\t1\t9\t+\t9\t7\n",
}


@pytest.mark.parametrize("name", SAMPLE_FILES)
def test_a_folder_may_hold_a_file_for_each_sample(write, tmp_path, name):
    for sample, count in (("wt_0.5h", 3), ("wt_2h", 4)):
        write(SAMPLE_FILES[name].format(count), name.format(sample))
    course = read_time_course(tmp_path, transform="none")
    assert course.values.to_dict("list") == {"wt_0.5h": [3, 7], "wt_2h": [4, 7]}
    assert course.times.tolist() == [0.5, 2]


def test_stars_strand_must_be_chosen(write, tmp_path):
    for time in (0, 2):
        write("N_unmapped\t1\t1\t1\na\t9\t0\t8\n", f"{time}h_ReadsPerGene.out.tab")
    assert "2, 3 and 4" in str(refusal(tmp_path))
    course = read_time_course(tmp_path, transform="none", columns={"value": "4"})
    assert course.values.loc["a"].to_dict() == {"0h": 8, "2h": 8}


def test_files_of_different_features_are_refused(write, tmp_path):
    write("a\t1\nb\t2\n", "0h.txt")
    write("a\t1\nc\t2\n", "2h.txt")
    assert "different features, such as 'b'" in str(refusal(tmp_path))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"condition": "strain"}}, "no column 'strain'"),
        ({"columns": {"value": "0h"}}, "no column for 'value'"),
        ({"columns": {"sample": "id"}}, "no column 'id'"),
        ({"format": "long"}, "not a long table"),
        ({"format": "imaris"}, "must be one of"),
        ({"worksheet": "levels"}, "no workbook"),
    ],
)
def test_an_option_is_used_or_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read("gene,0h,2h\na,1,2\n", **options)


def test_full_stops_between_words_are_not_taken_for_decimal_points():
    names = [f"{line}.{hour}h.rep1" for line in ("WT", "pif4") for hour in (0, 2, 8, 24)]
    draft = refusal(MATRIX.set_axis(names, axis=1)).draft
    assert draft["time (h)"].tolist() == ["0", "2", "8", "24"] * 2
    assert draft["condition"].tolist() == ["WT"] * 4 + ["pif4"] * 4
    halves = [f"wt.{hour}h.rep{n}" for hour in (0.5, 1, 1.5, 2) for n in (1, 2)]
    course = read_time_course(MATRIX.set_axis(halves, axis=1), transform="none")
    assert course.times.tolist() == [0.5, 1, 1.5, 2]


@pytest.mark.parametrize("repeats", [("L001", "L002"), ("exp1", "exp2"), ("I", "II")])
def test_lanes_and_experiments_in_names_are_not_conditions_unasked(repeats):
    names = [f"{hour}h_r{n}_{repeat}" for repeat in repeats for hour in (0, 2) for n in (1, 2)]
    assert "may or may not be conditions" in str(refusal(MATRIX.set_axis(names, axis=1)))


@pytest.mark.parametrize(
    "columns",
    [
        {"hour": [0, 0, 2, 4, 8, 2, 4, 8], "virus": ["none"] * 2 + ["flu"] * 3 + ["mock"] * 3},
        {"hour": [0, 1, 2, 4, 8, 24, 0, 24], "virus": ["flu"] * 6 + ["mock"] * 2},
        {"hour": TIMES, "rep": [1, 1, 2, 2] * 2, "experiment": [1] * 4 + [2] * 4},
    ],
)
def test_uneven_or_numbered_groups_get_a_draft(columns):
    error = refusal(MATRIX, samples=pd.DataFrame({"sample": NAMES, **columns}))
    assert error.draft["condition"].tolist() == [str(cell) for cell in [*columns.values()][-1]]


def test_a_long_table_of_one_feature_does_not_average_an_unfamiliar_column():
    rows = [("a", line, time, time + 0.5) for line in ("wt", "ko") for time in (0, 2, 8)]
    table = pd.DataFrame(rows, columns=["gene", "line", "time", "value"])
    assert refusal(table).draft["condition"].tolist() == ["wt"] * 3 + ["ko"] * 3


@pytest.mark.parametrize(
    ("columns", "times"),
    [
        ({"time": [0, 30, 1, 2] * 2, "unit": ["min", "min", "h", "h"] * 2}, [0, 30, 60, 120]),
        ({"time": ["exclude", "8:00:00", "12:00:00", "Exclude"] * 2}, [8, 12]),
        ({"time": ["2024-03-01", "2024-03-03", "exclude", "2024-03-04"] * 2}, [0, 48, 72]),
    ],
)
def test_times_take_a_column_of_units_and_leave_out_excluded_samples(columns, times):
    sheet = pd.DataFrame({"sample": NAMES, **columns})
    assert read_time_course(MATRIX, samples=sheet, transform="none").times.tolist() == times


def test_samples_may_name_the_rows_under_an_empty_corner(read):
    course = read(",Per1,Cry1\n0h,1,2\n4h,3,4\n")
    assert course.values.to_dict("index") == {
        "Per1": {"0h": 1, "4h": 3},
        "Cry1": {"0h": 2, "4h": 4},
    }


def test_points_among_whole_counts_may_separate_thousands(read):
    text = "gene\t0h\t2h\na\t4.060\t3.911\nb\t1.204\t998\nc\t310\t420\nd\t150\t7\n"
    with pytest.raises(InputError, match="decimals or thousands"):
        read(text)
    assert read(text.replace("\t", ",")).values.iat[0, 0] == 4.06


def test_a_draft_of_a_geo_series_without_times_lists_the_titles(write):
    path = write(
        "!Sample_title\tearly\tlate\n!Sample_geo_accession\tGSM1\tGSM2\n"
        "!series_matrix_table_begin\nID_REF\tGSM1\tGSM2\ng\t1.5\t2.5\n!series_matrix_table_end\n"
    )
    draft = refusal(path).draft
    assert draft["sample"].tolist() == ["early", "late"]
    course = read_time_course(path, samples=draft.assign(time=[9, 3]), transform="none")
    assert course.values.iloc[0].to_dict() == {"GSM2": 2.5, "GSM1": 1.5}


@pytest.mark.parametrize("row", ["{0}\t{1}\t\n", "{0}\tsymbol\t{1}\n"])
def test_htseq_files_with_further_columns_are_a_course(write, row):
    for hour in (0, 2):
        path = write(row.format("a", 5 + hour) + row.format("b", 9), f"counts/{hour}h.txt")
    assert looks_like_time_course(path.parent)
    assert read_time_course(path.parent, transform="none").values.iloc[0].tolist() == [5, 7]


def test_a_draft_leaves_only_the_unknown_times_to_fill_in():
    names = [f"{time}_{n}" for time in ("ctrl", "30min", "2h", "Day1") for n in (1, 2)]
    matrix = MATRIX.set_axis(names, axis=1)
    draft = refusal(matrix).draft
    assert "the time is missing" in str(refusal(matrix, samples=draft))
    course = read_time_course(matrix, samples=draft.replace({"time": {"": "0"}}), transform="none")
    assert (course.times.tolist(), course.conditions) == ([0, 30, 120, 1440], ["all"])
