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
def add_moments(
    sums: Floats, rows: Integers, shares: Singles, scales: Singles, means: Floats, variances: Floats
) -> None:
    """Add one process's part to the mixture's first and second moments, in some of their rows.

    `variances` has a row for each of those, or one for all, and is multiplied by `scales`.
    """
    for user, row in enumerate(rows):
        first, second, mean = sums[0, row], sums[1, row], means[user]
        share, scale, variance = shares[user], scales[user], variances[user % len(variances)]
        for new in range(len(mean)):
            weighted = share * mean[new]
            first[new] += weighted
            second[new] += weighted * mean[new] + scale * variance[new]


@kernel
def gap_terms(
    precision: Floats, pull: Floats, missing: Flags, weights: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each feature's ``z'z`` and log determinant, and its predictions' ``v'z`` and ``v'v``."""
    features, times = missing.shape
    predictions = weights.shape[1]
    relief, log_volume = np.zeros(features), np.zeros(features)
    shift, doubt = np.zeros((features, predictions)), np.zeros((features, predictions))
    gaps, factor = np.empty(times, np.int64), np.empty((times, times))
    z, v = np.empty(times), np.empty((times, predictions))
    for feature in range(features):
        row = 0
        for time in range(times):
            if not missing[feature, time]:
                continue
            gaps[row] = time
            pivot = extend_factor(factor, precision, gaps, row)
            z[row] = pull[feature, time]
            for new in range(predictions):
                v[row, new] = weights[time, new]
            for earlier in range(row):
                z[row] -= factor[row, earlier] * z[earlier]
                for new in range(predictions):
                    v[row, new] -= factor[row, earlier] * v[earlier, new]
            z[row] /= pivot
            relief[feature] += z[row] ** 2
            log_volume[feature] += 2 * math.log(pivot)
            for new in range(predictions):
                v[row, new] /= pivot
                shift[feature, new] += v[row, new] * z[row]
                doubt[feature, new] += v[row, new] ** 2
            row += 1
    return relief, log_volume, shift, doubt


@step
def extend_factor(factor: Floats, precision: Floats, gaps: Integers, row: int) -> float:
    """Add a row to the Cholesky factor, and return its diagonal entry."""
    for column in range(row + 1):
        rest = precision[gaps[row], gaps[column]]
        for earlier in range(column):
            rest -= factor[row, earlier] * factor[column, earlier]
        factor[row, column] = math.sqrt(rest) if column == row else rest / factor[column, column]
    return float(factor[row, row])
