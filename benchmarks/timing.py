"""How every benchmark takes a time, and a peak of memory."""

import re
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

ONE_THREAD = ThreadPoolExecutor(1)


def timed(work, repeats=3):
    """The result, and the least processor time of some runs, so that compilation does not count."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)


def seconds(work, repeats=3):
    return timed(work, repeats)[1]


def peak_megabytes():
    """Of this process so far; NaN except on Linux. `ru_maxrss` would start from the parent's."""
    status = Path("/proc/self/status")
    if not status.exists():
        return float("nan")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
