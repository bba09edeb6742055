"""Independent jobs on an executor, with progress."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

import numpy as np

from biotempo.core.arrays import Integers

Returned = TypeVar("Returned")
Progress = Callable[[int, int], None]


def split_by_size(sizes: Integers, target: int) -> list[Integers]:
    """Indices of consecutive items, in chunks whose sizes add up to about `target`."""
    chunk_of_item = (np.cumsum(sizes) - sizes) // target
    return np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(chunk_of_item)) + 1)


@contextmanager
def threads(count: int | None = None) -> Iterator[Executor]:
    """Some threads, by default one for each core that this process may use."""
    pool = ThreadPoolExecutor(count or _usable_cores())
    try:
        yield pool
    finally:
        # Compiled code cannot be stopped, and Ctrl-C should not wait for it.
        pool.shutdown(wait=False, cancel_futures=True)


def _usable_cores() -> int | None:
    """On a cluster's node, a process is given far fewer cores than there are."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def executor_or_threads(executor: Executor | None) -> AbstractContextManager[Executor]:
    """The caller's executor, or a thread for each core."""
    return threads() if executor is None else nullcontext(executor)


def run_all(
    jobs: Sequence[Callable[[], Returned]], executor: Executor, progress: Progress | None = None
) -> list[Returned]:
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


def interruptibly(job: Callable[[], Returned]) -> Returned:
    """Run one long job on a thread, since Ctrl-C is not heard from within compiled code."""
    with threads(1) as thread:
        return thread.submit(job).result()
