import tomllib
from pathlib import Path

import pytest

from biotempo.cli import main
from biotempo.workflow.checksums import checksums_of, input_paths
from biotempo.workflow.commands.microtubules import MicrotubulesCommand
from biotempo.workflow.settings_file import settings_text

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
