"""Where to start, and how often, to find the positions of least stress.

Distances here are scaled to at most 1, and positions have one row an axis.
"""

import numpy as np

from biotempo.comparison.maps import _kernels
from biotempo.core.arrays import Floats

MOST_STARTS = 64
# Starts times the square of the number of points: small maps have the worse local minima.
START_BUDGET = 1_000_000
# Up to this many points, classical scaling is exact. Beyond, it rests on so many pivots.
MOST_EXACT, PIVOTS = 200, 50
EPOCHS = 10
# The reach of annealing, in mean distances: first, and last times the number of points.
FIRST_REACH, LAST_REACH = 1.0, 2.0
TOLERANCE, LARGE_TOLERANCE, RESAMPLE_TOLERANCE = 1e-9, 1e-5, 1e-3
# Below this, a stress or an eigenvalue is rounding error.
PERFECT, NO_VARIANCE = 1e-20, 1e-12
PUBLISHED_STARTS = 5


def by_lbfgs(
    distances: Floats, masses: Floats, dimensions: int, rng: np.random.Generator
) -> Floats:
    """The best of several runs of L-BFGS, from classical scaling and from annealed starts."""
    count = len(masses)
    is_small = count <= MOST_EXACT
    classical = (
        classical_scaling(distances, dimensions)
        if is_small
        else _pivot_scaling(distances, dimensions, rng)
    )
    best, least = classical.copy(), np.inf
    tolerance = TOLERANCE if is_small else LARGE_TOLERANCE
    mean = float(distances.mean())
    if is_small:
        least = _kernels.minimise(distances, masses, best, tolerance)
    reaches = mean * np.geomspace(FIRST_REACH, LAST_REACH / count, EPOCHS * count)
    for start in range(int(np.clip(START_BUDGET // count**2, 1, MOST_STARTS))):
        if least < PERFECT:
            break
        # The first start is only nudged, off any line or plane that descent could not leave.
        positions = classical + rng.normal(0, mean if start else mean / 1000, classical.shape)
        if start % 2 == 0 or not is_small:
            pivots = rng.permuted(np.tile(np.arange(count), (EPOCHS, 1)), axis=1).ravel()
            _kernels.anneal(distances, positions, pivots, reaches)
        if (stress := _kernels.minimise(distances, masses, positions, tolerance)) < least:
            best, least = positions, stress
    return best


def by_descent(
    distances: Floats, masses: Floats, dimensions: int, rng: np.random.Generator
) -> Floats:
    """The published search: the best of five descents from random points."""
    starts = rng.random((PUBLISHED_STARTS, dimensions, len(masses)))
    stresses = [_kernels.descend(distances, masses, start) for start in starts]
    best: Floats = starts[np.nanargmin(stresses)]
    return best


def redrawn(matrices: Floats, positions: Floats) -> Floats:
    """A map of each of many matrices like the one behind `positions`, turned to lie on that map."""
    masses = np.ones(positions.shape[1])
    # From the map itself, points on a line could not pass each other. From afresh they can.
    maps = classical_scaling(matrices, len(positions))
    for matrix, fresh in zip(matrices, maps, strict=True):
        stress, near = (
            _kernels.minimise(matrix, masses, fresh, RESAMPLE_TOLERANCE),
            positions.copy(),
        )
        if (
            stress > PERFECT
            and _kernels.minimise(matrix, masses, near, RESAMPLE_TOLERANCE) < stress
        ):
            fresh[:] = near
    maps -= maps.mean(axis=2, keepdims=True)
    left, _, right = np.linalg.svd(positions @ maps.mT)
    aligned: Floats = left @ right @ maps
    return aligned


def classical_scaling(distances: Floats, dimensions: int) -> Floats:
    """Torgerson's map of a matrix, or of each in a stack. Axes that are not needed stay zero."""
    variances, axes = np.linalg.eigh(_double_centred(distances**2))
    variances[variances < NO_VARIANCE * variances[..., -1:]] = 0
    strongest = (axes * np.sqrt(variances)[..., None, :]).mT[..., ::-1, :]
    return _with_axes(strongest, dimensions)


def _pivot_scaling(distances: Floats, dimensions: int, rng: np.random.Generator) -> Floats:
    """Brandes and Pich's approximation to classical scaling, from a few rows."""
    pivots = rng.choice(len(distances), PIVOTS, replace=False)
    _, strengths, axes = np.linalg.svd(_double_centred(distances[pivots] ** 2), full_matrices=False)
    variances = strengths * np.sqrt(len(distances) / PIVOTS)
    return _with_axes(axes * np.sqrt(variances)[:, None], dimensions)


def _double_centred(squares: Floats) -> Floats:
    centred = squares - squares.mean(axis=-1, keepdims=True)
    products: Floats = (centred.mean(axis=-2, keepdims=True) - centred) / 2
    return products


def _with_axes(positions: Floats, dimensions: int) -> Floats:
    *stack, axes, count = positions.shape
    padded = np.zeros((*stack, dimensions, count))
    padded[..., :axes, :] = positions[..., :dimensions, :]
    return padded
