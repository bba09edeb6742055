"""Each feature's variance, drawn toward that of features of similar abundance (Smyth 2004).

True variances follow a scaled inverse chi-square with d₀ degrees of freedom, whose scale s₀²
follows the feature's mean. Both come from the moments of log(rss), and then
s² = (rss + d₀ s₀²) / (df + d₀), with df + d₀ degrees of freedom.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from biotempo.core.arrays import Floats, Integers

# A bin of 100 gives its mean log variance to about 10%, and 20 bins follow any smooth trend.
FEWEST_IN_BIN, MOST_BINS = 100, 20
# Real variances always differ by more than the 14% that this stands for.
MOST_PRIOR_FREEDOM = 100.0


@dataclass(frozen=True, eq=False)
class Moderated:
    """The moderated variance of each feature and its degrees of freedom, with their prior."""

    variance: Floats
    freedom: Floats
    prior_freedom: float
    knots: Floats
    log_priors: Floats

    def log_trend(self, means: Floats) -> Floats:
        """The log of the prior variance of features with these means."""
        return np.asarray(np.interp(means, self.knots, self.log_priors))


class Moderator:
    """Moderates residual sums of squares, for features of fixed means and degrees of freedom.

    Parameters
    ----------
    means, freedom
        Each feature's mean and residual degrees of freedom.
    informative
        The features that show any noise, by increasing mean. The prior is learnt from them.
    """

    def __init__(self, means: Floats, freedom: Integers, informative: Integers) -> None:
        self._means, self._freedom, self._informative = means, freedom, informative
        count = len(informative)
        bins = int(np.clip(count // FEWEST_IN_BIN, 1, MOST_BINS))
        self._edges = np.arange(bins + 1) * count // bins
        self._sorted_means = means[informative]
        self._knots = self._bin_means(self._sorted_means)
        halves, own = np.arange(1, freedom.max() + 1) / 2, freedom[informative] - 1
        self._log_bias = (special.digamma(halves) + np.log(2))[own]
        self._sampling_variance = special.polygamma(1, halves)[own].mean()

    def __call__(self, rss: Floats, dependence: float = 0.0) -> Moderated:
        """From each feature's residual sum of squares, and their mean squared correlation."""
        logs = np.log(rss[self._informative]) - self._log_bias
        trend = self._bin_means(logs)
        scatter = logs - np.interp(self._sorted_means, self._knots, trend)
        prior_freedom = self._prior_freedom(scatter, dependence)
        if prior_freedom:
            trend = trend + special.digamma(prior_freedom / 2) - np.log(prior_freedom / 2)
        prior = np.exp(np.interp(self._means, self._knots, trend))
        freedom = self._freedom.astype(np.float64) + prior_freedom
        with np.errstate(invalid="ignore", divide="ignore"):
            variance = (rss + prior_freedom * prior) / freedom
        return Moderated(variance, freedom, prior_freedom, self._knots, trend)

    def _bin_means(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, self._edges[:-1]) / np.diff(self._edges))

    def _prior_freedom(self, scatter: Floats, dependence: float) -> float:
        """Features may agree by chance, so the prior is worth no more than the independent ones."""
        others = len(scatter) - len(self._knots)
        if not others:
            return 0.0
        most = min(MOST_PRIOR_FREEDOM, others / (1 + dependence * others))
        excess = scatter @ scatter / others - self._sampling_variance

        def surplus(freedom: float) -> float:
            return float(special.zeta(2, freedom / 2) - excess)  # zeta(2, x) is trigamma(x).

        return most if surplus(most) >= 0 else float(optimize.brentq(surplus, 1e-3, most))
