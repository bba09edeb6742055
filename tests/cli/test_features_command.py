from pathlib import Path

import pandas as pd
import pytest

import biotempo as bt
from biotempo.cli import main

RUN = ["features", "counts.csv", "--samples", "sheet.csv", "-o", "out"]
MARKUP = "<b>$x^$</b>"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")


def write(course, sheet=None):
    counts = course.raw.astype(int)
    counts.insert(0, "symbol", [f"{MARKUP}{row}" for row in range(len(counts))])
    counts.to_csv("counts.csv")
    sheet = course.samples if sheet is None else sheet
    sheet.rename(columns={"time": "hour"}).to_csv("sheet.csv", index=False)


def table(name):
    return pd.read_csv(Path("out", "tables", f"{name}.csv"))


def test_a_mutant_is_compared_and_a_condition_that_cannot_be_stops_nothing(capsys):
    simulated = bt.simulate.differing_features(400, replicates=4, rng=0)
    sheet = simulated.course.samples.replace("mutant", MARKUP)
    sheet.loc[3, "condition"] = "lone"
    write(simulated.course, sheet)
    assert main(RUN) == 0
    printed = capsys.readouterr().out
    assert f"in {MARKUP} run a different course than in control" in printed.splitlines()[0]
    assert "lone: Not analysed" in printed

    leading = table("leading_differences")
    assert simulated.truth["is_real"][leading["feature"]].all()
    assert leading["symbol"].str.startswith(MARKUP).all()
    assert "difference (log2)" in table("differences")
    assert len(table("cluster-01")) == (table("clusters")["cluster"] == 1).sum()
    assert MARKUP not in Path("out", "report.html").read_text(encoding="utf-8")


def test_a_gene_that_vanishes_is_not_passed_over(capsys):
    course = bt.simulate.changing_features(300, share=0, rng=0).course
    counts = course.raw.copy()
    counts.iloc[0, 9:], counts.iloc[1, 9:] = 0, None
    counts.to_csv("counts.csv")
    course.samples.to_csv("sheet.csv", index=False)
    assert main(RUN) == 0
    printed = capsys.readouterr().out
    assert "[−∞, −" in printed
    assert "those called, 1 feature had no value at some time" in printed


def test_a_period_is_searched_for_and_the_run_repeats(capsys):
    write(bt.simulate.cycling_features(200, period=20, rng=0).course)
    assert main([*RUN, "--rhythms", "--n-clusters", "1"]) == 0
    assert "cycle at the best-fitting period, 20" in capsys.readouterr().out
    assert Path("out", "figures", "periodogram.svg").exists()
    first = table("rhythms")
    assert main(["features", "--config", "out/settings.toml"]) == 0
    assert table("rhythms").equals(first)


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--period", "100"], "less than one period"), (["--control", "wt"], "nothing to compare")],
)
def test_a_question_that_cannot_be_answered_is_refused(options, message, capsys):
    write(bt.simulate.changing_features(50, rng=0).course)
    assert main([*RUN, *options]) == 2
    assert message in capsys.readouterr().err


def test_a_report_from_python_says_when_nothing_changes():
    course = bt.simulate.changing_features(
        100, share=0, poor_samples=[4], measured="logs", rng=0
    ).course
    page = bt.write_report(bt.cluster_features(course), "out").read_text(encoding="utf-8")
    assert "0 of 100 features change with time" in page
    assert "t1_r2 disagrees with its replicates" in page
