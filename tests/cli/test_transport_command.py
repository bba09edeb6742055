import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from biotempo.cli import main
from biotempo.report.transport import transport_report
from biotempo.workflow import transport

COMMAND = "transport tracks.csv -o out"


def write_tracks(file, paths):
    times, rng = np.arange(200) / 20, np.random.default_rng(0)
    tables = [
        pd.DataFrame(
            {"track": name, "t (s)": times, "x (um)": path(times) + rng.normal(0, 0.005, 200)}
        )
        for name, path in paths.items()
    ]
    pd.concat(tables).to_csv(file, index=False)


def with_few_figures(*arguments, **options):
    """Drawing takes most of a run, and the tests of the report cover it."""
    report = transport_report(*arguments, **options)
    return replace(report, sections=[s for s in report.sections if s.title == "Calibration curve"])


@pytest.fixture(autouse=True)
def tracks_file(tmp_path, monkeypatch):
    """Track a goes up x at 1 um/s for 5 s, and track b goes down. Then they stop."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    monkeypatch.setattr(transport, "transport_report", with_few_figures)
    write_tracks("tracks.csv", {"a": lambda t: t.clip(0, 5), "b": lambda t: -t.clip(0, 5)})


def run(options):
    return main(f"{COMMAND} {options}".split())


def table(name):
    return pd.read_csv(f"out/tables/{name}.csv")


@pytest.mark.parametrize(
    ("options", "sheet", "kinds"),
    [
        ("--polarity -1", "", ["minus", "plus"]),
        ("--minus-end -20", "", ["plus", "minus"]),
        ("--plus-ends sheet.csv", "Track;X\na;20,5\nb;-20\n", ["plus", "plus"]),
        ("--polarities sheet.csv", "track,polarity\na,-1\nb,\n", ["minus", "forward"]),
    ],
)
def test_each_source_of_polarity_names_the_directions(options, sheet, kinds):
    Path("sheet.csv").write_text(sheet)
    assert run(options) == 0
    assert table("runs").query("kind != 'pause'")["kind"].tolist() == kinds


def test_drift_is_subtracted():
    write_tracks("still.csv", dict.fromkeys("cd", lambda t: 0.2 * t))
    assert run("--drift still.csv") == 0
    velocities = table("segments")["velocity (um/s)"].tolist()
    assert velocities == pytest.approx([0.8, -0.2, -1.2, -0.2], abs=0.01)


def test_options_reach_the_statistics_and_are_repeated_by_the_settings():
    options = (
        "--method merge --band narrow --min-length 80nm --max-rms 1nm --no-censor --plus-end 9"
    )
    assert run(options) == 0
    assert Path("out/figures/calibration-curve.svg").exists()
    assert set(table("run_length_fits")["min_length (um)"]) == {0.08}
    assert not table("run_length_fits")["cut_start"].any()
    assert not table("velocity_tests")["segments"].any()
    saved = tomllib.loads(Path("out/settings.toml").read_text())
    assert (saved["band"], saved["censor"], saved["plus_end"]) == ("narrow", False, [9])
    page = Path("out/report.html").read_bytes()
    assert main(["transport", "--config", "out/settings.toml"]) == 0
    assert Path("out/report.html").read_bytes() == page


@pytest.mark.parametrize(
    ("options", "sheet", "message"),
    [
        ("--band narrow", "", "--method merge"),
        ("--method merge --prior -1", "", "--prior must be a number of 0 or more"),
        ("--polarity 2", "", "+1, -1"),
        ("--minus-end 1 2", "", "--minus-end must be a point"),
        ("--polarity 1 --plus-ends sheet.csv", "", "only one of"),
        ("--max-rms 0", "", "--max-rms must be above zero"),
        ("--seed -1", "", "--seed"),
        ("--control wild", "", "conditions"),
        ("--minus-ends sheet.csv", "track,y\na,1\n", "sheet.csv needs"),
        ("--minus-ends sheet.csv", "track,x\na,1\na,2\n", "sheet.csv, line 3"),
        ("--minus-ends sheet.csv", "track,x\nz,1\n", "names none of the tracks"),
        ("--polarities sheet.csv", "track,polarity\na,up\n", "sheet.csv, line 2"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, sheet, message, capsys):
    Path("sheet.csv").write_text(sheet)
    assert run(options) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()
