"""A family of continuous piecewise-linear fits, from many short segments down to one.

Time is in frames. Vertices form a linked list, and may lie between points. Each owns the points
from its time up to the next vertex's, and keeps their moments about their own means. So an error
costs O(1), and short segments stay precise in a long track. A tournament tree finds the next
vertex to remove in O(log n).
"""

import numpy as np

from biotempo.core.arrays import Floats, Integers, Record, Records
from biotempo.core.compiled import kernel, step

# Count, mean time, mean height, and the centred sums of time^2, time x height and height^2.
Moments = tuple[float, float, float, float, float, float]
# The squared error with a vertex at some time and height, then that time and that height.
Place = tuple[float, float, float]

FIRST_SPACING = 3
PASSES = 3
# In one pass a vertex slides at most this many mean segment lengths, n / k. Summed over all k, that
# bounds the work by n log n.
REACH = 4
# A briefer segment could stand for a jump, at any speed. In frames; under 1 to allow for rounding.
SHORTEST = 0.999
NONE = -1

VERTEX = np.dtype(
    [
        ("point", "i8"),  # the first that it owns
        ("time", "f8"),
        ("height", "f8"),
        ("before", "i8"),
        ("after", "i8"),
        # Of the segment that starts here.
        ("moments", "f8", 6),
        ("error", "f8"),
    ],
    align=True,
)


@step
def _single(time: float, height: float, count: float) -> Moments:
    """One point. With a count of -1, pooling takes it away."""
    return (count, time, height, 0.0, 0.0, 0.0)


@step
def _pool(a: Moments, b: Moments) -> Moments:
    count = a[0] + b[0]
    share, dt, dy = b[0] / count, b[1] - a[1], b[2] - a[2]
    weight = a[0] * share
    return (
        count,
        a[1] + share * dt,
        a[2] + share * dy,
        a[3] + b[3] + weight * dt * dt,
        a[4] + b[4] + weight * dt * dy,
        a[5] + b[5] + weight * dy * dy,
    )


@step
def _load(vertex: Record) -> Moments:
    m = vertex.moments
    return (m[0], m[1], m[2], m[3], m[4], m[5])


@step
def _store(vertex: Record, moments: Moments) -> None:
    for index in range(6):
        vertex.moments[index] = moments[index]


@step
def _error(m: Moments, anchor: Record, time: float, height: float) -> float:
    """Squared error of some points about the line from a vertex to (time, height)."""
    slope = (height - anchor.height) / (time - anchor.time)
    miss = m[2] - height - slope * (m[1] - time)
    return float(m[5] - slope * (2 * m[4] - slope * m[3]) + m[0] * miss * miss)


@step
def _pull(m: Moments, anchor: Record, time: float) -> tuple[float, float]:
    """With a line hinged on a vertex, its least-squares height at `time` is pull / stiffness."""
    dt, dy, arm = m[1] - anchor.time, m[2] - anchor.height, time - anchor.time
    stiffness = (m[3] + m[0] * dt * dt) / (arm * arm)
    return (m[4] + m[0] * dt * dy) / arm + stiffness * anchor.height, stiffness


@step
def _place(left: Moments, right: Moments, before: Record, after: Record, time: float) -> Place:
    """The best height for a vertex at `time` between two fixed ones."""
    a, b = _pull(left, before, time), _pull(right, after, time)
    height = (a[0] + b[0]) / (a[1] + b[1])
    return _error(left, before, time, height) + _error(right, after, time, height), time, height


@step
def _hinged_slope(m: Moments, anchor: Record) -> float:
    dt = m[1] - anchor.time
    return float((m[4] + m[0] * dt * (m[2] - anchor.height)) / (m[3] + m[0] * dt * dt))


@step
def _place_between(
    left: Moments, right: Moments, before: Record, after: Record, early: float, late: float
) -> Place:
    """The best place after the point at `early`, and up to the next one at `late`.

    It is where the two sides' own best lines cross, if they do so there. Otherwise it is on one of
    the two points, and `early` is left to the previous interval.
    """
    a, b = _hinged_slope(left, before), _hinged_slope(right, after)
    gap = after.height - before.height - b * (after.time - before.time)
    crossing = before.time + gap / (a - b)
    time = crossing if early < crossing < late else late
    if not before.time + SHORTEST <= time <= after.time - SHORTEST:
        return np.inf, time, 0.0
    return _place(left, right, before, after, time)


@kernel
def _settle(vertices: Records, index: int, times: Floats, heights: Floats, reach: int) -> None:
    """Give a vertex its best place, sliding it past point after point while the error falls."""
    vertex = vertices[index]
    if vertex.before == NONE or vertex.after == NONE:
        anchor = vertices[max(vertex.before, vertex.after)]
        owner = vertex if vertex.before == NONE else anchor
        pull, stiffness = _pull(_load(owner), anchor, vertex.time)
        vertex.height = pull / stiffness
        return
    before, after = vertices[vertex.before], vertices[vertex.after]
    left, right, start = _load(before), _load(vertex), vertex.point
    best = _place(left, right, before, after, vertex.time)
    nearby = _place_between(left, right, before, after, times[start - 1], times[start])
    best = nearby if nearby[0] < best[0] else best
    for way in (1, -1):
        for _ in range(reach):
            point = vertex.point + way
            if not before.point < point < after.point:
                break
            passed = min(point, vertex.point)
            new_left = _pool(left, _single(times[passed], heights[passed], 1.0 * way))
            new_right = _pool(right, _single(times[passed], heights[passed], -1.0 * way))
            new = _place_between(new_left, new_right, before, after, times[point - 1], times[point])
            if not new[0] < best[0]:
                break
            left, right, best, vertex.point = new_left, new_right, new, point
        if vertex.point != start:
            _store(before, left)
            _store(vertex, right)
            break
    _, vertex.time, vertex.height = best


@step
def _area(vertices: Records, index: int) -> float:
    """Twice the area of a vertex's triangle with its neighbours; infinite at the track's ends."""
    b = vertices[index]
    if b.before == NONE or b.after == NONE:
        return np.inf
    a, c = vertices[b.before], vertices[b.after]
    cross = (b.time - a.time) * (c.height - a.height) - (c.time - a.time) * (b.height - a.height)
    return float(abs(cross))


@step
def _rank(areas: Floats, winners: Integers, index: int, area: float) -> None:
    """Change an area, and replay its matches. `winners[1]` is the vertex with the least."""
    areas[index] = area
    node = (len(areas) + index) // 2
    while node:
        a, b = winners[2 * node], winners[2 * node + 1]
        winner = a if areas[a] <= areas[b] else b
        if winner == winners[node] and winner != index:
            return
        winners[node] = winner
        node //= 2


@kernel
def _review(vertices: Records, index: int, areas: Floats, winners: Integers) -> float:
    """Bring a vertex's area and its segment's error up to date; returns the change of error."""
    _rank(areas, winners, index, _area(vertices, index))
    vertex = vertices[index]
    if vertex.after == NONE:
        return 0.0
    previous = vertex.error
    vertex.error = _error(_load(vertex), vertices[vertex.after], vertex.time, vertex.height)
    return float(vertex.error - previous)


@step
def _start(vertices: Records, times: Floats, heights: Floats) -> None:
    """Spread the vertices evenly, on the measured points."""
    count, last = len(vertices) - 1, len(times) - 1
    for index in range(count + 1):
        vertex = vertices[index]
        point = index * last // count
        vertex.point, vertex.time, vertex.height = point, times[point], heights[point]
        vertex.before, vertex.after = index - 1, index + 1 if index < count else NONE
        vertex.error = 0.0
        stop = (index + 1) * last // count if index < count - 1 else last + 1
        moments = _single(times[point], heights[point], 1.0)
        for other in range(point + 1, stop):
            moments = _pool(moments, _single(times[other], heights[other], 1.0))
        _store(vertex, moments)


@step
def _unlink(vertices: Records, index: int) -> tuple[int, int, int, int]:
    """Join a vertex's two segments; returns the two vertices on either side, or NONE."""
    vertex = vertices[index]
    before, after = vertices[vertex.before], vertices[vertex.after]
    _store(before, _pool(_load(before), _load(vertex)))
    before.error += vertex.error
    before.after, after.before = vertex.after, vertex.before
    vertex.point = NONE
    return before.before, vertex.before, vertex.after, after.after


@kernel
def merge(times: Floats, heights: Floats, vertices: Records, fewest: int, errors: Floats) -> None:
    """Merge one track down to `fewest` segments, writing the error with k into `errors[k - 1]`.

    `vertices` is one longer than `errors`. Those that were removed end with `point` NONE.
    """
    most = len(errors)
    areas = np.empty(most + 1)
    winners = np.empty(2 * (most + 1), np.int64)
    for node in range(2 * most + 1, 0, -1):
        winners[node] = node - most - 1 if node > most else winners[2 * node]
    areas[:] = np.inf

    _start(vertices, times, heights)
    for _ in range(PASSES):
        for index in range(most + 1):
            _settle(vertices, index, times, heights, REACH * len(times) // most)
    total = 0.0
    for index in range(most + 1):
        total += _review(vertices, index, areas, winners)
    errors[most - 1] = total

    for segments in range(most - 1, fewest - 1, -1):
        removed = winners[1]
        near = _unlink(vertices, removed)
        _rank(areas, winners, removed, np.inf)
        for _ in range(PASSES):
            for index in near:
                if index != NONE:
                    _settle(vertices, index, times, heights, REACH * len(times) // segments)
        first = NONE if near[0] == NONE else vertices[near[0]].before
        last = NONE if near[3] == NONE else vertices[near[3]].after
        for index in (first, *near, last):
            if index != NONE:
                total += _review(vertices, index, areas, winners)
        errors[segments - 1] = total


@kernel
def _add_line(times: Floats, weights: Floats, level: float, lever: float) -> None:
    """Add the weights that give level x height + lever x slope of the line fitted to some points.

    The height is that at the first point.
    """
    mean = spread = 0.0
    for time in times:
        mean += time / len(times)
    for time in times:
        spread += (time - mean) ** 2
    arm = lever + level * (times[0] - mean)
    for index in range(len(times)):
        weights[index] += level / len(times) + arm * (times[index] - mean) / spread


@kernel
def _drain(times: Floats, weights: Floats, white: float, tether: float, phi: float) -> float:
    """Variance of a weighted sum of the noise. The weights are left at zero.

    The tether's correlation, phi^dt, multiplies along the track, so a running sum carries it.
    """
    variance = carried = 0.0
    for index in range(len(times)):
        if index:
            carried *= phi ** (times[index] - times[index - 1])
        weight, weights[index] = weights[index], 0.0
        variance += weight * ((white + tether) * weight + 2 * tether * carried)
        carried += weight
    return variance


@kernel
def line_variances(
    times: Floats,
    first: Integers,
    stop: Integers,
    starts: Floats,
    white: float,
    tether: float,
    phi: float,
) -> tuple[Floats, Floats]:
    """How noise moves straight lines that are fitted, each alone, to the points `first:stop`.

    Returns the variance of each slope, and that of the gap to the previous line at the time in
    `starts`. A track starts at time 0, with no gap.
    """
    of_slope, of_gap, weights = np.zeros(len(first)), np.zeros(len(first)), np.zeros(len(times))
    for line in range(len(first)):
        a, b = first[line], stop[line]
        _add_line(times[a:b], weights[a:b], 0.0, 1.0)
        of_slope[line] = _drain(times[a:b], weights[a:b], white, tether, phi)
        if starts[line] > 0:
            _add_line(times[a:b], weights[a:b], 1.0, starts[line] - times[a])
            c, d = first[line - 1], stop[line - 1]
            _add_line(times[c:d], weights[c:d], -1.0, times[c] - starts[line])
            of_gap[line] = _drain(times[c:b], weights[c:b], white, tether, phi)
    return of_slope, of_gap
