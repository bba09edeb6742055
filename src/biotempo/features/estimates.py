"""Each feature's coefficients, with their errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from biotempo.core.arrays import Floats
from biotempo.features.regression import LEAST_INFORMATION
from biotempo.stats.grouped import TAIL


@dataclass(frozen=True, eq=False)
class Estimates:
    """The coefficients of the tested columns as they were given. Features lie along the last axis.

    Attributes
    ----------
    effects, covariance
        Terms x features of orthogonal effects, and their covariance in units of `variance`.
    to_given
        Terms x terms x features (or 1): takes the effects to the coefficients.
    variance, freedom
        Each feature's moderated variance, and its degrees of freedom.
    """

    effects: Floats
    covariance: Floats
    to_given: Floats
    variance: Floats
    freedom: Floats

    @cached_property
    def coefficients(self) -> Floats:
        """Terms x features; NaN for a feature that was not tested."""
        known = np.where(np.isnan(self.variance), np.nan, self.effects)
        return np.asarray(np.einsum("ijg,jg->ig", self.to_given, known))

    @cached_property
    def unscaled(self) -> Floats:
        """Terms x terms x features (or 1): the coefficients' covariance over `variance`."""
        return np.asarray(np.einsum("ikg,jkg->ijg", self.to_given, self.covariance @ self.to_given))

    def reach(self, contrasts: Floats) -> Floats:
        """Half the 95% interval of each feature's own sum of coefficients (terms x features)."""
        unscaled = np.einsum("ig,ijg,jg->g", contrasts, self.unscaled, contrasts)
        return self.critical_t() * self.scaled_sd(unscaled)

    def scaled_sd(self, unscaled: Floats) -> Floats:
        """Standard errors from unscaled variances; NaN where gaps leave nothing but the ridge."""
        known = np.where(unscaled < 1 / LEAST_INFORMATION, np.maximum(unscaled, 0), np.nan)
        return np.asarray(np.sqrt(known * self.variance))

    def critical_t(self, tail: float = TAIL) -> Floats:
        """For each feature, the t statistic that is exceeded with this probability."""
        distinct = np.unique(self.freedom)
        return np.asarray(-special.stdtrit(distinct, tail)[distinct.searchsorted(self.freedom)])
