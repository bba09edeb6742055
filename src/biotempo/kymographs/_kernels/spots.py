"""Place one particle in each of a run of rows, and draw its light.

The image z has been filtered by the particles' own profile and has unit noise. A particle of height
a at x then has the log likelihood ratio a z(x) - a^2 / 2.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Singles
from biotempo.core.compiled import kernel, step

# A particle's height is the median over this many rows, which outlasts a crossing.
STEADY_ROWS = 31
# Places tried on either side of the expected one, and how far they reach in prior deviations.
TRIALS, TRIAL_REACH = 7, 3.0


@step
def _at(row: Singles, x: float) -> float:
    """Interpolate by a parabola through the three nearest pixels."""
    middle = min(max(int(x + 0.5), 1), len(row) - 2)
    u = min(max(x - middle, -1.0), 1.0)
    before, at, after = row[middle - 1], row[middle], row[middle + 1]
    return float(at + 0.5 * u * (after - before + u * (after - 2 * at + before)))


@kernel
def sample(z: Singles, places: Floats, shift: float) -> Floats:
    """The value beside one place in each row."""
    values = np.empty(len(places))
    for t in range(len(places)):
        values[t] = _at(z[t], places[t] + shift)
    return values


@kernel
def running_median(values: Floats) -> Floats:
    """The median of the nearest `STEADY_ROWS` values, from a window that is kept sorted."""
    size = min(STEADY_ROWS, len(values))
    window, medians = np.empty(size), np.empty(len(values))
    for last in range(len(values)):
        hole = min(last, size - 1)
        if last >= size:
            while hole and window[hole] != values[last - size]:
                hole -= 1
            for i in range(hole, size - 1):
                window[i] = window[i + 1]
            hole = size - 1
        while hole and window[hole - 1] > values[last]:
            window[hole] = window[hole - 1]
            hole -= 1
        window[hole] = values[last]
        if last >= size - 1:
            first = 0 if last == size - 1 else last - size // 2
            for t in range(first, len(values) if last == len(values) - 1 else last - size // 2 + 1):
                medians[t] = window[size // 2]
    return medians


@kernel
def locate(z: Singles, expected: Floats, scatter: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """Posterior mean and variance of each place, under a normal prior about the expected one."""
    places, variances = np.empty(len(expected)), np.empty(len(expected))
    fits = np.empty(2 * TRIALS + 1)
    for t in range(len(expected)):
        spacing, top = scatter[t] * TRIAL_REACH / TRIALS, -math.inf
        for k in range(-TRIALS, TRIALS + 1):
            fit = heights[t] * _at(z[t], expected[t] + k * spacing)
            fits[k + TRIALS] = fit - 0.5 * (k * TRIAL_REACH / TRIALS) ** 2
            top = max(top, fits[k + TRIALS])
        total = first = second = 0.0
        for k in range(-TRIALS, TRIALS + 1):
            weight = math.exp(fits[k + TRIALS] - top)
            total, first, second = total + weight, first + weight * k, second + weight * k * k
        mean = first / total
        places[t] = min(max(expected[t] + mean * spacing, 0.0), z.shape[1] - 1.0)
        variances[t] = (second / total - mean * mean + 1 / 12) * spacing**2
    return places, variances


@kernel
def move_light(
    source: Singles, sink: Singles, places: Floats, heights: Floats, widths: tuple[float, float]
) -> None:
    """Move a Gaussian, with a width for each side, from each row of one image to the other."""
    for t in range(len(places)):
        left, right = int(places[t] - 3 * widths[0]), int(places[t] + 3 * widths[1]) + 2
        for x in range(max(left, 0), min(right, source.shape[1])):
            width = widths[0] if x < places[t] else widths[1]
            light = heights[t] * math.exp(-0.5 * ((x - places[t]) / width) ** 2)
            source[t, x] -= light
            sink[t, x] += light
