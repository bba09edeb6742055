import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from biotempo import InputError
from biotempo.core.manifest import MANIFEST
from biotempo.report import swap
from biotempo.report.folder import OutputFolder

FIRST = {"page": "1", "tables/a": "1", "tables/b": "1"}
SECOND = {"page": "2", "tables/a": "2", "figures/c": "2"}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def publish(folder, files, inputs=()):
    with OutputFolder(folder, inputs).replacing() as staged:
        put(staged, files)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != MANIFEST)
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
        OutputFolder(folder).check(["tables/*", "figures/*"])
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
    def fill_the_disk():
        with OutputFolder(folder).replacing() as staged:
            put(staged, SECOND)
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        fill_the_disk()
    assert contents(folder) == FIRST


# One rename records the manifest, three move old files out, and three move new files in.
@pytest.mark.parametrize("renames", range(7))
def test_with_no_second_process_an_interrupt_after_any_rename_is_undone(
    folder, monkeypatch, renames
):
    replace, calls = Path.replace, iter(range(100))

    def interrupted(source, target):
        replace(source, target)
        if next(calls) == renames:
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "executable", str(folder / "no such program"))
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(folder, SECOND)
    assert contents(folder) == FIRST
    publish(folder, SECOND)
    assert contents(folder) == SECOND


def test_a_rename_that_fails_is_undone_and_its_cause_reported(folder):
    put(folder, {"figures": "mine, where a folder must go"})
    before = contents(folder)
    with pytest.raises(FileExistsError, match="figures"):
        publish(folder, SECOND)
    assert contents(folder) == before


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_killing_a_run_and_its_whole_group_during_the_renames_leaves_no_mixture(tmp_path):
    folder, scratch = tmp_path / "out", tmp_path / "scratch"
    names = [f"file{number:04}" for number in range(500)]
    put(scratch, dict.fromkeys(names, "new"))
    put(folder, dict.fromkeys(names, "old"))
    code = f"""
import os, runpy, signal, subprocess
from pathlib import Path
folder, scratch = Path({str(folder)!r}), Path({str(scratch)!r})

def die_once_the_renames_begin(process):
    while (folder / "file0000").exists() and (scratch / "file0000").exists():
        pass
    os.killpg(0, signal.SIGKILL)

subprocess.Popen.wait = die_once_the_renames_begin
renames = [(folder / name, scratch / "old" / name) for name in {names}]
renames += [(scratch / name, folder / name) for name in {names}]
runpy.run_path({swap.__file__!r})["rename_detached"](renames, scratch)
"""
    # The output pipe closes only when the process that renames has ended too.
    run = subprocess.run(
        [sys.executable, "-c", code], start_new_session=True, stdout=subprocess.PIPE, timeout=60
    )
    assert run.returncode == -signal.SIGKILL
    assert contents(folder) == dict.fromkeys(names, "new")
    assert not scratch.exists()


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
    denied = Mock(side_effect=PermissionError(13, "Permission denied"))
    monkeypatch.setattr("biotempo.report.folder.TemporaryFile", denied)
    with pytest.raises(InputError, match=r"Cannot write to .*out: Permission denied"):
        OutputFolder(folder).check(["report.html"])


def test_checking_creates_nothing(tmp_path):
    OutputFolder(tmp_path / "new").check(["tables/a"])
    assert not list(tmp_path.iterdir())
