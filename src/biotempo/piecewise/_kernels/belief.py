"""One Kalman filter, on one axis. Its numbers may be `Lanes`, which runs one filter for each kind.

The state is a position p, a velocity v and a tether u. Over an interval dt,

    p <- p + v dt + N(0, q dt)
    u <- phi^dt u + N(0, U (1 - phi^(2 dt)))

and a point is y = p + u + N(0, r). The camera averages over the frame, so p is the position at the
end of the exposure, and y misses part of the last random step (Berglund 2010): the variance of y
is less by 2 q / 3, and its covariance with p by q / 2.

Now and then a step is wild: a linking error or an outlier, which no motion explains. `trust` is the
probability that it is not. Densities omit their factors of 2 pi.
"""

from typing import NamedTuple

from biotempo.core.arrays import Record, Singles
from biotempo.core.compiled import step
from biotempo.piecewise._kernels.lanes import Lanes, filled, read, root, write

MOMENTS = 9
# A time that is uniform over an interval dt has this variance, times dt^2.
UNIFORM = 1 / 12
# A stray point has this many times the variance of a bend, and so no weight.
SET_ASIDE = 100
# Wild steps are taken to spread over about this many standard deviations of an ordinary one.
WILD_SPREAD = 12
# A point this many standard deviations away is beyond any noise.
FAR = 100
# A few operations in single precision leave less than this relative error.
ROUNDING = 2e-6


class Belief(NamedTuple):
    """Means and covariances of (p, v, u)."""

    p: Lanes
    v: Lanes
    u: Lanes
    pp: Lanes
    pv: Lanes
    pu: Lanes
    vv: Lanes
    vu: Lanes
    uu: Lanes


class Innovation(NamedTuple):
    """How far a point lies from its prediction, the precision of that, and its covariances."""

    miss: Lanes
    precision: Lanes
    with_p: Lanes
    with_v: Lanes
    with_u: Lanes


@step
def load(table: Singles, row: int, axis: int) -> Belief:
    """A belief from a table of rows x axes x moments x kinds."""
    return Belief(
        read(table, (row, axis, 0)),
        read(table, (row, axis, 1)),
        read(table, (row, axis, 2)),
        read(table, (row, axis, 3)),
        read(table, (row, axis, 4)),
        read(table, (row, axis, 5)),
        read(table, (row, axis, 6)),
        read(table, (row, axis, 7)),
        read(table, (row, axis, 8)),
    )


@step
def store(table: Singles, row: int, axis: int, belief: Belief) -> None:
    """The reverse of `load`."""
    for moment in range(MOMENTS):
        write(table, (row, axis, moment), belief[moment])


@step
def of_kind(table: Singles, row: int, axis: int, kind: int) -> Belief:
    """One kind's belief from a table, in every lane."""
    return Belief(
        filled(table[row, axis, 0, kind]),
        filled(table[row, axis, 1, kind]),
        filled(table[row, axis, 2, kind]),
        filled(table[row, axis, 3, kind]),
        filled(table[row, axis, 4, kind]),
        filled(table[row, axis, 5, kind]),
        filled(table[row, axis, 6, kind]),
        filled(table[row, axis, 7, kind]),
        filled(table[row, axis, 8, kind]),
    )


@step
def noise_at(point: Record, track: Record, axis: int) -> tuple[float, float]:
    """The variances r and U at a point."""
    scale = track.scale[axis] * point.dimness
    return scale * (track.white + point.burst + SET_ASIDE * point.stray), scale * track.tether


@step
def correlation(track: Record, dt: float) -> float:
    """The tether's correlation over an interval."""
    phi: float = track.phi if dt == 1 else track.phi**dt
    return phi


@step
def wild_density(track: Record, motion: Record) -> float:
    """The density of a wild step, wherever it leads."""
    variance = 1.0
    for axis in range(track.axes):
        variance *= 2 * track.scale[axis] * (track.white + track.tether * (1 - track.phi))
        variance *= WILD_SPREAD**2
    density: float = motion.wild_rate / variance**0.5
    return density


@step
def first_belief(mean: Lanes, variance: Lanes, growth: Lanes, r: float, tether: float) -> Belief:
    """What one point at 0 says, with no prior on the position."""
    zero = 0 * mean
    pp = r + tether + growth / 3
    return Belief(zero, mean, zero, pp, zero, zero - tether, variance, zero, zero + tether)


@step
def advance(b: Belief, dt: float, spread: Lanes, phi: float, tether: float) -> Belief:
    """Move a belief on by dt, which is negative when going backward. p diffuses by `spread`."""
    pv = b.pv + dt * b.vv
    return Belief(
        p=b.p + dt * b.v,
        v=b.v,
        u=phi * b.u,
        pp=b.pp + dt * (b.pv + pv) + spread,
        pv=pv,
        pu=phi * (b.pu + dt * b.vu),
        vv=b.vv,
        vu=phi * b.vu,
        uu=phi * phi * b.uu + (1 - phi * phi) * tether,
    )


@step
def shifted(b: Belief, distance: Lanes) -> Belief:
    """The same belief, with p further on."""
    return Belief(b.p + distance, b.v, b.u, b.pp, b.pv, b.pu, b.vv, b.vu, b.uu)


@step
def turn(b: Belief, delay: float, delay_variance: float, mean: Lanes, variance: Lanes) -> Belief:
    """Draw a new velocity at a knot `delay` ahead, and trace the new line back to the present."""
    change, change_variance = b.v - mean, b.vv + variance
    blur = delay_variance * (change * change + change_variance)
    return Belief(
        p=b.p + delay * change,
        v=mean,
        u=b.u,
        pp=b.pp + delay * (2 * b.pv + delay * change_variance) + blur,
        pv=-delay * variance,
        pu=b.pu + delay * b.vu,
        vv=variance,
        vu=0 * b.vu,
        uu=b.uu,
    )


@step
def innovation(b: Belief, position: float, r: float, exposed: Lanes) -> Innovation:
    """Compare a belief with a point, during whose exposure p diffused by `exposed`."""
    with_p, with_u = b.pp + b.pu - 0.5 * exposed, b.pu + b.uu
    # Only rounding can take the variance below r.
    variance = max(with_p + with_u + r - exposed * (1 / 6), r)
    return Innovation(position - b.p - b.u, 1 / variance, with_p, b.pv + b.vu, with_u)


@step
def correct(b: Belief, seen: Innovation, trust: Lanes, jumps: float) -> Belief:
    """Take in a point: the mixture of the usual update and that for a wild step.

    A wild step keeps v. With probability `jumps` it moves p to the point, and else it is ignored.
    """
    miss, precision, p, v, u = seen
    pull = trust * miss * precision
    shrink = precision * (trust - (1 - trust) * pull * miss)
    # A very far point is followed all the way, as the filter's digits would not hold the doubt.
    jump = (1 - trust) * jumps * (1 + (miss * miss * precision > FAR**2))
    reset = jump * (1 + pull * miss)
    return Belief(
        p=b.p + pull * p + jump * miss,
        v=b.v + pull * v,
        u=b.u + pull * u,
        pp=b.pp
        - shrink * p * p
        + reset * (1 / precision - 2 * p)
        + jump * (1 - trust - jump) * miss * miss,
        pv=b.pv - (shrink * p + reset) * v,
        pu=b.pu - (shrink * p + reset) * u,
        vv=max(b.vv - shrink * v * v, 0.0),
        vu=b.vu - shrink * v * u,
        uu=b.uu - shrink * u * u,
    )


@step
def rounded_up(b: Belief, source: Belief) -> Belief:
    """Widen a belief by the most that rounding can have lost in working it out from `source`.

    On a smooth track a variance is a small difference of large numbers. A filter with a negative
    one would diverge, and spoil every mixture that it joined, however low its weight.
    """
    pp, vv = b.pp + ROUNDING * source.pp, b.vv + ROUNDING * source.vv
    return Belief(b.p, b.v, b.u, pp, b.pv, b.pu, vv, b.vu, b.uu + ROUNDING * source.uu)


@step
def bell(squares: Lanes) -> Lanes:
    """exp(-squares / 2), as the 64th power of a short series, which needs no call."""
    x = min(squares, 100.0) * (-1 / 128)
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(6):
        power *= power
    return power


@step
def likelihood(squares: Lanes, precision: Lanes, wild: float) -> tuple[Lanes, Lanes]:
    """A point's density and trust, from its squared z-scores and precisions over all axes."""
    peak = root(precision)
    ordinary = peak * bell(squares)
    # A filter that is very unsure, as after a gap, must still believe what it next sees.
    density = ordinary + min(wild, 1e-3 * peak)
    return density, ordinary / density
