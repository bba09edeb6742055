"""Costs of every segment of a course, and the segmentations of least cost.

Each kernel takes a stack of courses, because the data, its surrogates and its resamples are all
treated alike. ``costs[course, start, end]`` is the cost of the times ``start .. end - 1``.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel, step


@kernel
def level_costs(grams: Floats) -> Floats:
    """Scatter about the segment's mean: trace(block) - sum(block) / length."""
    courses, times, _ = grams.shape
    costs = np.zeros((courses, times + 1, times + 1))
    to_start = np.empty(times)
    for course in range(courses):
        gram = grams[course]
        to_start[:] = 0.0
        for start in range(times - 1, -1, -1):
            for time in range(start + 1, times):
                to_start[time] += gram[start, time]
            trace = total = 0.0
            for time in range(start, times):
                trace += gram[time, time]
                total += gram[time, time] + 2 * to_start[time]
                costs[course, start, time + 1] = trace - total / (time + 1 - start)
    return costs


@step
def _drop_first_time(factor: Floats, start: int) -> None:
    """Rotate row `start` of an upper Cholesky factor into the rows below it."""
    dropped = factor[start]
    for pivot in range(start + 1, len(factor)):
        row, rest = factor[pivot, pivot:], dropped[pivot:]
        radius = math.sqrt(row[0] ** 2 + rest[0] ** 2)
        cosine, sine = row[0] / radius, rest[0] / radius
        for column in range(len(row)):
            upper, lower = row[column], rest[column]
            row[column] = cosine * upper + sine * lower
            rest[column] = cosine * lower - sine * upper


@kernel
def log_determinants(factors: Floats) -> Floats:
    """Log determinant of every diagonal block, from upper Cholesky factors, which it overwrites.

    One factor gives every end for its start, and a rank-one update moves the start on, so the
    whole table takes cubic time.
    """
    courses, times, _ = factors.shape
    costs = np.zeros((courses, times + 1, times + 1))
    for course in range(courses):
        factor = factors[course]
        for start in range(times):
            total = 0.0
            for time in range(start, times):
                total += 2 * math.log(factor[time, time])
                costs[course, start, time + 1] = total
            _drop_first_time(factor, start)
    return costs


@kernel
def least_costs(costs: Floats, min_length: int, max_breaks: int) -> Floats:
    """``least[course, breaks, start]``: the least cost of the times from `start` to the end."""
    courses, times = len(costs), costs.shape[1] - 1
    least = np.empty((courses, max_breaks + 1, times + 1))
    for course in range(courses):
        for start in range(times + 1):
            least[course, 0, start] = costs[course, start, times]
        for breaks in range(1, max_breaks + 1):
            last_end = times - breaks * min_length
            for start in range(times + 1):
                best = math.inf
                for end in range(start + min_length, last_end + 1):
                    total = costs[course, start, end] + least[course, breaks - 1, end]
                    best = total if total < best else best
                least[course, breaks, start] = best
    return least


@kernel
def trace_breaks(costs: Floats, least: Floats, min_length: int, count: int) -> Integers:
    """For each course, the `count` breaks that reach the cost in `least`. Ties go early."""
    courses, times = len(costs), costs.shape[1] - 1
    breaks = np.zeros((courses, count), np.int64)
    for course in range(courses):
        start = 0
        for placed in range(count):
            left, best = count - placed, math.inf
            for end in range(start + min_length, times - left * min_length + 1):
                total = costs[course, start, end] + least[course, left - 1, end]
                if total < best:
                    best, breaks[course, placed] = total, end
            start = breaks[course, placed]
    return breaks
