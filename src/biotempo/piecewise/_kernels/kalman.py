"""Kalman filters for a continuous, piecewise-linear path under correlated noise.

On each axis a measurement is y = p + u + e:

- the position p moves at a velocity v, which is drawn anew from N(mu, tau2) at each knot;
- the tether u is a stationary Ornstein-Uhlenbeck process, whose correlation is phi a frame;
- the error e is white, but now and then a point is an outlier that says nothing.

Knots are shared by the axes. They arrive at a hazard that is learned from the track, at most one
between two points and none in the first or last interval. Time is in frames, and densities omit
their factors of 2 pi.

A track is fitted in three passes, each linear in its length. `sum_over_knots` goes forward and
weighs every way of placing knots. `choose_knots` goes backward and settles them one by one.
`smooth` then gives the path through them.

A `path` is the points of one track, and a `model` its noise and priors: see `piecewise.records`.
"""

import math
from typing import NamedTuple

import numpy as np

from biotempo.core.arrays import Floats, Integers, Record, Records
from biotempo.core.compiled import kernel, step

# A time that is uniform over an interval dt has this variance, times dt^2.
UNIFORM = 1 / 12
# Durations follow a Lomax law of this shape: nearly exponential, with room for long pauses.
TAIL = 8
# Segments of fewer frames have a hazard of their own: some tracks are full of them, most have none.
BRIEF = 5.0
# One point in 1,000 is an outlier, anywhere within about 12 standard deviations of a step.
OUTLIER = 1e-4

# ------------------------------------------------------------------------------------------------
# One filter


class Belief(NamedTuple):
    """Means and covariances of (p, v, u) on one axis."""

    p: float
    v: float
    u: float
    pp: float
    pv: float
    pu: float
    vv: float
    vu: float
    uu: float


@step
def load(table: Floats, column: int) -> Belief:
    """The belief in one column of a table, which has a row for each moment."""
    t, c = table, column
    return Belief(t[0, c], t[1, c], t[2, c], t[3, c], t[4, c], t[5, c], t[6, c], t[7, c], t[8, c])


@step
def store(table: Floats, column: int, belief: Belief) -> None:
    """The reverse of `load`."""
    t, c = table, column
    t[0, c], t[1, c], t[2, c], t[3, c], t[4, c], t[5, c], t[6, c], t[7, c], t[8, c] = belief


@step
def tether_variance(model: Record, axis: int) -> float:
    """Stationary variance of u."""
    variance: float = model.scale[axis] * model.tether
    return variance


@step
def error_variance(point: Record, model: Record, axis: int) -> float:
    """Variance of e at a point."""
    variance: float = model.scale[axis] * model.white + point.doubt[axis]
    return variance


@step
def outlier_density(model: Record) -> float:
    """Density of a point that belongs to no path, wherever it lies."""
    variance = 1.0
    for axis in range(model.axes):
        variance *= 2 * model.scale[axis] * (model.white + model.tether * (1 - model.phi))
    return OUTLIER / math.sqrt(variance)


@step
def first_belief(point: Record, model: Record, axis: int) -> Belief:
    """What one point says, with no prior on the position."""
    tether = tether_variance(model, axis)
    spread = error_variance(point, model, axis) + tether
    mu, tau2 = model.mu[axis], model.tau2[axis]
    return Belief(point.position[axis], mu, 0.0, spread, 0.0, -tether, tau2, 0.0, tether)


@step
def correlation(model: Record, dt: float) -> float:
    """The tether's correlation over an interval."""
    phi: float = model.phi if dt == 1 else model.phi**dt
    return phi


@step
def hazard(early: float, late: float, age: float) -> float:
    """Rate at which a segment of some age ends."""
    return (early if age < BRIEF else late) / (1 + late * age / TAIL)


@step
def survival(early: float, late: float, age: float) -> float:
    """Probability that a segment reaches an age."""
    return math.exp((late - early) * min(age, BRIEF)) / (1 + late * age / TAIL) ** TAIL


@step
def advance(b: Belief, dt: float, phi: float, tether: float) -> Belief:
    """Move a belief on by dt, which is negative when going backward."""
    pv = b.pv + dt * b.vv
    return Belief(
        p=b.p + dt * b.v,
        v=b.v,
        u=phi * b.u,
        pp=b.pp + dt * (b.pv + pv),
        pv=pv,
        pu=phi * (b.pu + dt * b.vu),
        vv=b.vv,
        vu=phi * b.vu,
        uu=tether + phi * phi * (b.uu - tether),
    )


@step
def turn(b: Belief, lead: float, lead_variance: float, mu: float, tau2: float) -> Belief:
    """Draw a new velocity at a knot `lead` ahead, and trace the new line back to the present."""
    change, change_variance = b.v - mu, b.vv + tau2
    blur = lead_variance * (change * change + change_variance)
    return Belief(
        p=b.p + lead * change,
        v=mu,
        u=b.u,
        pp=b.pp + lead * (2 * b.pv + lead * change_variance) + blur,
        pv=-lead * tau2,
        pu=b.pu + lead * b.vu,
        vv=tau2,
        vu=0.0,
        uu=b.uu,
    )


@step
def innovation(b: Belief, position: float, error: float) -> tuple[float, float]:
    """How far a point lies from its prediction, and the precision of that distance."""
    return position - b.p - b.u, 1 / (b.pp + 2 * b.pu + b.uu + error)


@step
def correct(b: Belief, miss: float, precision: float, trust: float) -> Belief:
    """Take in a point, which is no outlier with probability `trust`."""
    pull = trust * miss * precision
    shrink = precision * (trust - (1 - trust) * pull * miss)
    p, v, u = b.pp + b.pu, b.pv + b.vu, b.pu + b.uu
    return Belief(
        p=b.p + pull * p,
        v=b.v + pull * v,
        u=b.u + pull * u,
        pp=b.pp - shrink * p * p,
        pv=b.pv - shrink * p * v,
        pu=b.pu - shrink * p * u,
        vv=b.vv - shrink * v * v,
        vu=b.vu - shrink * v * u,
        uu=b.uu - shrink * u * u,
    )


@step
def expected_surprise(miss: float, precision: float, trust: float) -> float:
    """A point's squared z-score, counted as an ordinary 1 in so far as it is an outlier."""
    return trust * miss * miss * precision + (1 - trust)


@step
def point_likelihood(surprise: float, precision: float, outlier: float) -> tuple[float, float]:
    """Density of a point, and its trust, from squared z-scores and precisions over all axes."""
    # exp(-surprise / 2) as (exp(x))^64, in arithmetic that vectorises where a call would not.
    x = -min(surprise, 128.0) / 128
    peak = math.sqrt(precision)
    gaussian = peak * (1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x / 24)))) ** 64
    # A filter that is very unsure, as after a gap, must still believe what it next sees.
    density = gaussian + min(outlier, 10 * OUTLIER * peak)
    return density, gaussian / density


# ------------------------------------------------------------------------------------------------
# Forward: a bank of filters, one for each guess at the time of the last knot

LANES = 8
PERIOD = 64
# Below this a weight is as good as zero, and arithmetic on it would turn slow.
LEAST_WEIGHT = 1e-100


def _schedule() -> tuple[Integers, Integers]:
    """The lane that a knot at each point takes, and the lane that absorbs its last holder.

    A knot at a multiple of 2^k keeps its lane for 2^(k+1) points, so old guesses lie further
    apart than young ones, and a weak change lives until its evidence arrives. It is then merged
    into the next older guess. Lane 0 starts as "no knot yet", and is never vacated.
    """
    born = np.array([0] + [-1] * (LANES - 1))
    lanes, heirs = np.zeros((2, PERIOD), dtype=np.int64)
    for birth in range(1, 4 * PERIOD):
        lane = min((birth & -birth).bit_length(), LANES - 1)
        lanes[birth % PERIOD] = lane
        heirs[birth % PERIOD] = np.argmax(np.where(born < born[lane], born, -1))
        born[lane] = birth
    return lanes, heirs


LANE, HEIR = _schedule()

# Each lane keeps expected sums over its past. They are what the next pass learns its prior from.
SUMS = 5
SEGMENTS, BRIEF_SEGMENTS, VELOCITY, SQUARED_VELOCITY, SURPRISE = range(SUMS)
# A bank is three of these, one for each axis; the first also holds what the axes share. Every
# field lies at a fixed distance from the others, which lets the loops over lanes vectorise.
AXIS_LANES = np.dtype(
    [("beliefs", "f8", (9, LANES)), ("sums", "f8", (SUMS, LANES))]
    + [(name, "f8", LANES) for name in ("miss", "precision", "trust", "weight", "age", "ending")],
    align=True,
)


@step
def about(b: Belief, centre: Belief) -> Belief:
    """First and second moments of a belief, measured from the means of another."""
    p, v, u = b.p - centre.p, b.v - centre.v, b.u - centre.u
    return Belief(
        p, v, u, b.pp + p * p, b.pv + p * v, b.pu + p * u, b.vv + v * v, b.vu + v * u, b.uu + u * u
    )


@step
def add(total: Belief, weight: float, b: Belief) -> Belief:
    """Moments `total`, plus a weighted share of moments `b`."""
    return Belief(
        total.p + weight * b.p,
        total.v + weight * b.v,
        total.u + weight * b.u,
        total.pp + weight * b.pp,
        total.pv + weight * b.pv,
        total.pu + weight * b.pu,
        total.vv + weight * b.vv,
        total.vu + weight * b.vu,
        total.uu + weight * b.uu,
    )


@step
def recentre(m: Belief, centre: Belief) -> Belief:
    """The reverse of `about`."""
    return Belief(
        centre.p + m.p,
        centre.v + m.v,
        centre.u + m.u,
        m.pp - m.p * m.p,
        m.pv - m.p * m.v,
        m.pu - m.p * m.u,
        m.vv - m.v * m.v,
        m.vu - m.v * m.u,
        m.uu - m.u * m.u,
    )


NOTHING = Belief(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@step
def pooled(lanes: Record, shared: Record) -> tuple[Belief, tuple[float, ...]]:
    """The bank as one belief, and its sums as they would be if the segment ended here."""
    centre = load(lanes.beliefs, 1)
    moments = NOTHING
    segments = brief = velocity = squared_velocity = surprise = 0.0
    for lane in range(LANES):
        weight = shared.ending[lane]
        moments = add(moments, weight, about(load(lanes.beliefs, lane), centre))
        segments += weight * lanes.sums[SEGMENTS, lane]
        brief += weight * (lanes.sums[BRIEF_SEGMENTS, lane] + (shared.age[lane] < BRIEF))
        velocity += weight * lanes.sums[VELOCITY, lane]
        squared_velocity += weight * lanes.sums[SQUARED_VELOCITY, lane]
        surprise += weight * lanes.sums[SURPRISE, lane]
    b = recentre(moments, centre)
    return b, (segments + 1, brief, velocity + b.v, squared_velocity + b.v * b.v + b.vv, surprise)


@step
def end_segments(shared: Record, model: Record, dt: float) -> float:
    """Take from each lane the chance that its segment ends within dt. Returns their total."""
    total, early, late = 0.0, model.early_hazard, model.hazard
    for lane in range(LANES):
        expected = dt * hazard(early, late, shared.age[lane])
        shared.ending[lane] = shared.weight[lane] * expected / (1 + expected)
        shared.weight[lane] -= shared.ending[lane]
        total += shared.ending[lane]
    for lane in range(LANES):
        shared.ending[lane] *= 1 / total
    return total


@step
def absorb(lanes: Record, heir: int, lane: int, share: float) -> None:
    """Merge a lane into its heir, keeping the first two moments of their mixture."""
    centre = load(lanes.beliefs, heir)
    moments = add(NOTHING, 1 - share, about(centre, centre))
    moments = add(moments, share, about(load(lanes.beliefs, lane), centre))
    store(lanes.beliefs, heir, recentre(moments, centre))
    for row in range(SUMS):
        lanes.sums[row, heir] += share * (lanes.sums[row, lane] - lanes.sums[row, heir])


@step
def predict_in_every_lane(
    lanes: Record, point: Record, model: Record, axis: int, phi: float
) -> None:
    """Advance one axis to a point, and note how far each lane misses it."""
    dt, position = point.interval, point.position[axis]
    tether, error = tether_variance(model, axis), error_variance(point, model, axis)
    for lane in range(LANES):
        b = advance(load(lanes.beliefs, lane), dt, phi, tether)
        store(lanes.beliefs, lane, b)
        lanes.miss[lane], lanes.precision[lane] = innovation(b, position, error)


@step
def weigh_lanes(bank: Records, dt: float, outlier: float) -> float:
    """Reward each lane for its prediction. Returns the point's density."""
    x, y, z = bank[0], bank[1], bank[2]
    total = 0.0
    for lane in range(LANES):
        surprise = x.miss[lane] ** 2 * x.precision[lane] + y.miss[lane] ** 2 * y.precision[lane]
        surprise += z.miss[lane] ** 2 * z.precision[lane]
        precision = x.precision[lane] * y.precision[lane] * z.precision[lane]
        density, trust = point_likelihood(surprise, precision, outlier)
        x.trust[lane] = y.trust[lane] = z.trust[lane] = trust
        x.age[lane] += dt
        x.weight[lane] = x.weight[lane] * density + LEAST_WEIGHT
        total += x.weight[lane]
    for lane in range(LANES):
        x.weight[lane] *= 1 / total
    return total


@step
def correct_every_lane(lanes: Record) -> None:
    """Take in the point on one axis."""
    for lane in range(LANES):
        miss, precision, trust = lanes.miss[lane], lanes.precision[lane], lanes.trust[lane]
        store(lanes.beliefs, lane, correct(load(lanes.beliefs, lane), miss, precision, trust))
        lanes.sums[SURPRISE, lane] += expected_surprise(miss, precision, trust)


@kernel
def sum_over_knots(
    path: Records, model: Record, densities: Floats, chances: Floats, ahead: Floats
) -> Floats:
    """Filter forward, summing over all placements of the knots.

    Fills `densities` with that of each point given those before it, and `ahead` (axes x moments x
    points) with the belief after it. Returns the expected sums, as axes x sums.
    """
    axes = len(ahead)
    bank = np.zeros(3, AXIS_LANES)
    shared = bank[0]
    for lane in range(LANES):
        shared.weight[lane] = 1.0 if lane == 0 else LEAST_WEIGHT
        bank[1].precision[lane] = bank[2].precision[lane] = 1.0
        for axis in range(axes):
            store(bank[axis].beliefs, lane, first_belief(path[0], model, axis))
    densities[0] = 1.0
    outlier = outlier_density(model)
    for i in range(len(path) - 1):
        dt = path[i + 1].interval
        lane, heir = LANE[(i + 1) % PERIOD], HEIR[(i + 1) % PERIOD]
        chance = chances[i] = end_segments(shared, model, dt if 0 < i < len(path) - 2 else 1e-30)
        share = shared.weight[lane] / (shared.weight[lane] + shared.weight[heir])
        for axis in range(axes):
            lanes = bank[axis]
            b, ended = pooled(lanes, shared)
            store(ahead[axis], i, b)
            absorb(lanes, heir, lane, share)
            child = turn(b, dt / 2, UNIFORM * dt * dt, model.mu[axis], model.tau2[axis])
            store(lanes.beliefs, lane, child)
            for row in range(SUMS):
                lanes.sums[row, lane] = ended[row]
        shared.weight[heir] += shared.weight[lane]
        shared.age[heir] += share * (shared.age[lane] - shared.age[heir])
        shared.weight[lane], shared.age[lane] = chance, -dt / 2
        phi = correlation(model, dt)
        for axis in range(axes):
            predict_in_every_lane(bank[axis], path[i + 1], model, axis, phi)
        densities[i + 1] = weigh_lanes(bank, dt, outlier)
        for axis in range(axes):
            correct_every_lane(bank[axis])
    sums = np.empty((axes, SUMS))
    for lane in range(LANES):
        shared.ending[lane] = shared.weight[lane]
    for axis in range(axes):
        ended = pooled(bank[axis], shared)[1]
        for row in range(SUMS):
            sums[axis, row] = ended[row]
    return sums


# ------------------------------------------------------------------------------------------------
# Learning a track's priors and the size of its noise, by expectation-maximisation

MOST_PASSES = 6
# The batch's typical noise counts as this many of a track's own points.
BATCH_POINTS = 20
# No velocity in a track is further than this many tau from mu, or the filter could lose the track.
FURTHEST_VELOCITY = 3


@step
def learn(model: Record, path: Records, sums: Floats) -> float:
    """Update a model from the expected sums. Returns the log likelihood that this should gain."""
    steps, duration = len(path) - 1, path[-1].time
    segments, brief = sums[0, SEGMENTS], sums[0, BRIEF_SEGMENTS]
    young_time = min((segments - brief / 2) * BRIEF, 0.75 * duration)
    late = max(segments - brief - 0.5, 0.25) / (duration - young_time) / model.caution
    # Two segments at the overall rate steady the early one.
    early = (brief + 2 * BRIEF * (segments - 0.5) / duration) / (young_time + 2 * BRIEF)
    early /= model.caution
    gain = (segments - brief) * math.log(late / model.hazard) ** 2 / 2
    gain += brief * math.log(early / model.early_hazard) ** 2 / 2
    model.hazard, model.early_hazard = late, early
    for axis in range(len(sums)):
        mu = sums[axis, VELOCITY] / segments
        scatter = sums[axis, SQUARED_VELOCITY] - segments * mu * mu
        reach = max(model.fastest[axis] - mu, mu - model.slowest[axis], 0.0) / FURTHEST_VELOCITY
        tau2 = max((scatter + model.first_tau2[axis]) / (segments + 1), reach * reach)
        gain += segments * math.log(tau2 / model.tau2[axis]) ** 2 / 4
        model.mu[axis], model.tau2[axis] = mu, tau2

        gain += learn_scale(model, axis, sums[axis, SURPRISE], steps)
    return float(gain)


@step
def learn_scale(model: Record, axis: int, surprise: float, steps: int) -> float:
    """Update the size of an axis's noise. Returns the log likelihood that this should gain."""
    # One step is spent on the mean velocity.
    own = model.scale[axis] * surprise / (steps - 1)
    scale = model.typical_scale * (own / model.typical_scale) ** (steps / (steps + BATCH_POINTS))
    if scale < model.tolerance * model.least_scale:
        scale = model.least_scale
    change = math.log(scale / model.scale[axis])
    model.scale[axis] = scale
    return steps * change * change / 4


# ------------------------------------------------------------------------------------------------
# Backward: settle the knots, from the last to the first

# A knot is placed where the most probability lies within this many intervals.
REACH = 2
# The search for a knot ends once the odds have fallen this far below the best.
HOPELESS = 1e-9
# A knot's time is the mean over the intervals around it whose odds are above this share of its own.
FOOT = 0.03
# The prior allows changes too small to see. They are summed over but never reported: the odds of a
# knot are discounted unless its squared z-score is well above this.
VISIBLE = 12
# A track is cut only if knots make it this many times likelier than one segment does.
LEAST_EVIDENCE = 30.0
# No segment lasts less than this many frames, or its speed could be anything.
BRIEFEST = 0.5


@step
def step_back(
    behind: Floats, i: int, path: Records, model: Record, outlier: float, surprises: Floats
) -> float:
    """Carry the beliefs at point i + 1 back to point i, and take it in. Returns its density."""
    point, dt = path[i], path[i + 1].interval
    phi = correlation(model, dt)
    surprise, all_precision = 0.0, 1.0
    for axis in range(model.axes):
        b = advance(load(behind[axis], i + 1), -dt, phi, tether_variance(model, axis))
        store(behind[axis], i, b)
        miss, precision = innovation(b, point.position[axis], error_variance(point, model, axis))
        surprise += miss * miss * precision
        all_precision *= precision
    density, point.trust = point_likelihood(surprise, all_precision, outlier)
    for axis in range(model.axes):
        b = load(behind[axis], i)
        miss, precision = innovation(b, point.position[axis], error_variance(point, model, axis))
        store(behind[axis], i, correct(b, miss, precision, point.trust))
        surprises[axis] += expected_surprise(miss, precision, point.trust)
    return density


@step
def gap_between(
    a: Belief, b: Belief, dt: float, tether: float
) -> tuple[float, float, float, float]:
    """How far apart two independent beliefs put the path, dt / 2 later, given one tether.

    Returns the gap and its precision; then the squared z-score and the precision of their
    agreement on the tether.
    """
    lead = dt / 2
    gap = a.p - b.p + lead * (a.v - b.v)
    variance = a.pp + b.pp + dt * (a.pv + b.pv) + (0.25 + UNIFORM) * dt * dt * (a.vv + b.vv)
    # Condition on the two tethers being equal...
    a_link = a.pu + lead * a.vu
    link = a_link + b.pu + lead * b.vu
    discord, discord_precision = a.u - b.u, 1 / (a.uu + b.uu)
    gap -= link * discord * discord_precision
    variance -= link * link * discord_precision
    # ...then divide by the tether's prior, which both beliefs have counted.
    u = a.u - a.uu * discord * discord_precision
    link = a_link - link * a.uu * discord_precision
    excess = 1 / max(tether - a.uu * b.uu * discord_precision, tether / 4)
    return (
        gap + link * u * excess,
        1 / (variance + link * link * excess),
        discord * discord * discord_precision - u * u * excess,
        discord_precision * excess * tether * tether,
    )


@step
def meeting(
    ahead: Floats, behind: Floats, i: int, dt: float, model: Record
) -> tuple[float, float, float]:
    """How well the lines before point i and after point i + 1 meet at a knot between them.

    Returns the density of their meeting, discounted if they hardly differ, and the mean and
    variance of its time after point i. Moving the knot closes the gap at the rate of the jump in
    velocity, so the time can be integrated out as one more Gaussian.
    """
    phi = correlation(model, dt)
    surprise, all_precision, visibility = 0.0, 1.0, 0.0
    time_precision, time_pull = 1 / (UNIFORM * dt * dt), 0.0
    for axis in range(model.axes):
        tether = tether_variance(model, axis)
        a, b = load(ahead[axis], i), advance(load(behind[axis], i + 1), -dt, phi, tether)
        gap, precision, tether_surprise, tether_precision = gap_between(a, b, dt, tether)
        jump = a.v - b.v
        surprise += gap * gap * precision + tether_surprise
        all_precision *= precision * tether_precision
        time_precision += jump * jump * precision
        time_pull -= jump * gap * precision
        visibility += jump * jump / (a.vv + b.vv) + gap * gap * precision
    shift = time_pull / time_precision
    density = math.exp((time_pull * shift - surprise) / 2)
    density *= math.sqrt(all_precision / (UNIFORM * dt * dt * time_precision))
    return density * (visibility / (visibility + VISIBLE)) ** 3, dt / 2 + shift, 1 / time_precision


@step
def mass_around(odds: Floats, centre: int, low: int, high: int) -> float:
    """The odds within reach of an interval, the nearest counting most."""
    mass = 0.0
    for offset in range(-REACH, REACH + 1):
        if low <= centre + offset <= high:
            mass += odds[centre + offset] * (1 - (offset / (REACH + 1)) ** 2)
    return mass


@step
def locate(
    odds: Floats, times: Floats, variances: Floats, peak: int, low: int, high: int
) -> tuple[float, float]:
    """Mean and variance of a knot's time, over the hill of odds around interval `peak`."""
    start, stop = max(peak - REACH, low), min(peak + REACH, high)
    foot = FOOT * odds[start : stop + 1].max()
    while start > low and odds[start - 1] > foot:
        start -= 1
    while stop < high and odds[stop + 1] > foot:
        stop += 1
    total = mean = square = 0.0
    for i in range(start, stop + 1):
        offset = times[i] - times[peak]
        total += odds[i]
        mean += odds[i] * offset
        square += odds[i] * (offset * offset + variances[i])
    mean /= total
    return times[peak] + mean, square / total - mean * mean


@step
def settle(
    path: Records, i: int, time: float, variance: float, model: Record, behind: Floats
) -> None:
    """Mark a knot in the interval after point i, and take the backward filter through it."""
    dt = path[i + 1].interval
    path[i].lead, path[i].lead_variance = min(max(time - path[i].time, 0.0), dt), variance
    for axis in range(model.axes):
        b = load(behind[axis], i + 1)
        b = turn(b, path[i].lead - dt, variance, model.mu[axis], model.tau2[axis])
        store(behind[axis], i + 1, b)


@kernel
def choose_knots(
    path: Records, model: Record, densities: Floats, chances: Floats, ahead: Floats
) -> None:
    """Settle the knots from the last to the first, and mark them and the outliers in `path`.

    A filter runs back from the end of a segment, whose last point is `origin`. At each interval it
    meets the forward pass, which gives the odds that the segment starts there.
    """
    last = len(path) - 1
    outlier, early, late = outlier_density(model), model.early_hazard, model.hazard
    behind, candidates = np.empty_like(ahead), np.zeros((3, len(path)))
    odds, times, variances, unused = candidates[0], candidates[1], candidates[2], np.zeros(3)
    for axis in range(model.axes):
        store(behind[axis], last, first_belief(path[last], model, axis))
    origin, end = last, path[last].time
    while True:
        # `fit` compares the segment with the forward pass, over the points that it has taken.
        fit, prior, best, peak = 1 / densities[origin], 1.0, 0.0, -1
        i, high = origin, origin - 2
        while i > 0:
            i -= 1
            dt = path[i + 1].interval
            age = end - path[i].time - dt / 2
            prior = survival(early, late, age) * (hazard(early, late, age) if origin < last else 1)
            odds[i] = 0.0
            if 0 < i <= high:
                density, lead, variances[i] = meeting(ahead, behind, i, dt, model)
                odds[i], times[i] = fit * prior * chances[i] * density, path[i].time + lead
                mass = mass_around(odds, min(i + REACH, high), i, high)
                if mass > best:
                    best, peak = mass, min(i + REACH, high)
            fit = min(
                fit * step_back(behind, i, path, model, outlier, unused) / densities[i], 1e200
            )
            if max(fit * prior if origin < last else fit, odds[i]) < HOPELESS * best:
                break
        reaches_start = fit * prior >= best or (origin == last and fit * LEAST_EVIDENCE > 1)
        if peak < 0 or (i == 0 and reaches_start):
            return
        low = max(i, 1)
        time, variance = locate(odds, times, variances, peak, low, high)
        time, i = min(time, end - BRIEFEST), high
        while i > low and path[i].time > time:
            i -= 1
        settle(path, i, time, variance, model, behind)
        origin, end = i + 1, path[i].time + path[i].lead


# ------------------------------------------------------------------------------------------------
# Given the knots


@step
def hindsight(h: Belief, b: Belief, miss: float, precision: float) -> Belief:
    """Add a point to hindsight: the gradient and curvature of later points' log likelihood."""
    p, v, u = precision * (b.pp + b.pu), precision * (b.pv + b.vu), precision * (b.pu + b.uu)
    pull = miss * precision - (p * h.p + v * h.v + u * h.u)
    hp = h.pp * p + h.pv * v + h.pu * u
    hv = h.pv * p + h.vv * v + h.vu * u
    hu = h.pu * p + h.vu * v + h.uu * u
    gain = precision + p * hp + v * hv + u * hu
    return Belief(
        p=h.p + pull,
        v=h.v,
        u=h.u + pull,
        pp=h.pp - 2 * hp + gain,
        pv=h.pv - hv,
        pu=h.pu - hp - hu + gain,
        vv=h.vv,
        vu=h.vu - hv,
        uu=h.uu - 2 * hu + gain,
    )


@step
def retreat(h: Belief, moved: float, kept: float, phi: float) -> Belief:
    """Carry hindsight back an interval, in which p gained v x `moved`, and v was `kept` or not."""
    pv = moved * h.pp + kept * h.pv
    return Belief(
        p=h.p,
        v=moved * h.p + kept * h.v,
        u=phi * h.u,
        pp=h.pp,
        pv=pv,
        pu=phi * h.pu,
        vv=moved * pv + kept * (moved * h.pv + kept * h.vv),
        vu=phi * (moved * h.pu + kept * h.vu),
        uu=phi * phi * h.uu,
    )


@step
def record_line(point: Record, axis: int, b: Belief, h: Belief) -> None:
    """Apply hindsight to the belief at a point, and note the line there."""
    point.fitted[axis] = b.p + b.pp * h.p + b.pv * h.v + b.pu * h.u
    point.velocity[axis] = b.v + b.pv * h.p + b.vv * h.v + b.vu * h.u
    learned = b.pv * b.pv * h.pp + b.vv * b.vv * h.vv + b.vu * b.vu * h.uu
    learned += 2 * (b.pv * b.vv * h.pv + b.pv * b.vu * h.pu + b.vv * b.vu * h.vu)
    point.velocity_variance[axis] = b.vv - learned


@kernel
def smooth(path: Records, model: Record) -> None:
    """Fit the line through the marked knots, by the Bryson-Frazier form, which inverts no matrix.

    The last point of each segment gets the fitted position there, the velocity and its variance.
    At its first point that variance would be a small difference of large numbers.
    """
    knots = 0
    for point in path:
        knots += point.lead >= 0
    predicted = np.empty((9, len(path)))
    surprise = lagged = 0.0
    for axis in range(model.axes):
        # The prior was learned from these same segments, so it is widened when they are few.
        model.tau2[axis] *= (knots + 2) / max(knots, 1e-4)
        for point in path:
            point.doubt[axis] += model.scale[axis] * (1 / max(point.trust, 1e-12) - 1)
        b = first_belief(path[0], model, axis)
        z_score = 0.0
        for i in range(1, len(path)):
            dt = path[i].interval
            if path[i - 1].lead >= 0:
                b = turn(b, path[i - 1].lead, 0.0, model.mu[axis], model.tau2[axis])
            b = advance(b, dt, correlation(model, dt), tether_variance(model, axis))
            store(predicted, i, b)
            miss, precision = innovation(
                b, path[i].position[axis], error_variance(path[i], model, axis)
            )
            b = correct(b, miss, precision, 1.0)
            previous, z_score = z_score, miss * math.sqrt(precision)
            surprise += z_score * z_score
            lagged += z_score * previous
        later = NOTHING
        for i in range(len(path) - 1, 0, -1):
            point, b = path[i], load(predicted, i)
            miss, precision = innovation(
                b, point.position[axis], error_variance(point, model, axis)
            )
            later = hindsight(later, b, miss, precision)
            phi = correlation(model, point.interval)
            if point.lead >= 0 or i == len(path) - 1:
                record_line(point, axis, b, later)
            if path[i - 1].lead >= 0:
                later = retreat(later, path[i - 1].lead, 0.0, phi)
            else:
                later = retreat(later, point.interval, 1.0, phi)
    model.mean_surprise = surprise / (model.axes * max(len(path) - 2 - knots, 1))
    model.residual_correlation = lagged / surprise


# ------------------------------------------------------------------------------------------------
# Batches: the points of many tracks, the offsets at which they start, and a model for each

# Learning stops once another pass would gain less log likelihood than this in 1,000 points.
CONVERGED = 0.7


@kernel
def find_knots(points: Records, offsets: Integers, models: Records) -> Floats:
    """Learn each track's model, and mark its knots. Returns densities as `weigh_tracks` does."""
    densities = np.empty(len(points))
    learned = models.copy()
    for track in range(len(models)):
        start, stop = offsets[track], offsets[track + 1]
        path, model = points[start:stop], models[track]
        chances, ahead = np.empty(len(path)), np.empty((model.axes, 9, len(path)))
        for _ in range(MOST_PASSES):
            models[track] = learned[track]
            sums = sum_over_knots(path, model, densities[start:stop], chances, ahead)
            if learn(learned[track], path, sums) < CONVERGED * max(len(path) / 1000, 1):
                break
        choose_knots(path, model, densities[start:stop], chances, ahead)
    return densities


@kernel
def smooth_tracks(points: Records, offsets: Integers, models: Records) -> None:
    """Fit each track's path through its marked knots."""
    for track in range(len(models)):
        smooth(points[offsets[track] : offsets[track + 1]], models[track])


@kernel
def weigh_tracks(points: Records, offsets: Integers, models: Records) -> tuple[Floats, Records]:
    """One forward pass: each point's density given those before it, and the models it teaches."""
    densities = np.empty(len(points))
    learned = models.copy()
    for track in range(len(models)):
        start, stop = offsets[track], offsets[track + 1]
        path, model = points[start:stop], models[track]
        chances, ahead = np.empty(len(path)), np.empty((model.axes, 9, len(path)))
        sums = sum_over_knots(path, model, densities[start:stop], chances, ahead)
        learn(learned[track], path, sums)
    return densities, learned


@kernel
def weigh_still_tracks(
    points: Records, offsets: Integers, models: Records
) -> tuple[Floats, Records]:
    """As `weigh_tracks`, for tracks with no knots, which need only one filter."""
    densities = np.ones(len(points))
    learned = models.copy()
    for track in range(len(models)):
        path, model = points[offsets[track] : offsets[track + 1]], models[track]
        behind, surprises = np.empty((model.axes, 9, len(path))), np.zeros(3)
        outlier = outlier_density(model)
        for axis in range(model.axes):
            store(behind[axis], len(path) - 1, first_belief(path[-1], model, axis))
        for i in range(len(path) - 2, -1, -1):
            densities[offsets[track] + i] = step_back(behind, i, path, model, outlier, surprises)
        for axis in range(model.axes):
            learn_scale(learned[track], axis, surprises[axis], len(path) - 1)
    return densities, learned
