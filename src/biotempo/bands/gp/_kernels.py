"""The sums of a mixture, and what missing values change in a process solved for all times.

Let M be a feature's missing times, y its values with 0 there, and L the Cholesky factor of the
block ``P[M, M]`` of the precision. With ``z = L^-1 (P y)[M]``, and ``v = L^-1 w[M]`` for a
prediction's weights w, integrating the missing values out lowers the misfit by ``z'z``, raises
the log volume by ``log det P[M, M]``, lowers the prediction by ``v'z`` and raises its variance
by ``v'v``. The cost depends on the size of the gap, so no pattern of gaps is solved anew.
"""

import math

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Singles
from biotempo.core.compiled import kernel, step


@kernel
def allow_for_gaps(
    precisions: Floats, values: Floats, missing: Flags, misfits: Floats, log_volumes: Floats
) -> None:
    """Correct the misfits and log volumes, which are processes x features."""
    times = values.shape[1]
    gaps, factor, z = np.empty(times, np.int64), np.empty((times, times)), np.empty(times)
    for feature in range(len(values)):
        count = list_gaps(missing[feature], gaps)
        for process in range(len(precisions) if count else 0):
            solve_gaps(precisions[process], values[feature], gaps[:count], factor, z)
            for gap in range(count):
                misfits[process, feature] -= z[gap] ** 2
                log_volumes[process, feature] += 2 * math.log(factor[gap, gap])


@kernel
def mixed_moments(
    precisions: Floats,
    weights: Singles,
    spreads: Singles,
    values: Floats,
    missing: Flags,
    shares: Singles,
    scales: Singles,
) -> tuple[Floats, Floats]:
    """Features x new times: the mean and variance of the mixture of the processes' predictions.

    Each process has `weights` (times x new times) and `spreads`, its variances over sigma^2.
    `shares` and `scales` are features x processes: the posterior, and that times sigma^2.
    """
    (features, times), new = values.shape, weights.shape[2]
    means, variances = np.zeros((features, new)), np.zeros((features, new))
    gaps, factor, z = np.empty(times, np.int64), np.empty((times, times)), np.empty(times)
    own, spread = np.empty(new, np.float32), np.empty(new, np.float32)
    v = np.empty((times, new), np.float32)
    for feature in range(features):
        count, total = list_gaps(missing[feature], gaps), 0.0
        mean, square = means[feature], variances[feature]
        for process in range(len(weights)):
            share, scale = shares[feature, process], scales[feature, process]
            if not share:
                continue
            total += share
            weigh(values[feature], weights[process], own)
            for at in range(new):
                spread[at] = spreads[process, at]
            if count:
                solve_gaps(precisions[process], values[feature], gaps[:count], factor, z)
                predict_across_gaps(weights[process], gaps[:count], factor, z, v, own, spread)
            for at in range(new):
                weighted = np.float64(share) * own[at]
                mean[at] += weighted
                square[at] += weighted * own[at] + scale * spread[at]
        for at in range(new):
            mean[at] /= total
            square[at] = max(square[at] / total - mean[at] ** 2, 0.0)
    return means, variances


@step
def weigh(values: Floats, weights: Singles, sums: Singles) -> None:
    """``values @ weights``. Four rows at a time spare most of the writes to memory."""
    for at in range(len(sums)):
        sums[at] = 0.0
    whole = len(values) - len(values) % 4
    for i in range(0, whole, 4):
        a, b = np.float32(values[i]), np.float32(values[i + 1])
        c, d = np.float32(values[i + 2]), np.float32(values[i + 3])
        for at in range(len(sums)):
            first = a * weights[i, at] + b * weights[i + 1, at]
            sums[at] += first + c * weights[i + 2, at] + d * weights[i + 3, at]
    for i in range(whole, len(values)):
        a = np.float32(values[i])
        for at in range(len(sums)):
            sums[at] += a * weights[i, at]


@step
def list_gaps(missing: Flags, gaps: Integers) -> int:
    """Write the missing times into `gaps`, and count them."""
    count = 0
    for time in range(len(missing)):
        if missing[time]:
            gaps[count] = time
            count += 1
    return count


@step
def solve_gaps(
    precision: Floats, values: Floats, gaps: Integers, factor: Floats, z: Floats
) -> None:
    """Fill in L and z, a row at a time."""
    for row in range(len(gaps)):
        for column in range(row + 1):
            rest = precision[gaps[row], gaps[column]]
            for earlier in range(column):
                rest -= factor[row, earlier] * factor[column, earlier]
            is_pivot = column == row
            factor[row, column] = math.sqrt(rest) if is_pivot else rest / factor[column, column]
        rest = 0.0
        for time in range(len(values)):
            rest += precision[gaps[row], time] * values[time]
        for earlier in range(row):
            rest -= factor[row, earlier] * z[earlier]
        z[row] = rest / factor[row, row]


@step
def predict_across_gaps(
    weights: Singles,
    gaps: Integers,
    factor: Floats,
    z: Floats,
    v: Singles,
    mean: Singles,
    spread: Singles,
) -> None:
    """Fill in v, and correct one process's prediction by it."""
    for row in range(len(gaps)):
        for at in range(len(mean)):
            v[row, at] = weights[gaps[row], at]
        for earlier in range(row):
            entry = np.float32(factor[row, earlier])
            for at in range(len(mean)):
                v[row, at] -= entry * v[earlier, at]
        inverse, pull = np.float32(1 / factor[row, row]), np.float32(z[row])
        for at in range(len(mean)):
            v[row, at] *= inverse
            mean[at] -= v[row, at] * pull
            spread[at] += v[row, at] * v[row, at]
