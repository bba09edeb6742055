"""Time every public function and command, with its peak memory, beside its peers.

Usage: python benchmarks/run.py [NAME...] [--sizes small usual large] [--no-peers]

A name is that of a function or command, or "functions" or "commands" for all of those. The small
input is a tenth of the usual one, and the large is ten times it. Times are processor seconds after
compilation. Memory is the peak of the whole process: for a function, with its simulated input.
"""

import argparse
import os

# Idle BLAS threads spin, which would count as processor time. NumPy reads these as it loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import commands
import functions
from timing import in_new_process

SCALES = {"small": 0.1, "usual": 1, "large": 10}
GROUPS = {"functions": list(functions.FUNCTIONS), "commands": list(commands.COMMANDS)}
MEASURES = {"functions": functions.measure, "commands": commands.measure}
STAGES = {"functions": [], "commands": ["start-up", "reading", "analysis", "report"]}


def print_table(group, names, sizes, with_peers):
    """As Markdown, each row as soon as it is measured."""
    columns = ["input", "seconds", *STAGES[group], "peak MB", "peer's time over ours"]
    print(f"\n| {group} |", " | ".join(columns), "|")
    print("|---" * (1 + len(columns)) + "|")
    for name in names:
        for size in sizes[:1] if name in commands.WITHOUT_INPUT else sizes:
            row = in_new_process(MEASURES[group], name, SCALES[size], with_peers)
            cells = (cell(row.get(column, "")) for column in columns)
            print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


def cell(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def main():
    known = [*GROUPS, *GROUPS["functions"], *GROUPS["commands"]]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=list(GROUPS), help=", ".join(known))
    parser.add_argument("--sizes", nargs="+", choices=SCALES, default=list(SCALES))
    parser.add_argument("--no-peers", action="store_true", help="time only biotempo")
    given = parser.parse_args()
    if unknown := set(given.names) - set(known):
        parser.error(f"There is no benchmark of {', '.join(sorted(unknown))}. See --help.")
    for group, members in GROUPS.items():
        if names := [name for name in members if {name, group} & set(given.names)]:
            print_table(group, names, given.sizes, not given.no_peers)


if __name__ == "__main__":
    main()
