import shutil
import tomllib
from pathlib import Path

import pytest

from biotempo import InputError
from biotempo.cli import main
from biotempo.workflow.checksums import checksums_of, require_unchanged

SAVED = Path(__file__).with_name("settings-format-1-checksums.toml")
DISTANCES = b",a,b,c\na,0,3,4\nb,3,0,5\nc,4,5,0\n"


@pytest.fixture(autouse=True)
def saved_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    Path("distances.csv").write_bytes(DISTANCES)
    shutil.copy(SAVED, "saved.toml")


def output():
    return {file: file.read_bytes() for file in Path("out").rglob("*") if file.is_file()}


def test_a_saved_file_with_checksums_still_runs_and_its_run_repeats_byte_for_byte():
    # Users keep such files. If this fails, change the code and not the example.
    assert main(["map", "--config", "saved.toml"]) == 0
    written = tomllib.loads(Path("out/settings.toml").read_text())["sha256"]
    [checksum] = tomllib.loads(SAVED.read_text())["sha256"].values()  # from sha256sum
    assert written == {str(Path("distances.csv").resolve()): checksum}
    first = output()
    assert main(["map", "--config", "out/settings.toml"]) == 0
    assert output() == first


def test_a_run_in_a_copy_of_an_output_folder_leaves_the_original_alone():
    assert main(["map", "--config", "saved.toml"]) == 0
    first = output()
    shutil.copytree("out", "copy")
    Path("other.csv").write_bytes(DISTANCES.replace(b"5", b"6"))
    assert main(["map", "other.csv", "--config", "copy/settings.toml"]) == 0
    assert output() == first
    assert "other.csv" in Path("copy/settings.toml").read_text()


def test_a_changed_input_is_refused_unless_it_is_named_again(capsys):
    Path("distances.csv").write_bytes(DISTANCES.replace(b"5", b"6"))
    assert main(["map", "--config", "saved.toml"]) == 2
    assert "distances.csv has changed" in capsys.readouterr().err
    assert not Path("out").exists()
    assert main(["map", "distances.csv", "--config", "saved.toml"]) == 0


def test_a_setting_added_beneath_the_checksums_is_not_passed_over(capsys):
    Path("saved.toml").write_text(SAVED.read_text() + 'scale = "none"\n')
    assert main(["map", "--config", "saved.toml"]) == 2
    assert "scale is under sha256" in capsys.readouterr().err


def test_another_release_is_pointed_out(capsys):
    Path("saved.toml").write_text(SAVED.read_text().replace("0.1.0", "0.0.1"))
    assert main(["map", "--config", "saved.toml"]) == 0
    assert "is from biotempo 0.0.1" in capsys.readouterr().out


def test_in_a_folder_only_data_files_count_and_each_change_is_named():
    folder = Path("cells")
    folder.mkdir()
    for name in ("a.csv", "b.csv", "same.csv", "movie.tif"):
        (folder / name).write_text("1")
    recorded = checksums_of([folder])
    (folder / "movie.tif").write_text("2")
    require_unchanged([folder], recorded, Path("saved.toml"))
    (folder / "a.csv").write_text("2")
    (folder / "b.csv").rename(folder / "c.csv")
    with pytest.raises(
        InputError, match=r"c.csv is new; \S*a.csv has changed; \S*b.csv is missing\."
    ):
        require_unchanged([folder], recorded, Path("saved.toml"))
