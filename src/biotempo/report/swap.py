"""Rename a list of files, all or none, even if the run is killed meanwhile.

No file system renames several files in one step, so a process of its own does it, which a signal
to the run or its terminal does not reach. That process runs this file, with no other imports than
the standard library's.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

PLAN = "renames.json"
# Windows has no sessions. There, a process group of its own keeps Ctrl-C away.
OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
Rename = tuple[Path, Path]


def rename_detached(renames: list[Rename], scratch: Path) -> None:
    """Make the renames in order, and then delete `scratch`, where the files to discard end up."""
    plan = scratch / PLAN
    pairs = [[str(source), str(target)] for source, target in renames]
    plan.write_text(json.dumps(pairs), encoding="utf-8")
    command = [sys.executable, "-I", "-S", __file__, str(plan)]
    with suppress(OSError):
        process = subprocess.Popen(
            command, start_new_session=True, creationflags=OWN_GROUP, stderr=subprocess.DEVNULL
        )
        try:
            process.wait()
        finally:
            # After Ctrl-C too, as the caller would delete `scratch` from under it.
            process.wait()
    if renames[-1][0].exists():
        # It could not start, or it failed and undid its work. Here the cause can be reported.
        rename_all(renames)


def rename_all(renames: Iterable[Rename]) -> None:
    """Make the renames in this process, and undo them if one fails or is interrupted."""
    with ExitStack() as undo:
        for source, target in renames:
            target.parent.mkdir(parents=True, exist_ok=True)
            # Registered first, so that an interrupt cannot fall between the move and its undoing.
            undo.callback(_move_back, source, target)
            source.replace(target)
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    if not source.exists() and target.exists():
        target.replace(source)


if __name__ == "__main__":
    plan_file = Path(sys.argv[1])
    rename_all((Path(old), Path(new)) for old, new in json.loads(plan_file.read_bytes()))
    shutil.rmtree(plan_file.parent, ignore_errors=True)
