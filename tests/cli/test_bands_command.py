import pandas as pd
import pytest

from biotempo.bands import estimate_bands, suggest_times
from biotempo.cli import main
from biotempo.io.courses import read_time_course
from biotempo.workflow.results import write_report

CURVE = "gene,0h,1h,2h,4h,8h\n=<b>$a^$,0,2,1,2.5,3\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def bands(text, *options):
        (tmp_path / "course.csv").write_text(text)
        return main(["bands", "course.csv", "-o", "out", "--transform", "none", *options])

    return bands


def test_a_run_gives_the_librarys_numbers_and_repeats_from_its_settings(run, tmp_path):
    options = ["--suggest", "2", "--candidates", "0.5", "3", "6", "--times", "3"]
    assert run(CURVE + "b,1,1,2,3,3\n", *options, "--features", "=<b>$a^$") == 0
    bands = estimate_bands(read_time_course("course.csv", transform="none"), features="=<b>$a^$")
    expected = suggest_times(bands, candidates=[0.5, 3, 6], count=2).times
    assert pd.read_csv("out/tables/suggestions.csv")["time (h)"].tolist() == expected.tolist()
    (row,) = pd.read_csv("out/tables/bands.csv").to_dict("records")
    assert row["high_95"] == pytest.approx(bands.quantiles([3], 0.975).item())
    assert row["feature"] == "'=<b>$a^$"
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "of 3 withheld means" in page
    assert "<b>" not in page

    assert main(["bands", "--config", "out/settings.toml", "-o", "again"]) == 0
    assert (tmp_path / "again/report.html").read_text("utf-8") == page


def test_the_published_method_warns_and_shows_both_solvers(run, tmp_path):
    text = "gene,dose,value,se\na,0.1,1,0.1\na,1,0,0.1\na,10,1,0.1\n"
    assert run(text, "--method", "inflexion", "--solver", "monte_carlo") == 0
    page = (tmp_path / "out/report.html").read_text("utf-8")
    for phrase in ("too narrow", "could not be checked", "The two solvers", "on a log axis"):
        assert phrase in page
    assert "taken as exact" not in page


def test_standard_errors_come_from_a_table_of_their_own(run, tmp_path):
    (tmp_path / "se.csv").write_text("gene,0h,1h,2h\na,0.1,0.5,0.1\n")
    options = ["--method", "inflexion", "--standard-errors", "se.csv", "--times", "1"]
    assert run("gene,0h,1h,2h\na,1,0,1\n", *options) == 0
    assert pd.read_csv("out/tables/bands.csv")["high_95"].item() == pytest.approx(1.96 * 0.5, 1e-3)
    assert "se.csv" in (tmp_path / "out/settings.toml").read_text()


def test_a_condition_with_too_few_times_does_not_stop_the_others(run, tmp_path):
    text = "gene,wt_0h,wt_1h,wt_2h,ko_0h,ko_1h\na,1,3,2,1,2\nb,0,1,5,2,2\n"
    assert run(text, "--components", "1") == 0
    assert "ko: Not analysed." in (tmp_path / "out/report.html").read_text("utf-8")
    assert pd.read_csv("out/tables/loadings.csv")["condition"].tolist() == ["wt", "wt"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--candidates", "3", "9"], "outside the measured range"),
        (["--withhold", "3"], "inner measured times"),
        (["--criterion", "best"], "--criterion"),
        (["--features", "c"], "There is no feature 'c'"),
    ],
)
def test_bad_options_exit_with_2_and_write_nothing(options, message, run, capsys, tmp_path):
    assert run(CURVE, *options) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out/report.html").exists()


def test_a_report_on_a_flat_course_says_that_nothing_changes(tmp_path):
    course = read_time_course(
        pd.DataFrame({f"{t}h": [1.5] for t in range(4)}, ["a"]), transform="none"
    )
    assert "No feature changes" in write_report(estimate_bands(course), tmp_path).read_text("utf-8")


def test_the_summary_opens_with_the_next_time_and_its_share_of_the_whole_course(run, capsys):
    assert run("gene,0h,1h,2h\na,0,1,0\n", "--candidates", "0.5") == 0
    assert " ".join(capsys.readouterr().out.split()).startswith(
        "Measure next at 0.5 h, which is expected to remove 25% of the uncertainty"
    )


@pytest.mark.parametrize(("options", "count"), [([], 0), (["--features", "b"], 1)])
def test_only_named_features_get_a_figure(options, count, run, tmp_path):
    assert run(CURVE + "b,1,1,2,3,3\n", *options) == 0
    assert len(list((tmp_path / "out/figures").glob("bands-*"))) == count
