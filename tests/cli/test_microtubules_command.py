import tomllib
from pathlib import Path

import pandas as pd
import pytest

import biotempo as bt
from biotempo.cli import main

QUICK = ["--measures", "growth_rate", "--models", "growth_rate"]


def write_tracing(file, rate=2.0):
    """Two growths at `rate` um/min, of 3 and 2 min, and a fall of 3 um in 6 s between them."""
    top = 1 + 3 * rate
    lengths = [1, top, top - 3, top - 3 + 2 * rate]
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    table = pd.DataFrame({"mt": "a", "time_s": [0, 180, 186, 306], "length_um": lengths})
    table.to_csv(file, index=False)


@pytest.fixture(autouse=True)
def tracing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    write_tracing("traced.csv")


@pytest.fixture
def undrawn(monkeypatch):
    """Figures take most of a run's time."""
    monkeypatch.setattr("matplotlib.figure.Figure.draw", lambda *_: None)


def run(*arguments):
    return main(["microtubules", *arguments])


def table(name, folder="out"):
    return pd.read_csv(Path(folder, "tables", f"{name}.csv"))


def test_findings_give_the_values_worked_out_by_hand(capsys):
    assert run("traced.csv", "-o", "out") == 0
    printed = capsys.readouterr().out.replace("\u00a0", " ")
    for finding in ("grew at 2 µm/min", "shortened at 30 µm/min"):
        assert finding in printed
    assert "catastrophe frequency was 0.2 per min" in printed
    assert table("events")["rate (um/min)"].tolist() == pytest.approx([2, -30, 2])
    assert "Bhattacharya et al. (2008)" in Path("out/report.html").read_text(encoding="utf-8")


def test_a_cutoff_takes_units_and_is_repeated_from_the_settings(undrawn, capsys):
    assert run("traced.csv", "-o", "out", "--shortening-length", "4000nm") == 0
    assert tomllib.loads(Path("out/settings.toml").read_text())["shortening_length"] == "4.0um"
    assert run("--config", "out/settings.toml", "-o", "again") == 0
    assert "shortening" not in set(table("events", "again")["kind"])
    assert "not known, as there was no shortening event" in capsys.readouterr().out


def test_events_are_checked_against_marks(undrawn, capsys):
    write_tracing("marks.csv", rate=2.5)
    assert run("traced.csv", "-o", "out", "--marked", "marks.csv") == 0
    assert table("agreement_rates")["deviation"].tolist() == pytest.approx([-0.2, 0])
    assert "1 of 1 marked catastrophe matched" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [
        "pixels.csv --marked traced.csv --pixel-size 0.1um --frame-interval 2s --columns x=tip",
        "traced.csv --marked bare.csv --marked-pixel-size 0.1um --marked-frame-interval 2s",
        "bare.csv --marked bare.csv --pixel-size 0.1um --frame-interval 2s",
    ],
)
def test_marks_may_have_other_units_and_columns(undrawn, arguments):
    rows = "0,10\n90,70\n93,40\n153,80\n"
    Path("pixels.csv").write_text("frame,tip\n" + rows)
    Path("bare.csv").write_text("frame,length\n" + rows)
    assert run("-o", "out", *arguments.split()) == 0
    rates = table("agreement_rates").filter(like="(um/min)")
    assert rates.to_numpy().ravel().tolist() == pytest.approx([2, 2, 30, 30])


def test_folders_are_compared_and_the_output_may_lie_among_them(undrawn, capsys):
    for day, (rate, effect) in enumerate([(1.9, 1.6), (2.0, 2.0), (2.2, 2.5)]):
        write_tracing(f"data/wt/day{day}/cell.csv", rate)
        write_tracing(f"data/ko/day{day}/cell.csv", effect * rate)
    assert run("data", "-o", "data/out", "--control", "wt", "--paired", *QUICK) == 0
    assert run("--config", "data/out/settings.toml") == 0
    [test] = table("tests", "data/out").itertuples()
    assert (test.a, test.n_a, test.df, test.effect) == ("wt", 3, 2, pytest.approx(2))
    assert not Path("data/out/tables/design.csv").exists()

    assert run("data", "-o", "data/ko") == 2
    assert "later runs would skip" in capsys.readouterr().err


def test_the_design_sheet_can_be_filled_in_where_it_was_written(undrawn):
    for name, rate in zip("abcd", (2.0, 2.1, 4.0, 4.2), strict=True):
        write_tracing(f"data/{name}.csv", rate)
    assert run("data", "-o", "out") == 0
    sheet = table("design").assign(condition=["wt", "wt", "ko", "ko"], replicate=[1, 2, 1, 2])
    sheet.to_csv("out/tables/design.csv", index=False)
    assert run("data", "-o", "out", "--design", "out/tables/design.csv", *QUICK) == 0
    assert table("tests")["over"].tolist() == ["replicates"]
    assert table("design")["condition"].tolist() == ["wt", "wt", "ko", "ko"]


def test_write_report_takes_events_or_their_agreement(undrawn):
    tracks = bt.read_tracks("traced.csv")
    found = bt.microtubule_events(tracks)
    bt.write_report(bt.microtubule_agreement(found, tracks), "out")
    assert table("agreement_scores")["f1"].tolist() == [1, 1]
    bt.write_report(found, "out")
    assert table("transitions")["kind"].tolist() == ["catastrophe", "rescue"]
    assert not Path("out/tables/agreement_scores.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--growth-rate 3s", "--growth-rate"),
        ("--tolerance soon", "--tolerance"),
        ("--seeds some", "--seeds"),
        ("--direction up", "--direction"),
        ("--control wt", "2 to 400 conditions"),
        ("--marked missing.csv", "missing.csv"),
        ("--design missing.csv", "missing.csv"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(options, message, capsys):
    assert run("traced.csv", "-o", "out", *options.split()) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def write_comets(file, speed):
    """Three comets of 10 s outward, and one inward."""
    rows = [
        (n, n + t, 9 + way * speed * t / 60) for n, way in enumerate([1, 1, 1, -1]) for t in (0, 10)
    ]
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(rows, columns=["track", "time_s", "x_um"]).to_csv(file, index=False)


def test_comets_open_with_their_speed_and_direction(capsys):
    write_comets("comets.csv", 12)
    assert main(["comets", "comets.csv", "-o", "out"]) == 0
    printed = capsys.readouterr().out.replace("\u00a0", " ")
    assert printed.startswith("Comets moved at 12 µm/min")
    assert "75% were anterograde" in printed
    assert "was assumed" in printed


def test_comets_are_compared_over_replicates(undrawn):
    for day, speed in enumerate([9, 10, 11]):
        write_comets(f"data/wt/day{day}/axon.csv", speed)
        write_comets(f"data/ko/day{day}/axon.csv", 2 * speed)
    assert main(["comets", "data", "-o", "out", "--control", "wt", "--cell-body", "0"]) == 0
    assert main(["comets", "--config", "out/settings.toml"]) == 0
    test = table("tests").set_index("measure").loc["comet_speed"]
    assert (test["over"], test["effect"]) == ("replicates", pytest.approx(2))
