"""The likelihood of a stretch of track as a random walk, seen with localisation error.

Diffusion gives a share f of the variance of a step, and the error (1 - f) / 2 at each end of it.
Blur during the exposure acts as a negative error, so f may exceed 1.
"""

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.core.compiled import kernel, step

# Blur over a whole frame, with no localisation error, gives this share.
LARGEST_SHARE = 1.5
GRID = 16
# The grid is finest where diffusion is hardest to see.
SHARES = LARGEST_SHARE * np.linspace(0, 1, GRID) ** 3
ERRORS = (1 - SHARES) / 2


@step
def weigh_axis(path: Records, axis: int, squares: Floats, log_variances: Floats) -> int:
    """Add up one axis's squared z-scores and log variances. Returns how many steps they hold."""
    p, pp, product = np.full(GRID, path[0].position[axis]), ERRORS.copy(), np.ones(GRID)
    count, seen = 0, path[0].time
    for point in path[1:]:
        if point.stray:
            continue
        position, dt, seen = point.position[axis], point.time - seen, point.time
        if point.wild >= 0.5:
            for k in range(GRID):
                p[k], pp[k] = position, ERRORS[k]
            continue
        for k in range(GRID):
            ahead = max(pp[k] + SHARES[k] * dt, 0.0)
            # An exposure, and so its blur, is no longer than the interval.
            variance = max(ahead + max(ERRORS[k], -SHARES[k] * dt / 6), 1e-6)
            miss, precision = position - p[k], 1 / variance
            p[k] += ahead * precision * miss
            pp[k] = ahead - ahead * ahead * precision
            squares[k] += miss * miss * precision
            product[k] *= variance
        count += 1
        # One logarithm serves many points, but not so many that the product overflows.
        if count % 32 == 0:
            for k in range(GRID):
                log_variances[k] += np.log(product[k])
                product[k] = 1.0
    for k in range(GRID):
        log_variances[k] += np.log(product[k])
    return count


@kernel
def weigh_walks(
    points: Records, starts: Integers, stops: Integers, used: Flags
) -> tuple[Floats, Floats, Floats]:
    """Filter each stretch of points with every share on the grid, for steps of unit variance.

    Returns, as stretches x axes x grid, the sums of squared z-scores and of log variances on the
    axes that are `used`; and how many steps they hold.
    """
    shape = (len(used), used.shape[1], GRID)
    squares, log_variances, counts = np.zeros(shape), np.zeros(shape), np.zeros(len(used))
    for row in range(len(used)):
        path = points[starts[row] : stops[row]]
        for axis in range(used.shape[1]):
            if used[row, axis]:
                counts[row] = weigh_axis(path, axis, squares[row, axis], log_variances[row, axis])
    return squares, log_variances, counts
