from pathlib import Path

import pandas as pd
import pytest

from biotempo import simulate, write_report
from biotempo.cli import main
from biotempo.phases import find_phases
from biotempo.phases.result import spans

RUN = ["phases", "values.csv", "--samples", "sheet.csv", "-o", "out"]
MARKUP = "<b>$x^$</b>"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Three strains: one steps between 2 and 4 min, one is steady, and one has only two times."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    designs = {MARKUP: {"breaks": [4]}, "steady": {"breaks": []}}
    designs["brief"] = {"breaks": [], "times": [0, 1]}
    values, sheets = [], []
    for seed, (strain, design) in enumerate(designs.items()):
        course = simulate.replicated_steps(200, **design, rng=seed).course
        values.append(course.values.add_prefix(f"s{seed}_"))
        sheets.append(course.samples.assign(sample=values[-1].columns, condition=strain))
    pd.concat(values, axis=1).to_csv("values.csv")
    pd.concat(sheets).rename(columns={"time": "minute"}).to_csv("sheet.csv", index=False)


def table(name):
    return pd.read_csv(Path("out", "tables", f"{name}.csv"))


def test_every_condition_is_reported_and_one_that_fails_stops_no_other(capsys):
    assert main(RUN) == 0
    printed = capsys.readouterr().out
    assert f"{MARKUP}: Break 1 falls between 2 and 4 min" in printed
    assert "steady: No phases" in printed
    assert "brief: Not analysed" in printed
    assert table("phases")[["condition", "start (min)", "end (min)"]].to_numpy().tolist() == [
        [MARKUP, 0, 2],
        [MARKUP, 4, 24],
        ["steady", 0, 24],
    ]
    ranked = table("ranked-break-1-01-b-x-b")
    assert len(ranked) == 200
    raised, lowered = printed.partition("It is led by")[2].partition("(up)")[::2]
    assert ranked["feature"].iloc[0] in raised
    assert ranked["feature"].iloc[-1] in lowered
    assert not Path("out/tables/candidate_phases.csv").exists()
    assert ranked["level_score"].is_monotonic_decreasing
    assert MARKUP not in Path("out/report.html").read_text(encoding="utf-8")


def test_settings_repeat_a_run_of_the_network_method(monkeypatch):
    monkeypatch.setattr("biotempo.report.phases.sections.MOST_CONDITIONS_DRAWN", 0)
    options = ["--method", "network", "--min-length", "3", "--max-features", "30", "--min-cv", "0"]
    assert main([*RUN, *options, "--edge-level", "0.05", "--columns", "replicate="]) == 0
    assert table("tests")["features"].tolist() == [30, 30]
    assert main(["phases", "--config", "out/settings.toml", "-o", "again"]) == 0
    for name in ("tables/edges.csv", "tables/sweep.csv"):
        assert Path("again", name).read_bytes() == Path("out", name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*RUN, "--n-breaks", "20"], "where 21 are needed"),
        ([*RUN, "--similarity", "cosine"], "--similarity. Choose from"),
        ([*RUN, "--max-nodes", "1"], "--max-nodes"),
        (["phases", "values.csv", "sheet.csv", "-o", "out"], "--samples"),
        (["phases", "-o", "out"], "counts.csv"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_report_from_the_library_offers_the_candidate_when_the_data_cannot_decide():
    course = simulate.replicated_steps(200, times=range(6), breaks=[2], replicates=1, rng=0).course
    phases = find_phases(course)
    page = write_report(phases, "out").read_text(encoding="utf-8")
    assert "cannot decide" in page
    assert f"would be {spans(phases.candidate.phases)}." in page
    assert "a hypothesis to test" in page
    assert table("breaks").empty
    assert table("drivers").empty
    assert table("candidate_breaks")["next_time"].tolist() == [
        *phases.candidate.breaks["next_time"]
    ]
    assert len(table("ranked-candidate-break-1-01-all")) == 200
