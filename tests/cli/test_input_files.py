import tomllib
from pathlib import Path

import pytest

from biotempo.cli import main
from biotempo.workflow.checksums import checksums_of, input_paths
from biotempo.workflow.commands.microtubules import MicrotubulesCommand
from biotempo.workflow.settings_file import read_settings, settings_text

UNCLEAR = "gene,CT2.1,CT2.2,CT6.1,CT6.2\na,1,2,3,4\nb,5,6,7,9\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")


def test_a_draft_is_written_and_a_corrected_one_is_never_replaced(capsys):
    Path("counts.csv").write_text(UNCLEAR)
    command, draft = ["phases", "counts.csv", "-o", "out"], Path("out/samples-draft.csv")
    assert main(command) == main(command) == 2
    assert "--samples out/samples-draft.csv" in capsys.readouterr().err
    assert list(Path("out").iterdir()) == [draft]

    corrected = draft.read_bytes().replace(b",6,", b",8,")
    draft.write_bytes(corrected)
    assert main(command) == 2
    assert "samples-draft-2.csv" in capsys.readouterr().err
    assert draft.read_bytes() == corrected
    assert main(["inspect", "counts.csv", "--samples", str(draft)]) == 0
    assert "from 2 to 8, in h" in capsys.readouterr().out


def test_inspect_shows_a_draft_and_writes_nothing(capsys):
    Path("counts.csv").write_text(UNCLEAR)
    assert main(["inspect", "counts.csv"]) == 2
    assert "CT6.2,6,2,all" in capsys.readouterr().out
    assert list(Path().iterdir()) == [Path("counts.csv")]


@pytest.mark.parametrize("files", [".", "*.txt"])
def test_inspect_takes_files_of_one_sample_each_for_a_course(capsys, files):
    for time in (0, 2):
        Path(f"{time}h.txt").write_text(f"a\t{time + 1}\nb\t{time + 5}\n")
    assert main(["inspect", files]) == 0
    assert "2h is at 2" in capsys.readouterr().out


def test_settings_and_checksums_have_the_files_that_wildcards_match():
    for name in ("a1.csv", "a2.csv", "m1.csv"):
        Path(name).write_text("t,x\n0,1\n")
    command = MicrotubulesCommand.of({"files": ["a?.csv"], "marked": ["m*"], "output": "."})
    assert len(checksums_of(input_paths(command.values()))) == 3
    assert tomllib.loads(settings_text(command))["files"] == ["a1.csv", "a2.csv"]


def test_a_wildcard_in_settings_is_matched_beside_them_and_not_in_the_working_folder():
    Path("run").mkdir()
    for name in ("a.csv", "run/a.csv", "run/b.csv"):
        Path(name).write_text("t,x\n0,1\n")
    Path("run/settings.toml").write_text('format_version = 1\nfiles = ["*.csv"]\noutput = "."')
    command = MicrotubulesCommand.of(read_settings(Path("run/settings.toml"), MicrotubulesCommand))
    assert command.files == (Path("run/a.csv"), Path("run/b.csv"))


def test_a_tilde_is_the_home_folder_unless_it_starts_a_name(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)})
    Path("~old.csv").write_text("t,x\n0,1\n")
    given = {"files": ["~old.csv"], "output": "~/out", "design": Path("~/design.csv")}
    command = MicrotubulesCommand.of(given)
    assert command.output == tmp_path / "out"
    assert list(checksums_of(input_paths(command.values()))) == [tmp_path / "~old.csv"]
    assert tomllib.loads(settings_text(command))["design"] == str(tmp_path / "design.csv")


@pytest.mark.parametrize("amount", ["big", "0.1umm", "-1"])
def test_an_amount_that_cannot_be_read_is_refused_by_its_name_in_each_place(capsys, amount):
    assert main(["transport", "a.csv", "-o", "out", f"--pixel-size={amount}"]) == 2
    assert "--pixel-size must be an amount" in capsys.readouterr().err
    Path("run.toml").write_text(f'format_version = 1\npixel_size = "{amount}"')
    assert main(["transport", "--config", "run.toml"]) == 2
    assert "In run.toml, pixel_size must be an amount" in capsys.readouterr().err
