import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller
from pathlib import Path
from unittest.mock import Mock

import pytest

from biotempo import InputError
from biotempo.core.manifest import MANIFEST
from biotempo.report.folder import LOCK, OutputFolder

FIRST = {"page": "1", "tables/a": "1", "tables/b": "1"}
SECOND = {"page": "2", "tables/a": "2", "figures/c": "2"}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def publish(folder, files, inputs=()):
    writers = {name: methodcaller("write_text", text) for name, text in files.items()}
    OutputFolder(folder, inputs).replace(writers)


def contents(folder):
    files = (
        file for file in folder.rglob("*") if file.is_file() and file.name not in (MANIFEST, LOCK)
    )
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@pytest.fixture
def folder(tmp_path):
    publish(tmp_path / "out", FIRST)
    return tmp_path / "out"


def test_new_output_replaces_all_of_the_old_and_none_of_the_users(folder):
    mine = {"notes.txt": "mine", "tables/mine.csv": "mine"}
    put(folder, mine)
    publish(folder, SECOND)
    assert contents(folder) == SECOND | mine


@pytest.mark.parametrize(
    ("name", "reason"), [("figures/c", "not written by biotempo"), ("tables/a", "been changed")]
)
def test_a_users_file_in_the_way_is_refused_both_early_and_late(folder, name, reason):
    put(folder, {name: "mine"})
    with pytest.raises(InputError, match=reason):
        OutputFolder(folder).check(SECOND)
    with pytest.raises(InputError, match=reason):
        publish(folder, SECOND)
    assert contents(folder) == FIRST | {name: "mine"}


def test_an_edited_file_that_is_no_longer_written_stays(folder):
    put(folder, {"tables/b": "edited"})
    publish(folder, SECOND)
    assert contents(folder) == SECOND | {"tables/b": "edited"}


def test_earlier_output_that_is_now_an_input_is_neither_replaced_nor_removed(folder):
    with pytest.raises(InputError, match="is an input"):
        publish(folder, SECOND, inputs=(folder / "tables/../tables/a",))
    publish(folder, SECOND, inputs=(folder / "tables/b",))
    assert contents(folder) == SECOND | {"tables/b": "1"}


def test_a_link_in_the_way_is_the_users(folder):
    (folder / "link").symlink_to("nowhere")
    with pytest.raises(InputError, match="not written by biotempo"):
        publish(folder, {"link": "2"})


def test_a_failure_while_writing_leaves_the_previous_output(folder):
    fill_the_disk = Mock(side_effect=OSError(28, "No space left on device"))
    with pytest.raises(OSError, match="No space") as failure:
        OutputFolder(folder).replace({"page": Path.touch, "tables/a": fill_the_disk})
    assert failure.value.filename == str(folder / "tables/a")
    assert contents(folder) == FIRST


# One rename records the manifest, three move old files out, and three move new files in.
@pytest.mark.parametrize("renames", range(7))
def test_an_interrupt_after_any_rename_is_undone(folder, monkeypatch, renames):
    replace, calls = Path.replace, iter(range(100))

    def interrupted(source, target):
        replace(source, target)
        if next(calls) == renames:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(folder, SECOND)
    assert contents(folder) == FIRST
    publish(folder, SECOND)
    assert contents(folder) == SECOND


def test_a_file_in_place_of_a_subfolder_is_kept(folder):
    put(folder, {"figures": "mine, where a folder must go"})
    before = contents(folder)
    with pytest.raises(InputError, match="figures is not a folder"):
        publish(folder, SECOND)
    assert contents(folder) == before


@pytest.mark.parametrize("renames", [2, 5])
def test_the_next_run_repairs_one_that_was_killed_between_renames(folder, renames):
    code = f"""
import os, pathlib
from biotempo.report.folder import OutputFolder
replace, calls = pathlib.Path.replace, iter(range(100))
pathlib.Path.replace = lambda *paths: os._exit(9) if next(calls) == {renames} else replace(*paths)
OutputFolder(pathlib.Path({str(folder)!r})).replace(dict.fromkeys({[*SECOND]}, pathlib.Path.touch))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 9
    publish(folder, FIRST)
    assert contents(folder) == FIRST


def test_runs_into_one_folder_take_turns(folder):
    outputs = [{f"{name}{run % 2}": str(run) for name in "abcdefgh"} for run in range(8)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda files: publish(folder, files), outputs))
    assert contents(folder) in outputs


def test_a_manifest_gives_no_right_to_files_outside_its_folder(folder):
    put(folder.parent, {"thesis": "mine"})
    checksum = hashlib.sha256(b"mine").hexdigest()
    put(folder, {MANIFEST: f"{checksum}  ../thesis\n{checksum}  {folder.parent / 'thesis'}\n"})
    publish(folder, {"new": "2"})
    assert (folder.parent / "thesis").read_text() == "mine"


def test_a_file_where_a_folder_must_go_is_refused(folder):
    with pytest.raises(InputError, match="page is not a folder"):
        OutputFolder(folder / "page" / "deeper").check(["report.html"])


def test_a_folder_that_cannot_be_written_is_refused(folder, monkeypatch):
    # File permissions would not stop the root user, who runs the tests in containers.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match=r"Cannot write to .*out: no permission"):
        OutputFolder(folder).check(["report.html"])


def test_checking_creates_nothing(tmp_path):
    OutputFolder(tmp_path / "new").check(["tables/a"])
    assert not list(tmp_path.iterdir())
