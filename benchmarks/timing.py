"""How every benchmark takes a time."""

import time
from concurrent.futures import ThreadPoolExecutor

ONE_THREAD = ThreadPoolExecutor(1)


def timed(work, repeats=3):
    """The result, and the least processor time of some runs, so that compilation does not count."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)
