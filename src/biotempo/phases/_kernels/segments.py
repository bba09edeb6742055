"""Costs of every segment of a course, and the segmentations of least cost.

Each kernel takes a stack of courses, because the data and the random draws are all treated
alike. ``costs[course, start, end]`` is the cost of the times ``start .. end - 1``, in single
precision, as a hundred tables of a long course are held at once.
"""

import math

import numpy as np
from numpy.typing import NDArray

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel, step

Costs = NDArray[np.float32]


@kernel
def level_costs(grams: Floats) -> Costs:
    """Scatter about the segment's mean: trace(block) - sum(block) / length."""
    courses, times, _ = grams.shape
    costs = np.zeros((courses, times + 1, times + 1), np.float32)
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
def log_determinants(factors: Floats) -> Costs:
    """Log determinant of every diagonal block, from upper Cholesky factors, which it overwrites.

    One factor gives every end for its start, and a rank-one update moves the start on, so the
    whole table takes cubic time.
    """
    courses, times, _ = factors.shape
    costs = np.zeros((courses, times + 1, times + 1), np.float32)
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
def least_costs(costs: Costs, min_length: int, max_breaks: int) -> Floats:
    """``least[course, breaks, end]``: the least cost of the times before `end`."""
    courses, times = len(costs), costs.shape[1] - 1
    least = np.full((courses, max_breaks + 1, times + 1), math.inf)
    for course in range(courses):
        for end in range(min_length, times + 1):
            least[course, 0, end] = costs[course, 0, end]
        for start in range(min_length, times - min_length + 1):
            # Unsigned positions need no check for wrapping round, so the last loop vectorises.
            first_end, past_ends = np.uint64(start + min_length), np.uint64(times + 1)
            for breaks in range(1, min(max_breaks, start // min_length) + 1):
                before = least[course, breaks - 1, start]
                for end in range(first_end, past_ends):
                    total, best = before + costs[course, start, end], least[course, breaks, end]
                    least[course, breaks, end] = total if total < best else best
    return least


@kernel
def trace_breaks(costs: Costs, least: Floats, min_length: int, count: int) -> Integers:
    """For each course, the `count` breaks that reach the cost in `least`. Ties go early."""
    courses, times = len(costs), costs.shape[1] - 1
    breaks = np.zeros((courses, count), np.int64)
    for course in range(courses):
        end = times
        for earlier in range(count - 1, -1, -1):
            best = math.inf
            for start in range((earlier + 1) * min_length, end - min_length + 1):
                total = least[course, earlier, start] + costs[course, start, end]
                if total < best:
                    best, breaks[course, earlier] = total, start
            end = breaks[course, earlier]
    return breaks
