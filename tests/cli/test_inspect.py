from pathlib import Path

import pytest

from biotempo.cli import main

TRACKS = "track,time_s,x_um\na,0,0\na,2,1\nb,0,0\nb,2,3\n"
COURSE = "gene,0h,2h,4h\nASH1,1.5,2.5,3.5\nCLN2,2.5,1.5,0.5\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    for place in ("wt/day1", "wt/day2", "ko/day1"):
        Path("data", place).mkdir(parents=True)
        Path("data", place, "cell.csv").write_text(TRACKS)
    Path("course.csv").write_text(COURSE)


def test_a_folder_is_shown_as_one_experiment(capsys):
    Path("data/README.md").write_text("Notes")
    assert main(["inspect", "data"]) == 0
    printed = capsys.readouterr().out
    for fact in ("6, in 3 files", "wt: 4 tracks in 2 replicates", "--design", "README.md"):
        assert fact in printed


def test_a_folder_with_an_unreadable_file_is_shown_file_by_file(capsys):
    Path("data/ko/day1/cell.csv").write_text(TRACKS + "b,4,far\n")
    assert main(["inspect", "data"]) == 2
    printed = capsys.readouterr()
    assert printed.out.count("the median step is 2") == 2
    assert "'far'" in printed.err


def test_a_design_sheet_describes_the_files_together(capsys):
    Path("design.csv").write_text("file,condition\nday1/cell.csv,fed\nday2/cell.csv,starved\n")
    files = ["data/wt/day1/cell.csv", "data/wt/day2/cell.csv"]
    assert main(["inspect", *files, "--design", "design.csv"]) == 0
    assert "starved: 2 tracks" in capsys.readouterr().out


def test_a_time_course_is_recognised_beside_tracks(capsys):
    assert main(["inspect", "course.csv", "data"]) == 0
    printed = capsys.readouterr().out
    for fact in ("a time course", "3, from 0 to 4, in h", "--samples", "6, in 3 files"):
        assert fact in printed


def test_a_table_that_could_be_either_is_read_as_asked(capsys):
    Path("wide.csv").write_text("time_s,a,b\n0,1.5,2\n1,2.5,4\n2,3.5,5\n")
    assert main(["inspect", "wide.csv"]) == main(["inspect", "wide.csv", "--kind", "course"]) == 0
    printed = capsys.readouterr().out
    assert printed.index("tracks, for") < printed.index("a time course.")
