"""Run a biotempo command, and print the processor time of each of its stages as JSON.

Usage: python benchmarks/stages.py transport tracks.csv -o out

Start-up is Python and the imports. The report is drawing and writing, and the analysis is the rest.
"""

import gc
import json
import pkgutil
import sys
import time
from contextlib import redirect_stdout

from timing import peak_megabytes

from biotempo.cli.app import OBJECTS_BETWEEN_COLLECTIONS, main

STAGE_OF_FUNCTION = {
    "biotempo.workflow.reading:read_tracks": "reading",
    "biotempo.workflow.courses:read_time_course": "reading",
    "biotempo.workflow.map:read_points": "reading",
    "biotempo.workflow.output:RunOutput.write": "report",
}


def count_time(target, spent):
    """Replace a function with one that adds its time to its stage."""
    module, _, path = target.partition(":")
    owner, _, name = path.rpartition(".")
    function, stage = pkgutil.resolve_name(target), STAGE_OF_FUNCTION[target]

    def counted(*arguments, **options):
        start = time.process_time()
        result = function(*arguments, **options)
        spent[stage] += time.process_time() - start
        return result

    setattr(pkgutil.resolve_name(f"{module}:{owner}"), name, counted)


def stages():
    spent = dict.fromkeys(("start-up", "reading", "analysis", "report"), 0.0)
    # As the command would, before its imports.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # `inspect` writes no report, so it must not pay for importing one.
    for target in list(STAGE_OF_FUNCTION)[: 2 if sys.argv[1] == "inspect" else None]:
        count_time(target, spent)
    spent["start-up"] = time.process_time()
    with redirect_stdout(sys.stderr):
        if status := main():
            sys.exit(status)
    total = time.process_time()
    spent["analysis"] = total - sum(spent.values())
    return {"seconds": total, "peak MB": peak_megabytes()} | spent


if __name__ == "__main__":
    print(json.dumps(stages()))
