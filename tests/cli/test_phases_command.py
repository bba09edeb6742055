from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from biotempo import simulate, write_report
from biotempo.cli import main
from biotempo.phases import find_phases
from biotempo.phases.division import Division
from biotempo.phases.find import METHODS

RUN = ["phases", "values.csv", "--samples", "sheet.csv", "-o", "out"]
MARKUP = "<b>$x^$</b>"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Three strains: one steps between 2 and 4 min, one is steady, and one has only two times."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    designs = {MARKUP: {"breaks": [4], "share": 0.5}, "steady": {"breaks": []}}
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
    assert (
        f"{MARKUP}: The course changes (p = 0.01). It has 2 phases: 0 to 2 and 4 to 24 min."
        in printed
    )
    assert "steady: No change was shown" in printed
    assert "brief: Not analysed" in printed
    assert table("phases")[["condition", "start (min)", "end (min)"]].to_numpy().tolist() == [
        [MARKUP, 0, 2],
        [MARKUP, 4, 24],
        ["steady", 0, 24],
    ]
    ranked = pd.read_table("out/tables/ranked_break_1_01_b_x_b.rnk", header=None, index_col=0)[1]
    assert len(ranked) == 200
    assert ranked.is_monotonic_decreasing
    assert table("summary")["onset"][1] == "abrupt"
    assert f"between 2 and 4 min is led by {ranked.index[0]}," in printed
    assert f"(up) and {ranked.index[-1]}," in printed
    assert not list(Path("out/figures").glob("*steady*"))
    assert MARKUP not in Path("out/report.html").read_text(encoding="utf-8")


def test_settings_repeat_a_run_of_the_network_method(monkeypatch):
    monkeypatch.setattr("biotempo.report.phases.sections.MOST_CONDITIONS_DRAWN", 1)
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
        ([*RUN, "--similarity", "cosine"], "mutual_information"),
        ([*RUN, "--max-nodes", "1"], "--max-nodes"),
        (["phases", "values.csv", "sheet.csv", "-o", "out"], "--samples"),
        (["phases", "-o", "out"], "counts.csv"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_ranked_list_has_each_symbol_once_and_on_one_line():
    course = simulate.replicated_steps(200, breaks=[4], rng=0).course
    symbols = np.array(["TP53"] * 197 + ["", "a\tb\nc", "=1+1"], object)
    phases = find_phases(replace(course, symbols=symbols))
    write_report(phases, "out")
    lines = Path("out/tables/ranked_break_1_01_all.rnk").read_text().splitlines()
    scores = dict(line.split("\t") for line in lines)
    assert sorted(scores) == ["'=1+1", "TP53", "a b c", "gene0198"]
    assert len(lines) == 4
    strongest = max(phases.drivers.query("symbol == 'TP53'")["level_score"], key=abs)
    assert float(scores["TP53"]) == pytest.approx(strongest)


def test_a_new_method_needs_only_its_row_to_be_reported(monkeypatch):
    def in_halves(profiles, settings, *_):
        candidates, zeros = [np.empty(0, int), np.array([4])], np.zeros(2)
        return Division(profiles, settings, "It was halved.", candidates, zeros, zeros, count=1)

    monkeypatch.setitem(METHODS, "subspace", in_halves)
    phases = find_phases(simulate.replicated_steps(100, rng=0).course)
    assert "It was halved." in write_report(phases, "out").read_text(encoding="utf-8")
    assert table("phases")["start"].tolist() == [0, 6]
