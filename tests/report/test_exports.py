import csv
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from biotempo import sammon
from biotempo.core.results import Table
from biotempo.report import charts, workbook
from biotempo.report.content import Chart
from biotempo.report.maps import map_report
from biotempo.report.page import write_page
from biotempo.report.tables import write_csv

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")

NAMES = ["=1+1", "<r>&</r>", "https://a.example", "007", "細胞/$x$", "-2"]
TABLE = Table(
    "names",
    "Awkward names.",
    pd.DataFrame(
        {"=name": NAMES, "speed": [1 / 3, np.nan, np.inf, 0, -1, 2], "n": range(6), "ok": True}
    ),
    {"speed": "µm/s"},
)


def sheets(tables, folder):
    workbook.write_workbook(tables, folder / "tables.xlsx")
    with CalamineWorkbook.from_path(folder / "tables.xlsx") as book:
        return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def test_in_the_workbook_text_is_text_and_numbers_are_numbers(tmp_path):
    header, *rows = sheets([TABLE], tmp_path)["names"]
    assert header == ["=name", "speed (um/s)", "n", "ok"]
    assert [row[0] for row in rows] == NAMES
    assert [row[1] for row in rows] == [pytest.approx(1 / 3, rel=1e-15), "", "inf", 0, -1, 2]
    assert rows[5][2:] == [5, True]
    with zipfile.ZipFile(tmp_path / "tables.xlsx") as parts:
        markup = parts.read("xl/worksheets/sheet2.xml").decode()
    assert "<f>" not in markup
    assert "<hyperlink" not in markup


def test_rows_of_every_type_keep_their_place(tmp_path):
    frame = pd.DataFrame(
        {
            "mixed": [1, True, None],
            "text": pd.Categorical([" a\x07", None, "_x0041_"]),
            "count": pd.array([None, 2, 3], "Int64"),
        }
    )
    book = sheets([Table("some", "", frame), Table("none", "", frame[:0])], tmp_path)
    assert book["some"][1:] == [[1, " a\x07", ""], [True, "", 2], ["", "_x0041_", 3]]
    assert book["some"][2][0] is True
    assert book["none"] == [["mixed", "text", "count"]]


def test_a_table_too_long_for_a_sheet_is_left_out_and_said_to_be(tmp_path):
    long = Table("points", "Points.", pd.DataFrame({"x": np.zeros(2**20)}))
    book = sheets([long, TABLE], tmp_path)
    assert list(book) == ["contents", "names"]
    assert "Not in this workbook" in book["contents"][1][3]
    assert "tables/points.csv" in book["contents"][1][3]


def test_long_names_that_begin_alike_get_sheets_of_their_own(tmp_path):
    tables = [Table("x" * 40 + end, "", TABLE.frame) for end in "ab"]
    assert len(sheets(tables, tmp_path)) == 3


def test_a_header_in_a_csv_file_is_no_formula(tmp_path):
    write_csv(TABLE, tmp_path / "names.csv")
    with (tmp_path / "names.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[0] == "'=name"


def test_a_figure_has_three_formats_with_editable_text_and_is_the_same_each_time(tmp_path):
    drawn = []

    def draw(ax):
        drawn.append(ax)
        ax.set_title("細胞 $x$ <b>", parse_math=False)
        return ax

    def saved(name):
        for suffix in ("svg", "pdf", "png"):
            charts.write_chart(Chart(name, "", draw), tmp_path / f"a.{suffix}")
        return {file.suffix: file.read_bytes() for file in tmp_path.iterdir()}

    files = saved("first")
    assert "細胞 $x$ <b>" in ElementTree.fromstring(files[".svg"]).itertext()
    assert b"/CIDFontType2" in files[".pdf"]
    assert b"/Type3" not in files[".pdf"]
    assert int.from_bytes(files[".png"][16:20]) == 1320  # 4.4 inches at 300 to the inch
    assert saved("second") == files
    assert len(drawn) == 2


def test_captions_name_options_as_flags_on_the_page_and_in_the_workbook(tmp_path):
    frame = pd.DataFrame({"track": ["a"], "reason": ["below `min_length=`"]})
    table = Table("sheet", "Give it as `design=`.", frame)
    report = replace(map_report(sammon([[0, 1], [1, 0]])), answer=None, sections=[])
    write_page(replace(report, excluded=table, files=[table]), tmp_path / "report.html")
    assert "=`" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert sheets([table], tmp_path)["contents"][1][3] == "Give it as --design."
