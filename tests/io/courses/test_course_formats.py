import gzip
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.io.courses import looks_like_time_course, read_time_course

FEATURES = ["NA", "SEPT2", "007"]
NAMES = ["wt_0h_1", "wt_0h_2", "wt_2h_1", "ko_0h_1", "ko_2h_1"]
VALUES = np.array([[1.5, 2, 3, 4, 5], [6, 7.25, np.nan, 9, 10], [11, 12, 13, 14.5, 15]])
MATRIX = pd.DataFrame(VALUES, pd.Index(FEATURES, name="gene"), NAMES)
SHEET = pd.DataFrame(
    {
        "sample": NAMES,
        "strain": ["wt", "wt", "wt", "ko", "ko"],
        "time (h)": [0, 0, 2, 0, 2],
        "replicate": [1, 2, 1, 1, 1],
    }
)
LONG = MATRIX.reset_index().melt("gene", var_name="sample").merge(SHEET)
REAL = Path(__file__).parents[4] / "shared" / "data" / "formats"


def series_matrix(titles, *characteristics):
    def line(*cells):
        return "\t".join([cells[0], *(f'"{cell}"' for cell in cells[1:])]) + "\n"

    accessions = [f"GSM{90 - n}" for n in range(5)]
    return "".join(
        [
            line("!Series_title", "Simulated"),
            line("!Sample_title", *titles),
            line("!Sample_geo_accession", *accessions),
            *(line("!Sample_characteristics_ch1", *cells) for cells in characteristics),
            "!series_matrix_table_begin\n",
            MATRIX.set_axis(accessions, axis=1).to_csv(
                sep="\t", index_label="ID_REF", na_rep="null"
            ),
            "!series_matrix_table_end\n",
        ]
    )


def featurecounts():
    places = {"Chr": "I;I;I", "Start": "1;5;9", "End": "3;7;12", "Strand": "+;+;+", "Length": 10}
    table = pd.DataFrame(places, MATRIX.index).join(MATRIX.add_prefix("bam/").add_suffix(".bam"))
    comment = '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "a.gtf"\n'
    return comment + table.to_csv(sep="\t", index_label="Geneid")


TABLES = {
    "matrix": MATRIX.reset_index(),
    "annotated matrix": MATRIX.reset_index().assign(description="a kinase", Length=900),
    "long": LONG.drop(columns="sample"),
    "long with names": LONG[["gene", "sample", "value"]],
    "long with unfamiliar headers": LONG[["gene", "strain", "time (h)", "value"]].set_axis(
        ["gene", "genotype", "time (h)", "fold"], axis=1
    ),
    "a row a sample": SHEET.join(MATRIX.T.rename_axis(columns=None), on="sample"),
}
TEXTS = {
    "R": MATRIX.to_csv(sep="\t", index_label=False),
    "R with spaces": MATRIX.to_csv(sep=" ", index_label=False, quoting=2, na_rep="NA"),
    "row numbers": MATRIX.reset_index().to_csv(),
    "featureCounts": featurecounts(),
    "GEO titles": series_matrix(NAMES),
    "GEO characteristics": series_matrix(
        list("abcde"),
        ["strain: wt", "strain: wt", "time: 2 h", "strain: ko", "strain: ko"],
        ["time: 0 h", "time: 0 h", "strain: wt", "time: 0 h", "time: 2 h"],
    ),
    "GEO both": series_matrix(NAMES, [f"time: {time} hours" for time in SHEET["time (h)"]]),
}
FORMS = {
    "plain": lambda table: table.to_csv(index=False).encode(),
    "European": lambda table: table.to_csv(index=False, sep=";", decimal=",").encode("utf-8-sig"),
    "UTF-16": lambda table: table.to_csv(index=False, sep="\t", na_rep="#N/A").encode("utf-16"),
    "CR": lambda table: table.to_csv(index=False, lineterminator="\r").encode(),
    "titled": lambda table: b"Heat shock\n\n" + table.to_csv(index=False).encode() + b",,\n\n",
    "trailing": lambda table: table.to_csv(index=False).replace("\n", ",\n").encode(),
    "gzip": lambda table: gzip.compress(table.to_csv(index=False).encode()),
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="course.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def assert_is_the_course(source, **options):
    course = read_time_course(source, transform="none", **options)
    np.testing.assert_array_equal(course.values, VALUES)
    assert course.values.index.tolist() == FEATURES
    assert course.samples["time"].tolist() == [0, 0, 2, 0, 2]
    assert course.samples["replicate"].tolist() == list("12111")
    assert course.samples["condition"].tolist() == SHEET["strain"].tolist()
    assert course.time_unit == "h"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("table", TABLES)
def test_every_layout_in_every_saved_form_gives_the_same_course(save, table, form):
    assert_is_the_course(save(FORMS[form](TABLES[table])))


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_in_every_saved_form_gives_the_same_course(save, form):
    assert_is_the_course(MATRIX, samples=save(FORMS[form](SHEET.iloc[::-1])))


@pytest.mark.parametrize("text", TEXTS)
def test_programs_exports_are_recognised_and_read_with_or_without_a_sheet(save, text):
    path = save(TEXTS[text])
    assert looks_like_time_course(path)
    assert_is_the_course(path)
    names = list("abcde") if text == "GEO characteristics" else NAMES
    assert_is_the_course(path, samples=SHEET.assign(sample=names))


@pytest.mark.parametrize("table", TABLES)
def test_frames_are_read_and_left_as_they_are(table):
    polars = pytest.importorskip("polars")
    frame = TABLES[table].copy()
    assert_is_the_course(frame)
    pd.testing.assert_frame_equal(frame, TABLES[table])
    assert_is_the_course(polars.DataFrame(frame.to_dict("list")))


@pytest.mark.parametrize("source", [MATRIX.T, TABLES["long with names"]])
def test_a_sheet_describes_samples_that_are_in_rows(source):
    assert_is_the_course(source, samples=SHEET)


def test_a_workbook_may_hold_its_own_sample_sheet(tmp_path):
    path = tmp_path / "course.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        SHEET.assign(sample=list("abcde")).to_excel(book, sheet_name="samples", index=False)
        MATRIX.set_axis(list("abcde"), axis=1).to_excel(book, sheet_name="levels")
        (MATRIX * 2).to_excel(book, sheet_name="doubled")
    assert_is_the_course(path, worksheet="levels")
    with pytest.raises(InputError, match="worksheet="):
        read_time_course(path)


@pytest.mark.filterwarnings("ignore")
def test_anndata_has_a_row_a_sample_and_may_be_sparse(tmp_path):
    anndata = pytest.importorskip("anndata")
    from scipy.sparse import csr_matrix

    obs = SHEET.drop(columns="sample").set_axis(list("abcde"))
    for matrix in (VALUES.T, csr_matrix(VALUES.T)):
        data = anndata.AnnData(matrix, obs, pd.DataFrame(index=FEATURES))
        assert_is_the_course(data)
        data.write_h5ad(tmp_path / "course.h5ad")
        assert_is_the_course(tmp_path / "course.h5ad")


def test_an_h5ad_file_without_the_extra_says_how_to_install_it(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(InputError, match="pip install anndata"):
        read_time_course(save(b"\x89HDF\r\n\x1a\n"))


@pytest.mark.parametrize("corner", ["gene", "", "Time", "ID"])
def test_headers_may_be_plain_times_that_repeat(save, corner):
    course = read_time_course(save(f"{corner},0,0,15\na,1.5,2,3\na,4,5,6\n"), time_unit="minutes")
    assert course.values.index.tolist() == ["a", "a"]
    assert course.samples["sample"].tolist() == ["0", "0 (2)", "15"]
    assert course.time_label == "time (min)"


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("time,T,pH\n0,1,3\n5,2,4\n", ["T", "pH"]),
        ("time,protein,mRNA\n0,1,3\n5,2,4\n", ["protein", "mRNA"]),
        ("sample,a,b\nwt_0h,1,3\nwt_5h,2,4\n", ["a", "b"]),
        ("id,time,value\n7,0,1\n7,5,2\n8,0,3\n8,5,4\n", ["7", "8"]),
        ("metabolite,time,concentration\na,0,1\na,5,2\nb,0,3\nb,5,4\n", ["a", "b"]),
    ],
)
def test_a_header_with_two_meanings_is_read_by_its_place(save, text, features):
    course = read_time_course(save(text), transform="none")
    assert course.values.index.tolist() == features
    assert (course.values.to_numpy().tolist(), course.times.tolist()) == ([[1, 2], [3, 4]], [0, 5])


def test_a_long_table_gives_standard_errors_and_gaps(save):
    text = "gene,dose,mean,sem\na,1,5.5,0.1\na,10,6,0.2\nb,10,7,0.3\n"
    course = read_time_course(save(text), transform="none")
    np.testing.assert_array_equal(course.standard_errors, [[0.1, 0.2], [np.nan, 0.3]])
    assert course.time_name == "dose"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,0h,2h\na,1,2\nb,3,4x\nc,5,6\n", "line 3, column '2h'"),
        ("a,5,2.5,7\nb,3,4,1\n", "no header"),
        ("time,0,0,2\nreplicate,1,2,1\na,5.5,6,7\n", "second header"),
        ("gene,0h,,2h,\na,5.5,6,7,8\nb,1,2,3,4\n", "sample sheet"),
        ("gene,0h_mean,0h_sd,2h_mean,2h_sd\na,5.5,6,7,8\n", "standard_errors="),
        ("track,time,x\n1,0,2\n1,1,3\n", "holds tracks"),
        (SHEET.to_csv(index=False), "holds no measurements"),
        (TEXTS["GEO titles"][:-40], "stops before its table ends"),
        (TEXTS["GEO titles"].replace("14.5", "x"), "line 8, column 'GSM87'"),
        (series_matrix(list("abcde")), "sample sheet"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(save, text, message):
    with pytest.raises(InputError, match=message):
        read_time_course(save(text))


@pytest.mark.parametrize("text", ["track,time,x\na,0,2\na,1,3\n", "time,a,b,c\n0,1,2,3\n", "<a/>"])
def test_tracks_do_not_look_like_a_time_course(save, text):
    assert not looks_like_time_course(save(text))


def test_damaged_files_raise_only_input_errors(save):
    rng = np.random.default_rng(0)
    texts = [*TEXTS.values(), *(table.to_csv(index=False) for table in TABLES.values())]
    refused = 0
    for text in texts * 8:
        start = rng.integers(len(text))
        end = start + rng.choice([0, 1, 20, len(text)])
        path = save(text[:start] + rng.choice(list('\n\t,"-9x ')) + text[end:])
        try:
            read_time_course(path)
        except InputError:
            refused += 1
    assert refused > 0


@pytest.mark.skipif(not REAL.exists(), reason="needs the real exports")
def test_real_exports():
    course = read_time_course(
        REAL / "counts_fission_timecourse.csv.gz", samples=REAL / "counts_fission_samples.csv"
    )
    assert (course.values.shape, course.conditions) == ((6011, 36), ["wt", "mut"])
    assert read_time_course(REAL / "GSE3431_series_matrix.txt.gz").times[-1] == 36
    with pytest.raises(InputError, match="supplementary"):
        read_time_course(REAL / "GSE99709_series_matrix.txt")
