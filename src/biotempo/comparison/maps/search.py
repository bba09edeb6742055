"""Where to start, and how often, to find the positions of least stress.

Distances here are scaled to at most 1, and positions have one row an axis.
"""

import numpy as np

from biotempo.comparison.maps import _kernels
from biotempo.core.arrays import Floats, Singles

# Up to this many points, every start is followed to its end. Beyond, only the most promising is.
MOST_SMALL = 400
# Starts times the square of the number of points. Small maps have the worse local minima.
START_BUDGET = 1_000_000
MOST_STARTS, LARGE_STARTS, PUBLISHED_STARTS = 64, 5, 5
PIVOTS = 50
# Resamples of a matrix have their leading axes near the span of this many of their mean's.
SHARED_AXES = 10
# Passes over all pairs, and the first and last reach in mean distances. The first two schedules
# find the layout, and the third lets single points hop to better places within it.
SMALL_SCHEDULE, ROUGH_SCHEDULE, FINE_SCHEDULE = (10, 1.0, 0.02), (4, 0.4, 2e-3), (16, 0.06, 1e-3)
TOLERANCE, LARGE_TOLERANCE, RESAMPLE_TOLERANCE = 1e-9, 1e-4, 1e-3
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
    best, mean = classical_scaling(distances, dimensions), distances.mean()
    least = _kernels.minimise(distances, masses, best, TOLERANCE)
    for start in range(min(START_BUDGET // len(masses) ** 2, MOST_STARTS)):
        if least < PERFECT:
            break
        positions = best + rng.normal(0, mean, best.shape)
        # Annealed starts are better on the whole, but tend to the same minimum.
        if start % 2 == 0:
            _anneal(distances, positions, mean, SMALL_SCHEDULE, rng)
        if (stress := _kernels.minimise(distances, masses, positions, TOLERANCE)) < least:
            best, least = positions, stress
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
    _kernels.minimise(distances, masses, best, LARGE_TOLERANCE)
    return best


def _anneal(
    distances: Floats | Singles,
    positions: Floats,
    mean: float,
    schedule: tuple[int, float, float],
    rng: np.random.Generator,
) -> None:
    epochs, first, last = schedule
    pivots = rng.permuted(np.tile(np.arange(len(distances)), (epochs, 1)), axis=1).ravel()
    reaches = mean * first * (last / first) ** (np.arange(len(pivots)) / len(pivots))
    moved = positions.astype(np.float32)
    _kernels.anneal(
        distances.astype(np.float32, copy=False), moved, pivots, reaches.astype(np.float32)
    )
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


def classical_scaling(distances: Floats, dimensions: int) -> Floats:
    """Torgerson's map. Axes that are not needed stay zero."""
    variances, axes = np.linalg.eigh(_double_centred(distances**2))
    return _on_axes(variances, axes, dimensions)


def _scalings_of_resamples(matrices: Floats, dimensions: int) -> Floats:
    """Classical scaling of each, by one step of subspace iteration from the axes of their mean."""
    squares = matrices**2
    shared = np.linalg.eigh(_double_centred(squares.mean(axis=0)))[1][:, -SHARED_AXES:]
    bases = np.linalg.qr(_products_times(squares, shared))[0]
    variances, turns = np.linalg.eigh(bases.mT @ _products_times(squares, bases))
    return _on_axes(variances, bases @ turns, dimensions)


def _products_times(squares: Floats, columns: Floats) -> Floats:
    """`_double_centred(squares) @ columns`, without forming the former."""
    product = squares @ (columns - columns.mean(axis=-2, keepdims=True))
    return np.asarray((product.mean(axis=-2, keepdims=True) - product) / 2)


def _on_axes(variances: Floats, axes: Floats, dimensions: int) -> Floats:
    """Positions along the strongest of some eigenvectors, given in rising order."""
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
