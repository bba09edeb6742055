"""The rival explanation of a track: a random walk, seen with localisation error.

Diffusion gives a share f of the variance of a step, and the error (1 - f) / 2 at each end of it.
Blur during the exposure acts as a negative error, so f may exceed 1.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers, Records
from biotempo.core.compiled import kernel

# Blur over a whole frame, with no localisation error, gives this share.
LARGEST_SHARE = 1.5
GRID = 16
# The grid is finest where diffusion is hardest to see.
SHARES = LARGEST_SHARE * np.linspace(0, 1, GRID) ** 3


@kernel
def weigh_walks(
    points: Records, offsets: Integers, models: Records
) -> tuple[Floats, Floats, Floats]:
    """Filter each track's trusted points with every share on the grid.

    Returns, as tracks x axes x grid, the sums of squared z-scores and of log variances; and how
    many points they hold. Each share is scaled to the track's own variance of a bend.
    """
    surprises = np.zeros((len(models), 3, GRID))
    log_variances = np.zeros((len(models), 3, GRID))
    counts = np.zeros(len(models))
    growth, error = SHARES / (3 - SHARES), (1 - SHARES) / 2 / (3 - SHARES)
    p, pp, product = np.empty(GRID), np.empty(GRID), np.empty(GRID)
    for track in range(len(models)):
        path, model = points[offsets[track] : offsets[track + 1]], models[track]
        for axis in range(model.axes):
            scale = model.scale[axis]
            surprise, log_variance = surprises[track, axis], log_variances[track, axis]
            for k in range(GRID):
                p[k], product[k] = path[0].position[axis] / math.sqrt(scale), 1.0
                pp[k] = error[k] + path[0].doubt[axis] / scale
            count, seen = 0, 0.0
            for i in range(1, len(path)):
                if path[i].trust < 0.5:
                    continue
                position = path[i].position[axis] / math.sqrt(scale)
                doubt = min(path[i].doubt[axis] / scale, 1e12)
                dt, seen = path[i].time - seen, path[i].time
                for k in range(GRID):
                    ahead = max(pp[k] + growth[k] * dt, 0.0)
                    # An exposure, and so its blur, is no longer than the interval.
                    variance = max(ahead + max(error[k], -growth[k] * dt / 6) + doubt, 1e-6)
                    miss, precision = position - p[k], 1 / variance
                    p[k] += ahead * precision * miss
                    pp[k] = ahead - ahead * ahead * precision
                    surprise[k] += miss * miss * precision
                    product[k] *= variance
                count += 1
                # One logarithm serves many points, but not so many that the product overflows.
                if count % 16 == 0:
                    for k in range(GRID):
                        log_variance[k] += math.log(product[k])
                        product[k] = 1.0
            for k in range(GRID):
                log_variance[k] += math.log(product[k]) + count * math.log(scale)
            counts[track] = count
    return surprises, log_variances, counts
