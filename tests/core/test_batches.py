import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from biotempo.core.batches import run_all, split_by_size, threads


def test_chunks_keep_every_item_in_order():
    chunks = split_by_size(np.array([4, 4, 4, 30, 1, 1]), 10)
    assert [list(chunk) for chunk in chunks] == [[0, 1, 2], [3], [4, 5]]


def test_results_keep_the_order_of_the_jobs_and_progress_is_counted():
    seen = []
    with ThreadPoolExecutor(3) as pool:
        results = run_all([lambda n=n: n * n for n in range(4)], pool, lambda *a: seen.append(a))
    assert results == [0, 1, 4, 9]
    assert seen == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_failure_cancels_the_jobs_that_have_not_started():
    release, started = threading.Event(), []
    jobs = [lambda: 1 / 0, release.wait, lambda: started.append(True)]
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(ZeroDivisionError):
            run_all(jobs, pool)
        release.set()
    assert not started


def test_leaving_the_threads_does_not_wait_for_a_running_job():
    started, release = threading.Event(), threading.Event()
    with threads(1) as pool:
        job = pool.submit(lambda: started.set() or release.wait(10))
        started.wait()
    assert job.running()
    release.set()
