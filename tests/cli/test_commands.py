import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from biotempo.cli import main
from biotempo.simulate.experiments import TAU_SERIES

# The code under test, which may not be the installed copy.
SOURCE = Path(__file__).parents[2] / "src"
SCALE = ["--pixel-size", "100nm", "--frame-interval", "50ms"]


@pytest.fixture(autouse=True)
def tracks_file(tmp_path, monkeypatch):
    """One track that goes half a pixel a frame for 100 frames, and then stops."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    frames = np.arange(200)
    x = np.minimum(frames, 100) / 2 + np.random.default_rng(0).normal(0, 0.05, len(frames))
    pd.DataFrame({"track": "a", "frame": frames, "x": x}).to_csv("tracks.csv", index=False)


def table(name, folder="out"):
    return pd.read_csv(Path(folder, "tables", f"{name}.csv"))


def snapshot(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def imported_by(arguments):
    code = f"import sys, biotempo.cli; biotempo.cli.main({arguments}); print(*sys.modules)"
    # The narrowest encoding, to show that printing "µm" does not fail a finished run.
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONPATH": str(SOURCE)}
    return set(
        subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split()
    )


def test_a_scale_turns_pixels_and_frames_into_a_run_at_one_micron_a_second(capsys):
    assert main(["transport", "tracks.csv", "-o", "out", *SCALE, "--jobs", "1"]) == 0
    assert table("segments")["velocity (um/s)"].tolist() == pytest.approx([1, 0], abs=0.01)
    assert "1 track made 1 run" in capsys.readouterr().out


def test_without_units_runs_need_a_pause_speed(capsys):
    assert main(["transport", "tracks.csv", "-o", "out"]) == 0
    assert "--pause-speed" in capsys.readouterr().out
    assert table("runs").empty
    assert main(["transport", "tracks.csv", "-o", "out", "--pause-speed", "0.1"]) == 0
    assert table("runs")["kind"].tolist() == ["forward", "pause"]


def test_settings_repeat_a_run_exactly_from_any_folder_and_options_override_them(monkeypatch):
    main(["transport", "tracks.csv", "-o", "out", *SCALE, "--columns", "track=track", "x=x"])
    first = Path("out").resolve()
    before = snapshot(first)
    (first / "report.html").unlink()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")

    assert main(["transport", "--config", "../out/settings.toml"]) == 0
    assert snapshot(first) == before

    main(["transport", "--config", "../out/settings.toml", "-o", "out", "--pixel-size", "200nm"])
    assert table("segments")["velocity (um/s)"][0] == pytest.approx(2, abs=0.02)
    assert tomllib.loads(Path("out/settings.toml").read_text())["pixel_size"] == "200nm"


def test_settings_edited_in_place_are_used_and_never_overwritten(capsys):
    main(["transport", "tracks.csv", "-o", "out", *SCALE])
    settings = Path("out/settings.toml")
    edited = settings.read_text() + 'pause_speed = "5um/s"  # my own choice\n'
    settings.write_text(edited)

    assert main(["transport", "--config", str(settings)]) == 0
    assert table("runs")["kind"].tolist() == ["pause"]
    assert main(["transport", "--config", str(settings), "--pause-speed", "1nm/s"]) == 2
    assert "settings.toml" in capsys.readouterr().err
    assert settings.read_text() == edited


def test_the_working_folder_can_be_the_output_and_a_failed_run_changes_nothing():
    original = Path("tracks.csv").read_bytes()
    assert main(["transport", "tracks.csv", "-o", ".", *SCALE]) == 0
    before = snapshot(".")
    assert main(["transport", "tracks.csv", "-o", ".", "--pixel-size", "big"]) == 2
    assert main(["transport", "tables/points.csv", "-o", "."]) == 2
    assert snapshot(".") == before
    assert before[Path("tracks.csv")] == original


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("transport [bold]missing.csv -o out", "[bold]missing.csv"),
        ("transport missing.csv -o tracks.csv", "tracks.csv is not a folder"),
        ("transport tracks.csv", "-o out"),
        ("transport -o out", "Name the files"),
        ("transport tracks.csv -o out --colour red", "--colour"),
        ("transport tracks.csv -o out --jobs 0", "--jobs"),
        ("transport tracks.csv -o out --method magic", "magic"),
        ("transport tracks.csv -o out --pause-speed fast", "fast"),
        ("transport tracks.csv -o out --columns track", "ROLE=NAME"),
        ("transport tracks.csv -o out --calibration missing.csv", "missing.csv"),
        ("transport --config missing.toml", "missing.toml"),
        ("inspect missing.csv", "missing.csv"),
        ("inspect", "Name the files"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_writes_nothing(arguments, message, capsys):
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_track_that_is_too_short_is_listed_and_the_rest_is_analysed(capsys):
    with Path("tracks.csv").open("a") as file:
        file.write("stub,0,1\nstub,1,2\n")
    assert main(["transport", "tracks.csv", "-o", "out"]) == 0
    assert table("excluded")["track"].tolist() == ["stub"]
    assert "1 track had to be left out" in capsys.readouterr().out


def test_inspect_goes_on_after_a_file_that_cannot_be_read(capsys):
    assert main(["inspect", "missing.csv", "tracks.csv", *SCALE]) == 2
    printed = capsys.readouterr()
    assert "x, in um" in printed.out
    assert "the median step is 0.05" in printed.out
    assert "1 of 2 files" in printed.err


def test_the_demo_says_that_it_is_simulated_and_finds_its_own_truth():
    assert main(["demo"]) == 0
    assert "simulated" in Path("biotempo-demo/examples/README.txt").read_text()
    page = Path("biotempo-demo/transport/report.html").read_text(encoding="utf-8")
    assert "noise was measured in simulated-still.csv" in page
    truth = pd.read_csv("biotempo-demo/examples/simulated-cargo-truth.csv")
    durations = truth["end (s)"] - truth["start (s)"]
    motile = durations[truth["kind"].isin(["plus", "minus"])].sum() / durations.sum()
    found = table("motility", "biotempo-demo/transport").set_index("measure").loc["time_motile"]
    assert found["value"] == pytest.approx(motile, rel=0.15)
    tests = table("tests", "biotempo-demo/microtubules").query("p_adjusted < 0.05")
    assert set(tests["b"]) >= {"3R 1-38", "3R 1-20", "4R 1-45", "4R 1-38", "4R 1-20"}
    # The other conditions differ a little too, so whatever is found must be near its true ratio.
    ratios = [TAU_SERIES[name.replace("-", ":")] / TAU_SERIES["no tau"] for name in tests["b"]]
    assert tests["effect"].tolist() == pytest.approx(ratios, rel=0.15)


def test_help_loads_no_numerical_library():
    assert not imported_by(["--help"]) & {"numpy", "pandas", "numba", "matplotlib"}


def test_a_report_is_drawn_without_pyplot():
    modules = imported_by(["transport", "tracks.csv", "-o", "out", *SCALE])
    assert "matplotlib.figure" in modules
    assert "matplotlib.pyplot" not in modules
