from pathlib import Path

import pandas as pd
import pytest

from biotempo.cli import main

TRIANGLE = ",a,b,c\na,0,3,4\nb,3,0,5\nc,4,5,0\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")


def run(text, *options):
    Path("in.csv").write_text(text, encoding="utf-8")
    return main(["map", "in.csv", "-o", "out", *options])


def test_a_matrix_is_mapped_and_its_settings_repeat_the_run():
    assert run(TRIANGLE, "--dimensions", "3") == 0
    assert pd.read_csv("out/tables/pairs.csv")["map_distance"].tolist() == pytest.approx([3, 4, 5])
    assert main(["map", "--config", "out/settings.toml", "-o", "again"]) == 0
    assert Path("again/report.html").read_bytes() == Path("out/report.html").read_bytes()


def test_measures_are_mapped_without_their_incomplete_rows_and_names_stay_text():
    text = "cell,width,height\n=a,0,0\n$\\b$,3,0\n<i>,0,4\nd,,1\n"
    assert run(text, "--scale", "none") == 0
    assert pd.read_csv("out/tables/pairs.csv")["distance"].tolist() == [3, 4, 5]
    assert pd.read_csv("out/tables/coordinates.csv")["point"][0] == "'=a"
    assert "d,no value of width" in Path("out/tables/excluded.csv").read_text()
    assert "<i>" not in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRIANGLE.replace("c,4,5", "c,4,6"), "in.csv: Row 'b', column 'c' holds 5"),
        (TRIANGLE.replace("c,4,5,0\n", ""), "Column 'c' has no counterpart"),
        (TRIANGLE.replace("b,3,0,5", "b,3,0,"), "Row 'b', column 'c' holds nan"),
        (TRIANGLE.replace("b,3,0,5", "b,3,0,5x"), "line 3, column 'c'"),
        (",a,b\na,1,0.5\nb,0.5,1\n", "similarities"),
        ("name,kind\na,b\nc,d\n", "has no numbers"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cell(text, message, capsys):
    assert run(text) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()
