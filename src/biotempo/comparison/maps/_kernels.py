"""Three ways to lower Sammon's stress.

For given distances d, map distances e, and points that stand for m objects each, the stress is

    E = sum over pairs i < j of m_i m_j (d_ij - e_ij)^2 / d_ij,

here without its constant divisor. A pair with d = 0 has no weight. Positions have one row an axis,
so that the loops over points vectorise in any dimension.
"""

import numpy as np

from biotempo.core.arrays import Floats, Integers, Singles
from biotempo.core.compiled import kernel, step

# Added to squared distances, so that points in one place never divide by zero.
TINY = 1e-30
HISTORY = 8
MOST_ITERATIONS = 2000
MOST_HALVINGS = 30
ARMIJO = 1e-4
# One small gain can be a poor step, and several are convergence.
PATIENCE = 3

# The published iteration.
DESCENT_FACTOR, DESCENT_TOLERANCE, DESCENT_STEPS = 0.2, 1e-4, 1000


@step
def _squares_from(
    positions: Floats | Singles, point: int, first: int, squares: Floats | Singles
) -> None:
    """Squared map distances from a point to those from `first` on."""
    for j in range(len(squares)):
        squares[j] = TINY
    for axis in range(len(positions)):
        own, others = positions[axis, point], positions[axis, first:]
        for j in range(len(squares)):
            squares[j] += (others[j] - own) ** 2


@kernel
def stress_and_gradient(
    distances: Floats, masses: Floats, positions: Floats, gradient: Floats, scratch: Floats
) -> float:
    """Return E, and fill `gradient` with half of its derivatives."""
    gradient.fill(0.0)
    stress = 0.0
    for i in range(len(masses) - 1):
        given, mass, pulls = distances[i, i + 1 :], masses[i + 1 :], scratch[i + 1 :]
        _squares_from(positions, i, i + 1, pulls)
        own_mass = masses[i]
        for j in range(len(pulls)):
            d, e = given[j], np.sqrt(pulls[j])
            pull = own_mass * mass[j] * (e - d) / (d * e) if d > 0 else 0.0
            stress += pull * e * (e - d)
            pulls[j] = pull
        for axis in range(len(positions)):
            own, others, slopes = (
                positions[axis, i],
                positions[axis, i + 1 :],
                gradient[axis, i + 1 :],
            )
            total = 0.0
            for j in range(len(pulls)):
                force = pulls[j] * (others[j] - own)
                slopes[j] += force
                total += force
            gradient[axis, i] -= total
    return stress


@kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


@kernel
def _combine(target: Floats, base: Floats, factor: float, added: Floats) -> None:
    for k in range(len(target)):
        target[k] = base[k] + factor * added[k]


@step
def _fill_compliance(distances: Floats, masses: Floats, compliance: Floats) -> None:
    """The preconditioner: for each coordinate, one over the weight of its point's pairs."""
    count = len(masses)
    for i in range(count):
        weight = TINY
        for j in range(count):
            weight += masses[j] / distances[i, j] if distances[i, j] > 0 else 0.0
        for k in range(i, len(compliance), count):
            compliance[k] = 1 / (masses[i] * weight)


@step
def _apply_inverse_hessian(
    vector: Floats, moves: Floats, changes: Floats, stored: int, compliance: Floats, work: Floats
) -> None:
    """The two loops of L-BFGS, in place."""
    oldest = max(stored - HISTORY, 0)
    for age in range(stored - 1, oldest - 1, -1):
        k = age % HISTORY
        work[k] = _dot(moves[k], vector) / _dot(moves[k], changes[k])
        _combine(vector, vector, -work[k], changes[k])
    scale = 1.0
    if stored:
        move, change = moves[(stored - 1) % HISTORY], changes[(stored - 1) % HISTORY]
        curvature = 0.0
        for k in range(len(vector)):
            curvature += change[k] ** 2 * compliance[k]
        scale = _dot(move, change) / curvature
    for k in range(len(vector)):
        vector[k] *= scale * compliance[k]
    for age in range(oldest, stored):
        k = age % HISTORY
        back = _dot(changes[k], vector) / _dot(moves[k], changes[k])
        _combine(vector, vector, work[k] - back, moves[k])


@kernel
def minimise(distances: Floats, masses: Floats, positions: Floats, tolerance: float) -> float:
    """Move `positions` by L-BFGS until E falls by less than `tolerance` of itself. Returns E.

    A comparison redraws its small maps thousands of times, and SciPy's L-BFGS takes 10 to 50 times
    as long on each: seconds of waiting, in place of a tenth of one.
    """
    size = positions.size
    vectors = np.empty((2 * HISTORY + 5, size))
    moves, changes = vectors[5 : 5 + HISTORY], vectors[5 + HISTORY :]
    gradient, last_gradient, last, uphill = vectors[0], vectors[1], vectors[2], vectors[3]
    compliance, flat, slopes = (
        vectors[4],
        positions.reshape(size),
        gradient.reshape(positions.shape),
    )
    scratch, work = np.empty(len(masses)), np.empty(HISTORY)
    _fill_compliance(distances, masses, compliance)
    stress = stress_and_gradient(distances, masses, positions, slopes, scratch)
    # As a literal 0, it would have a second copy of the two loops compiled.
    stored, stalls = int(np.int64(0)), 0
    for _ in range(MOST_ITERATIONS):
        for k in range(size):
            last[k], last_gradient[k], uphill[k] = flat[k], gradient[k], gradient[k]
        _apply_inverse_hessian(uphill, moves, changes, stored, compliance, work)
        previous, slope, length = stress, 2 * _dot(uphill, gradient), 1.0
        for _ in range(MOST_HALVINGS):
            _combine(flat, last, -length, uphill)
            stress = stress_and_gradient(distances, masses, positions, slopes, scratch)
            if stress <= previous - ARMIJO * length * slope:
                break
            length /= 2
        if not stress < previous:
            _combine(flat, last, 0.0, last)
            return previous
        stalls = stalls + 1 if previous - stress < tolerance * stress else 0
        if stalls == PATIENCE:
            break
        # Without positive curvature, a step would spoil the estimate of the Hessian.
        if _dot(last_gradient, uphill) > _dot(gradient, uphill):
            _combine(moves[stored % HISTORY], flat, -1.0, last)
            _combine(changes[stored % HISTORY], gradient, -1.0, last_gradient)
            stored += 1
    return stress


@kernel
def anneal(distances: Singles, positions: Singles, pivots: Integers, reaches: Singles) -> None:
    """Stochastic descent: each pivot in turn draws all other points toward their distances from it.

    A pair nearer than the step's reach is set right at once, and one further off in proportion.
    Long reaches carry points across the ridges that L-BFGS would stop at. Single precision is ample
    for a start, and twice as fast.
    """
    shifts = np.empty(len(distances), np.float32)
    for turn in range(len(pivots)):
        pivot, reach = pivots[turn], reaches[turn]
        given = distances[pivot]
        _squares_from(positions, pivot, 0, shifts)
        for j in range(len(shifts)):
            d, e = given[j], np.sqrt(shifts[j])
            shifts[j] = reach * (d - e) / (max(d, reach) * e)
        for axis in range(len(positions)):
            own, others = positions[axis, pivot], positions[axis]
            for j in range(len(shifts)):
                others[j] += shifts[j] * (others[j] - own)


@kernel
def descend(distances: Floats, masses: Floats, positions: Floats) -> float:
    """Sammon's iteration: each coordinate moves by f times E' / |E''|. Returns the last E."""
    gradient, squares = np.empty(positions.shape), np.empty(len(masses))
    stress = stress_and_gradient(distances, masses, positions, gradient, squares)
    for _ in range(DESCENT_STEPS):
        for i in range(len(masses)):
            _squares_from(positions, i, 0, squares)
            for axis in range(len(positions)):
                curvature = 0.0
                for j in range(len(masses)):
                    across = 1 - (positions[axis, j] - positions[axis, i]) ** 2 / squares[j]
                    bend = 1 / distances[i, j] - across / np.sqrt(squares[j])
                    curvature += masses[j] * bend if distances[i, j] > 0 else 0.0
                gradient[axis, i] /= masses[i] * abs(curvature) + TINY
        flat = positions.reshape(positions.size)
        _combine(flat, flat, -DESCENT_FACTOR, gradient.reshape(positions.size))
        previous = stress
        stress = stress_and_gradient(distances, masses, positions, gradient, squares)
        if abs(previous - stress) <= DESCENT_TOLERANCE * previous:
            break
    return stress
