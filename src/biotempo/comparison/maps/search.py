"""Where to start, and how often, to find the positions of least stress.

Distances here are scaled to at most 1, and positions have one row an axis.
"""

import numpy as np
from scipy.spatial.distance import cdist

from biotempo.comparison.maps import _kernels
from biotempo.core.arrays import Floats, Singles

# Up to this many points, L-BFGS follows every start. Beyond, only the most promising.
MOST_SMALL = 400
# Starts times the square of the number of points. Small maps have the worse local minima.
START_BUDGET = 500_000
FEWEST_STARTS, MOST_STARTS, LARGE_STARTS, PUBLISHED_STARTS = 8, 96, 5, 5
PIVOTS = 50
# Resamples of a matrix have their leading axes near the span of this many of their mean's.
SHARED_AXES = 10
# Passes over all pairs, and the first and last reach in mean distances. The first schedule of each
# pair finds a layout, and the second lets single points hop to better places within it.
SMALL_SCHEDULES = (20, 0.6, 0.01), (20, 0.3, 0.01)
ROUGH_SCHEDULE, FINE_SCHEDULE = (4, 0.4, 2e-3), (16, 0.06, 1e-3)
TOLERANCE, ROUGH_TOLERANCE, RESAMPLE_TOLERANCE = 1e-9, 1e-4, 1e-3
# Below this, a stress or an eigenvalue is rounding error.
PERFECT, NO_VARIANCE = 1e-20, 1e-12


def by_lbfgs(
    distances: Floats, masses: Floats, dimensions: int, rng: np.random.Generator
) -> Floats:
    """The best of several runs of L-BFGS, from classical scaling and from random starts."""
    search = _small_search if len(masses) <= MOST_SMALL else _large_search
    return search(distances, masses, dimensions, rng)


def _small_search(
    distances: Floats, masses: Floats, dimensions: int, rng: np.random.Generator
) -> Floats:
    mean, rounded = distances.mean(), distances.astype(np.float32)
    best = _pivot_scaling(distances, dimensions, rng)
    least = _kernels.minimise(distances, masses, best, ROUGH_TOLERANCE)
    starts = np.clip(START_BUDGET // len(masses) ** 2, FEWEST_STARTS, MOST_STARTS)
    for spread, schedule in zip((mean, 0), SMALL_SCHEDULES, strict=True):
        for _ in range(starts // 2 if least > PERFECT else 0):
            positions = rng.normal(best, spread)
            _anneal(rounded, positions, mean, schedule, rng)
            if (stress := _kernels.minimise(distances, masses, positions, ROUGH_TOLERANCE)) < least:
                best, least = positions, stress
    _kernels.minimise(distances, masses, best, TOLERANCE)
    return best


def _large_search(
    distances: Floats, masses: Floats, dimensions: int, rng: np.random.Generator
) -> Floats:
    mean, rounded = distances.mean(), distances.astype(np.float32)
    starts = rng.normal(0, mean, (LARGE_STARTS, dimensions, len(masses)))
    # A little noise frees the classical start from any line or plane that it lies in.
    starts[0] = _pivot_scaling(distances, dimensions, rng) + starts[0] / 1000
    stresses, unused = [], (np.empty_like(starts[0]), np.empty_like(masses))
    for start in starts:
        _anneal(rounded, start, mean, ROUGH_SCHEDULE, rng)
        stresses.append(_kernels.stress_and_gradient(distances, masses, start, *unused))
    best: Floats = starts[np.argmin(stresses)]
    _anneal(rounded, best, mean, FINE_SCHEDULE, rng)
    _kernels.minimise(distances, masses, best, ROUGH_TOLERANCE)
    return best


def _anneal(
    distances: Singles,
    positions: Floats,
    mean: float,
    schedule: tuple[int, float, float],
    rng: np.random.Generator,
) -> None:
    epochs, first, last = schedule
    pivots = rng.permuted(np.tile(np.arange(len(distances)), (epochs, 1)), axis=1).ravel()
    reaches = mean * first * (last / first) ** (np.arange(len(pivots)) / len(pivots))
    moved = positions.astype(np.float32)
    _kernels.anneal(distances, moved, pivots, reaches.astype(np.float32))
    positions[:] = moved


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
    maps = _scalings_of_resamples(matrices, len(positions))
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


def _scalings_of_resamples(matrices: Floats, dimensions: int) -> Floats:
    """Classical scaling of each, by one step of subspace iteration from the axes of their mean."""
    squares = matrices**2
    shared = np.linalg.eigh(_double_centred(squares.mean(axis=0)))[1][:, -SHARED_AXES:]
    bases = np.linalg.qr(_products_times(squares, shared))[0]
    variances, turns = np.linalg.eigh(bases.mT @ _products_times(squares, bases))
    return _on_axes(variances, bases @ turns, dimensions)


def _products_times(squares: Floats, columns: Floats) -> Floats:
    """`_double_centred(squares) @ columns`, without forming the former."""
    # NumPy's mean along a middle axis is several times as slow as this product.
    averaging = np.full((1, squares.shape[-1]), 1 / squares.shape[-1])
    product = squares @ (columns - averaging @ columns)
    return np.asarray((averaging @ product - product) / 2)


def _on_axes(variances: Floats, axes: Floats, dimensions: int) -> Floats:
    """Positions along the strongest of some eigenvectors, given in rising order. Others are 0."""
    variances[variances < NO_VARIANCE * variances[..., -1:]] = 0
    strongest = (axes * np.sqrt(variances)[..., None, :]).mT[..., ::-1, :][..., :dimensions, :]
    *stack, found, count = strongest.shape
    padded = np.zeros((*stack, dimensions, count))
    padded[..., :found, :] = strongest
    return padded


def _pivot_scaling(distances: Floats, dimensions: int, rng: np.random.Generator) -> Floats:
    """Classical scaling, which for many points is approximated from a few rows (Brandes, Pich)."""
    pivots = rng.choice(len(distances), min(PIVOTS, len(distances)), replace=False)
    _, strengths, axes = np.linalg.svd(_double_centred(distances[pivots] ** 2), full_matrices=False)
    positions = _on_axes(strengths[::-1], axes[::-1].T, dimensions)
    # At this scale, points on a line are placed exactly.
    return np.asarray(
        positions * distances[pivots].sum() / cdist(positions.T[pivots], positions.T).sum()
    )


def _double_centred(squares: Floats) -> Floats:
    centred = squares - squares.mean(axis=-1, keepdims=True)
    products: Floats = (centred.mean(axis=-2, keepdims=True) - centred) / 2
    return products
