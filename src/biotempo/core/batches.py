"""Independent jobs on an executor, with progress."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from biotempo.core.arrays import Integers

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


def split_by_size(sizes: Integers, target: int) -> list[Integers]:
    """Indices of consecutive items, in chunks whose sizes add up to about `target`."""
    chunk_of_item = (np.cumsum(sizes) - sizes) // target
    return np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(chunk_of_item)) + 1)


@contextmanager
def executor_or_threads(executor: Executor | None) -> Iterator[Executor]:
    """The caller's executor, or a thread for each core."""
    if executor is not None:
        yield executor
        return
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        yield threads


def run_all(
    jobs: Sequence[Callable[[], Result]], executor: Executor, progress: Progress | None = None
) -> list[Result]:
    """Results in the order of the jobs. An error or Ctrl-C cancels those that have not started."""
    futures = [executor.submit(job) for job in jobs]
    results = []
    try:
        for future in futures:
            results.append(future.result())
            if progress:
                progress(len(results), len(futures))
    finally:
        for future in futures[len(results) :]:
            future.cancel()
    return results
