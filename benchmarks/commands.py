"""Each command as a user runs it: a new process, from files to the output folder.

Usage, for your own data: python benchmarks/commands.py transport tracks.csv [OPTION...]
"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs

STAGES = Path(__file__).with_name("stages.py").resolve()

# What each command reads, and how that is written.
FILES = {
    "transport": (inputs.cargo, inputs.track_file),
    "microtubules": (inputs.experiment, inputs.track_file),
    "comets": (inputs.cargo, inputs.track_file),
    "features": (inputs.responses, inputs.course_file),
    "phases": (inputs.phased_course, inputs.course_file),
    "bands": (inputs.responses, inputs.course_file),
    "map": (inputs.points, lambda table, path: table.to_csv(path, index=False)),
    "inspect": (inputs.cargo, inputs.track_file),
}
IMPORTS = "import numba, pandas, scipy.stats, matplotlib.pyplot"
WITHOUT_INPUT = ("demo", "help")
COMMANDS = (*FILES, *WITHOUT_INPUT)


def measure(name, scale, with_peers):
    """One row of the table."""
    if name == "help":
        return measure_help(with_peers)
    with TemporaryDirectory() as folder:
        row, arguments = {}, [name] if name == "inspect" else [name, "-o", "out"]
        if name in FILES:
            simulate, write = FILES[name]
            data = simulate(scale)
            write(data, Path(folder, "input.csv"))
            row["input"], arguments = inputs.size_of(data), [*arguments, "input.csv"]
        run = partial(python, STAGES, *arguments, cwd=folder)
        if "Compiling" in (finished := run()).stderr:
            finished = run()
    row |= json.loads(finished.stdout)
    if with_peers:
        row["peer's time over ours"] = (
            f"imports {process_seconds('-c', IMPORTS) / row['seconds']:.2g}"
        )
    return row


def measure_help(with_peers):
    row = {"seconds": process_seconds("-m", "biotempo", "--help")}
    if with_peers:
        ratio = process_seconds("-c", "import pandas") / row["seconds"]
        row["peer's time over ours"] = f"import pandas {ratio:.2g}"
    return row


def process_seconds(*arguments, repeats=5):
    """The mean processor time of Python with these arguments."""
    before = os.times()
    for _ in range(repeats):
        python(*arguments)
    after = os.times()
    user, system = (
        after.children_user - before.children_user,
        after.children_system - before.children_system,
    )
    return (user + system) / repeats


def python(*arguments, cwd=None):
    finished = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    if finished.returncode:
        raise RuntimeError(finished.stderr)
    return finished


if __name__ == "__main__":
    with TemporaryDirectory() as output:
        command = ["-m", "biotempo", *sys.argv[1:], "-o", output]
        python(*command)  # which may compile
        ours, imports = (process_seconds(*each, repeats=2) for each in (command, ["-c", IMPORTS]))
    print(f"{ours:.1f} s, or {ours / imports:.1f} times the {imports:.1f} s of the imports")
