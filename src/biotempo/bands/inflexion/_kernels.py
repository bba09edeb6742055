"""The distribution of the guide points over all plausible paths.

A guide point is held as its height above its interval's chord, over a third of the interval's
length. With p and q for an interval's two guides, and D for the data's own bend (change of slope)
at a measured point, the path bends by ``q - 2 p`` and ``p - 2 q`` at the guides, and by
``q + p' + D`` at the measured point, where p' is the next interval's first guide.

No path has fewer inflexions than the data, so a plausible one has the same signs in the same
order. The number of inflexions used so far therefore gives the current sign too, and it stays
within a few of the data's own count. That number is the state of a pass along the guides; a
second pass runs over the mirrored data.
"""

import math

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel, step

# A guide's states count from two below the data's inflexions at the nearest measured point.
STATES, BELOW = 4, 2


@kernel
def direct_quantiles(
    bends: Floats, bounds: Floats, levels: Floats, cells: int
) -> tuple[Floats, Floats]:
    """Quantiles (series x guides x levels), and the log of each series' share of plausible paths.

    `bends` is series x measured points, with 0 at the ends and nowhere else. `bounds` is series x
    guides x 2: the envelope. `levels` has an increasing row for each series.
    """
    series, guides = bounds.shape[:2]
    quantiles, log_shares = np.empty((series, guides, levels.shape[1])), np.empty(series)
    edges, mirrored = np.empty((guides, cells + 1)), np.empty((guides, cells + 1))
    forward, backward = np.empty((guides, STATES, cells)), np.empty((guides, STATES, cells))
    below = np.empty(cells + 1)
    for one in range(series):
        for guide in range(guides):
            cut_cells(edges[guide], bounds[one, guide], bends[one], guide // 2)
            for edge in range(cells + 1):
                mirrored[guides - 1 - guide, edge] = edges[guide, edge]
        log_shares[one] = sweep(bends[one], edges, forward)
        sweep(bends[one, ::-1].copy(), mirrored, backward)
        for guide in range(guides):
            join(forward[guide], backward[guides - 1 - guide], edges[guide], below)
            invert(below, edges[guide], levels[one], quantiles[one, guide])
    return quantiles, log_shares


@step
def cut_cells(edges: Floats, bounds: Floats, bends: Floats, interval: int) -> None:
    """Cut an envelope into cells, which are finer near the chord if one end hardly bends.

    Beside three nearly collinear points, every plausible path keeps close to the chord, and
    equal cells would miss them all.
    """
    left, right = abs(bends[interval]), abs(bends[interval + 1])
    fine = 2 * (min(left, right) if left and right else left + right)
    cells = len(edges) - 1
    first, last = math.asinh(bounds[0] / fine), math.asinh(bounds[1] / fine)
    growth, ratio = math.exp(first), math.exp((last - first) / cells)
    for edge in range(cells + 1):
        edges[edge] = fine * (growth - 1 / growth) / 2
        growth *= ratio


@kernel
def sweep(bends: Floats, edges: Floats, mass: Floats) -> float:
    """Fill guides x states x cells with the chance of a path so far; return its log total."""
    guides, _, cells = mass.shape
    used = inflexions_so_far(bends)
    starts_up = bends[1] > 0
    below = np.zeros((STATES, cells + 2))
    mass.fill(0.0)
    mass[0, BELOW].fill(1.0)
    log_share = 0.0
    for guide in range(guides):
        point = (guide + 1) // 2
        if guide % 2:
            cross_interval(below, edges, guide, used[point - 1], used[point], starts_up, mass)
        elif guide:
            cross_point(below, edges, guide, bends[point], used[point], starts_up, mass)
        # A state past the data's total can only grow.
        allowed = min(STATES, used[-1] - used[point] + BELOW + 1)
        log_share += math.log(accumulate(mass[guide], edges[guide], allowed, below))
    return log_share


@step
def inflexions_so_far(bends: Floats) -> Integers:
    """The data's own count, up to each measured point."""
    used = np.zeros(len(bends), np.int64)
    for point in range(2, len(bends)):
        turns = bends[point] != 0 and (bends[point] > 0) != (bends[point - 1] > 0)
        used[point] = used[point - 1] + turns
    return used


@step
def after_bend(count: int, is_up: bool, starts_up: bool) -> int:
    """The number of inflexions once a path has bent up or down."""
    return count + (is_up != (starts_up != (count % 2 == 1)))


@step
def cross_interval(
    below: Floats, edges: Floats, guide: int, used: int, next_used: int, up: bool, mass: Floats
) -> None:
    """From p to q. The two bends change sign where p is q / 2 and 2 q."""
    cells, source, target = mass.shape[2], edges[guide - 1], edges[guide]
    places, low_cell, high_cell = np.empty((2, cells)), 0, 0
    for cell in range(cells):
        q = (target[cell] + target[cell + 1]) / 2
        low_cell, low_part = locate(source, min(q / 2, 2 * q), low_cell)
        high_cell, high_part = locate(source, max(q / 2, 2 * q), high_cell)
        places[0, cell], places[1, cell] = low_cell + low_part, high_cell + high_part
    for state in range(1, STATES):
        total, count, offset = below[state, cells], used + state - BELOW, BELOW - next_used
        if not total:
            continue
        rising, falling = after_bend(count, True, up), after_bend(count, False, up)
        up_down, down_up = after_bend(rising, False, up), after_bend(falling, True, up)
        for cell in range(cells):
            low = mass_below(below, state, places[0, cell])
            high = mass_below(below, state, places[1, cell])
            between = rising if target[cell] + target[cell + 1] < 0 else falling
            deposit(mass, guide, cell, up_down + offset, low)
            deposit(mass, guide, cell, between + offset, high - low)
            deposit(mass, guide, cell, down_up + offset, total - high)


@step
def cross_point(
    below: Floats, edges: Floats, guide: int, bend: float, used: int, up: bool, mass: Floats
) -> None:
    """From q to p'. The bend between them changes sign where q is -p' - D."""
    cells, source, target = mass.shape[2], edges[guide - 1], edges[guide]
    places, at = np.empty(cells), 0
    for cell in range(cells):
        p = (target[cells - 1 - cell] + target[cells - cell]) / 2
        at, part = locate(source, -p - bend, at)
        places[cells - 1 - cell] = at + part
    for state in range(STATES):
        total, count, offset = below[state, cells], used + state - BELOW, BELOW - used
        if not total:
            continue
        rising, falling = after_bend(count, True, up), after_bend(count, False, up)
        for cell in range(cells):
            down = mass_below(below, state, places[cell])
            deposit(mass, guide, cell, falling + offset, down)
            deposit(mass, guide, cell, rising + offset, total - down)


@step
def locate(edges: Floats, value: float, cell: int) -> tuple[int, float]:
    """The cell that holds a value, searching up from `cell`, and the part of it that is lower."""
    while cell < len(edges) - 2 and edges[np.uintp(cell + 1)] < value:
        cell += 1
    low, high = edges[np.uintp(cell)], edges[np.uintp(cell + 1)]
    return cell, min(max((value - low) / (high - low), 0.0), 1.0)


@step
def mass_below(below: Floats, state: int, place: float) -> float:
    """The mass of a state under a place, which is counted in cells."""
    # Unsigned positions need no check for wrapping round.
    cell, part = np.uintp(place), place - int(place)
    return float((1 - part) * below[state, cell] + part * below[state, cell + np.uintp(1)])


@step
def deposit(mass: Floats, guide: int, cell: int, state: int, amount: float) -> None:
    """Add to a state, unless the path has used too many inflexions."""
    if state < STATES:
        mass[guide, np.uintp(state), cell] += max(amount, 0.0)


@step
def accumulate(mass: Floats, edges: Floats, allowed: int, below: Floats) -> float:
    """Weigh a guide's cells by their width, fill `below` with running sums, and scale both to 1."""
    cells, total = mass.shape[1], 0.0
    for state in range(STATES):
        scale = (state < allowed) / (edges[cells] - edges[0])
        for cell in range(cells):
            mass[state, cell] *= scale * (edges[cell + 1] - edges[cell])
            total += mass[state, cell]
    for state in range(STATES):
        running = 0.0
        for cell in range(cells):
            mass[state, cell] /= total
            running += mass[state, cell]
            below[state, cell + 1] = running
    return total


@step
def join(forward: Floats, backward: Floats, edges: Floats, below: Floats) -> None:
    """Running sums of a guide's marginal, over halves that stay within the data's count."""
    below[0] = running = 0.0
    for cell in range(forward.shape[1]):
        total = 0.0
        for left in range(STATES):
            for right in range(min(STATES, 2 * BELOW + 1 - left)):
                total += forward[left, cell] * backward[right, cell]
        # Both halves were weighted by the cell's width.
        running += total / (edges[cell + 1] - edges[cell])
        below[cell + 1] = running


@step
def invert(below: Floats, edges: Floats, levels: Floats, quantiles: Floats) -> None:
    """Read quantiles from running sums, linearly within a cell."""
    cell = 0
    for index in range(len(levels)):
        cell, part = locate(below, levels[index] * below[-1], cell)
        quantiles[index] = edges[cell] + part * (edges[cell + 1] - edges[cell])


@kernel
def plausible_rows(guides: Floats, bends: Floats) -> Integers:
    """Which rows of paths x guides have no more inflexions than the data."""
    budget, starts_up = inflexions_so_far(bends)[-1], bends[1] > 0
    rows, found = np.empty(len(guides), np.int64), 0
    for row in range(len(guides)):
        count = 0
        for point in range(len(bends) - 1):
            p, q = guides[row, 2 * point], guides[row, 2 * point + 1]
            if point:
                count = after_bend(
                    count, guides[row, 2 * point - 1] + p + bends[point] > 0, starts_up
                )
            count = after_bend(after_bend(count, q > 2 * p, starts_up), p > 2 * q, starts_up)
            if count > budget:
                break
        if count <= budget:
            rows[found] = row
            found += 1
    return rows[:found]
