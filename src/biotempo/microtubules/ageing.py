"""Whether older growth is more likely to end: a gamma distribution of lifetimes.

With shape k, mean m, density f and survival S, a growth seen from its start adds f(t) to the
likelihood if it ends in a catastrophe after a time t, and S(t) if observation ends first.

Growth that was under way when observation began is of unknown age. In a steady state the rest of
its life has the density S(t) / m; if filming began as growth did, f(t). It is given a mixture of
the two, whose weight is fitted.

A young microtubule is too short for its catastrophe to pass the cut-offs, which would look like
ageing. So only growth that outlasts that blind time is used, and its term is divided by the chance
of doing so.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, gammaincc, gammaln, log_expit, stdtrit

from biotempo.core.arrays import Flags, Floats
from biotempo.microtubules.brief_falls import event_intervals
from biotempo.microtubules.cutoffs import MINUTE
from biotempo.microtubules.options import Cutoffs
from biotempo.stats.grouped import TAIL, sums

# Each measure's unit, and its logarithm in terms of those of the shape and the mean.
ESTIMATES = {
    "growth_lifetime": ("s", (0, 1)),
    "ageing_shape": ("", (1, 0)),
    "ageing_step_rate": ("1/min", (1, -1)),
}
# With fewer, the shape's interval spans every value that has been published.
FEWEST_CATASTROPHES = 15
# The blind time is that of growth at this quantile of the speeds, as slow growth is blind longest.
SLOW = 0.25
# A growth and its catastrophe can be lost within this many frames.
BRIEF_FRAMES = 3
# Half a growth of each kind keeps the mixture's weight off its bounds, where it has no curvature.
PRIOR_COUNT = 0.5
SHAPES = (0.05, 100.0)
DIFFERENCE = 1e-4


def ageing(
    lifetimes: pd.DataFrame, events: pd.DataFrame, microtubules: pd.DataFrame, cutoffs: Cutoffs
) -> pd.DataFrame:
    """The gamma fit of each condition's reliable microtubules, laid out as its other measures."""
    reliable = microtubules.loc[microtubules["reliable"], "track"]
    growth = events[(events["kind"] == "growth") & events["track"].isin(reliable)]
    blind = np.fmax(
        MINUTE * cutoffs.shortening_length / growth["rate"],
        BRIEF_FRAMES * event_intervals(growth, microtubules),
    )
    blind_times = pd.Series(blind).groupby(growth["condition"]).quantile(1 - SLOW).fillna(0)
    lifetimes = lifetimes[lifetimes["track"].isin(reliable)]
    rows = []
    for condition in microtubules["condition"].unique():
        blind_time = blind_times.get(condition, 0.0)
        used = lifetimes[
            (lifetimes["condition"] == condition) & (lifetimes["lifetime"] > blind_time)
        ]
        rows += [
            {"condition": condition, **row, "blind_time": blind_time}
            for row in _estimates(used, blind_time)
        ]
    return pd.DataFrame(rows)


def _estimates(lifetimes: pd.DataFrame, blind_time: float) -> list[dict[str, Any]]:
    count = int(lifetimes["catastrophe"].sum())
    numbers, interval = np.full((len(ESTIMATES), 3), np.nan), ""
    reason = f"fewer than {FEWEST_CATASTROPHES} catastrophes"
    if count >= FEWEST_CATASTROPHES:
        columns = (lifetimes[name].to_numpy() for name in ("lifetime", "start_seen", "catastrophe"))
        fitted = _Lifetimes(blind_time, *columns).fit()
        if fitted is None:
            reason = "the lifetimes fit no gamma distribution"
        else:
            (numbers, interval), reason = _intervals(*fitted, lifetimes), ""
    return [
        {"measure": name, "value": value, "low": low, "high": high, "unit": unit, "count": count}
        | {"interval": interval, "reason": reason}
        for (name, (unit, _)), (value, low, high) in zip(ESTIMATES.items(), numbers, strict=True)
    ]


def _intervals(
    logs: Floats, covariance: Floats, scores: Floats, lifetimes: pd.DataFrame
) -> tuple[Floats, str]:
    """Wald's intervals, widened where replicates or microtubules differ more than chance allows."""
    contrasts = np.array([(*weights, 0) for _, weights in ESTIMATES.values()])
    margins = stdtrit(np.inf, 1 - TAIL) * np.sqrt(np.diag(contrasts @ covariance @ contrasts.T))
    interval = "Wald"
    for column, noun in (("replicate", "replicates"), ("track", "microtubules")):
        unit, names = pd.factorize(lifetimes[column])
        if (count := len(names)) > 1:
            influences = sums(unit, scores @ covariance @ contrasts.T)
            errors = np.sqrt(count * influences.var(axis=0, ddof=1))
            margins = np.maximum(margins, stdtrit(count - 1, 1 - TAIL) * errors)
            interval = f"Wald, or t over {noun} if wider"
            break
    errors = np.outer(margins, [0, -1, 1])
    # The likelihood of a shape is near normal in its square root. A log would overstate ageing.
    with np.errstate(over="ignore"):
        ratios = np.where(contrasts[:, :1], np.maximum(1 + errors / 2, 0) ** 2, np.exp(errors))
    factors = np.array([MINUTE if unit == "1/min" else 1 for unit, _ in ESTIMATES.values()])
    return (factors * np.exp(contrasts @ logs))[:, None] * ratios, interval


@dataclass(frozen=True, eq=False)
class _Lifetimes:
    """The likelihood's data. Its parameters are log k, log m and the log odds of fresh growth."""

    blind_time: float
    times: Floats
    start_seen: Flags
    ended: Flags

    def fit(self) -> tuple[Floats, Floats, Floats] | None:
        """The best parameters, their covariance, and each growth's score; None with no peak."""
        guess = np.log((self.times - self.blind_time).sum() / self.ended.sum())
        bounds = [tuple(np.log(SHAPES)), (guess - 4, guess + 4), (-15, 15)]
        best = minimize(self._cost, [0, guess, 0], method="L-BFGS-B", bounds=bounds).x
        steps = DIFFERENCE * np.eye(len(best))
        slopes = [approx_fprime(at, self._cost, DIFFERENCE) for at in (best, *(best + steps))]
        curvature = (np.array(slopes[1:]) - slopes[0]) / DIFFERENCE
        if np.isclose(best[:, None], bounds)[:2].any() or np.linalg.eigvalsh(curvature).min() <= 0:
            return None
        covariance = np.asarray(np.linalg.inv(curvature), float)
        return best, covariance, approx_fprime(best, self.log_likelihoods, DIFFERENCE)

    def log_likelihoods(self, parameters: Floats) -> Floats:
        """The term of each growth."""
        shape, mean = np.exp(parameters[:2])
        fresh = np.where(self.start_seen, 1, expit(parameters[2]))
        density, survival = _mixture(self.times, shape, mean, fresh)
        outlasts = _mixture(np.array([max(self.blind_time, 1e-9)]), shape, mean, fresh)[1]
        seen = np.where(self.ended, density, survival)
        return np.log(np.maximum(seen / np.maximum(outlasts, 1e-100), 1e-300))

    def _cost(self, parameters: Floats) -> float:
        prior = PRIOR_COUNT * (log_expit(parameters[2]) + log_expit(-parameters[2]))
        return -float(self.log_likelihoods(parameters).sum() + prior)


def _mixture(times: Floats, shape: float, mean: float, fresh: Floats) -> tuple[Floats, Floats]:
    """Density and survival of growth that is `fresh` with this chance, and else of steady age."""
    steps = times * shape / mean
    density = np.exp(shape * np.log(steps) - steps - gammaln(shape)) / times
    survival = gammaincc(shape, steps)
    steady_survival = survival * (1 - times / mean) + times * density / shape
    return (
        fresh * density + (1 - fresh) * survival / mean,
        fresh * survival + (1 - fresh) * steady_survival,
    )
