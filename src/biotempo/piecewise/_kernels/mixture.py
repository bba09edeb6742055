"""Mixtures of beliefs, each replaced by the one belief with the same means and covariances."""

from biotempo.core.compiled import step
from biotempo.piecewise._kernels.belief import Belief, rounded_up
from biotempo.piecewise._kernels.lanes import Lanes, filled


@step
def nothing() -> Belief:
    """Moments of zero, to add to."""
    zero = filled(0.0)
    return Belief(zero, zero, zero, zero, zero, zero, zero, zero, zero)


@step
def outer(b: Belief, weight: Lanes, p: Lanes, v: Lanes, u: Lanes) -> Belief:
    """Add a weighted outer product of (p, v, u) to the covariances."""
    wp, wv = weight * p, weight * v
    return Belief(
        b.p,
        b.v,
        b.u,
        b.pp + wp * p,
        b.pv + wp * v,
        b.pu + wp * u,
        b.vv + wv * v,
        b.vu + wv * u,
        b.uu + weight * u * u,
    )


@step
def about_zero(b: Belief) -> Belief:
    """First and second moments about zero, in which a mixture is a weighted sum."""
    return outer(b, filled(1.0), b.p, b.v, b.u)


@step
def about_mean(moments: Belief) -> Belief:
    """The reverse of `about_zero`."""
    return rounded_up(outer(moments, filled(-1.0), moments.p, moments.v, moments.u), moments)


@step
def add(sums: Belief, weight: Lanes, b: Belief) -> Belief:
    """Moments `sums`, plus a weighted share of moments `b`."""
    return Belief(
        sums.p + weight * b.p,
        sums.v + weight * b.v,
        sums.u + weight * b.u,
        sums.pp + weight * b.pp,
        sums.pv + weight * b.pv,
        sums.pu + weight * b.pu,
        sums.vv + weight * b.vv,
        sums.vu + weight * b.vu,
        sums.uu + weight * b.uu,
    )


@step
def blend(a: Belief, b: Belief, share: Lanes) -> Belief:
    """The mixture of two beliefs, in which b has some share. It loses no digits of var v."""
    mean = add(add(nothing(), 1 - share, a), share, b)
    mixed = outer(mean, share * (1 - share), a.p - b.p, a.v - b.v, a.u - b.u)
    return rounded_up(mixed, mixed)
