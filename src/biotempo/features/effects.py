"""How large each feature's change is, and when, with intervals that allow for the choice."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.features.estimates import Estimates
from biotempo.stats.grouped import TAIL

# The numbers of rival times at which the critical value is computed, and then interpolated.
_RIVALS = np.array([1, 2, 4, 8, 16, 32])


@dataclass(frozen=True, eq=False)
class Departures:
    """Times x features: the fitted curves, less their values at each feature's first time.

    Both `sizes` and their `errors` are NaN at that time, and where the feature has no data.
    """

    estimates: Estimates
    basis: Floats
    baseline: Integers
    sizes: Floats
    errors: Floats

    @classmethod
    def of(cls, estimates: Estimates, basis: Floats, measured: Flags) -> Self:
        """From the tested columns at each time, and times x features that have a value."""
        baseline = measured.argmax(axis=0)
        sizes, errors = _relative_to(baseline, estimates, basis)
        is_known = measured & ~np.isnan(errors) & (np.arange(len(basis))[:, None] != baseline)
        errors = np.where(is_known, errors, np.nan)
        return cls(estimates, basis, baseline, np.where(is_known, sizes, np.nan), errors)

    def largest(self, times: Floats, name: str) -> dict[str, Floats]:
        """Columns of the largest departure and its time, each with a 95% interval.

        The time's interval spans the times whose departure is not significantly smaller. The
        largest of several rivals is likely to be too large by chance, so the size's interval
        reaches further toward zero, by Bonferroni's rule over those rivals.
        """
        features = np.arange(self.sizes.shape[1])
        peak = np.nan_to_num(abs(self.sizes), nan=-1).argmax(axis=0)
        size, error = self.sizes[peak, features], self.errors[peak, features]
        with np.errstate(invalid="ignore", divide="ignore"):
            behind = (abs(size) - abs(self.sizes)) / _relative_to(peak, self.estimates, self.basis)[
                1
            ]
        behind[peak, features] = 0
        critical = self.estimates.critical_t()
        rivals = np.nansum(np.exp(-(behind**2) / 2), axis=0)
        inner, outer = self._critical_among(rivals) * error, critical * error
        is_close, unknown = behind <= critical, np.where(np.isnan(size), np.nan, 0)
        return {
            name: size,
            f"{name}_low": size - np.where(size > 0, inner, outer),
            f"{name}_high": size + np.where(size > 0, outer, inner),
            f"{name}_time": times[peak] + unknown,
            f"{name}_time_low": times[is_close.argmax(axis=0)] + unknown,
            f"{name}_time_high": times[::-1][is_close[::-1].argmax(axis=0)] + unknown,
            "baseline_time": times[self.baseline] + unknown,
        }

    def onset(self, times: Floats) -> Floats:
        """The first time that departs, at a level of 5% over all times; NaN if none does alone."""
        departs = abs(self.sizes) > self.estimates.critical_t(TAIL / (len(times) - 1)) * self.errors
        return np.where(departs.any(axis=0), times[departs.argmax(axis=0)], np.nan)

    def _critical_among(self, rivals: Floats) -> Floats:
        table = np.array([self.estimates.critical_t(TAIL / count) for count in _RIVALS])
        steps = np.clip(np.log2(np.maximum(rivals, 1) / _RIVALS[:-1, None]), 0, 1)
        return np.asarray(table[0] + (steps * np.diff(table, axis=0)).sum(axis=0))


def _relative_to(reference: Integers, estimates: Estimates, basis: Floats) -> tuple[Floats, Floats]:
    """Times x features: the curves less their values at a time of each, and the errors of that."""
    features, terms = np.arange(len(reference)), basis.shape[1]
    curves = basis @ estimates.coefficients
    products = (basis[:, :, None] * basis[:, None, :]).reshape(len(basis), terms**2)
    own = np.broadcast_to(products @ estimates.unscaled.reshape(terms**2, -1), curves.shape)
    shared = basis @ np.einsum("ijg,jg->ig", estimates.unscaled, basis.T[:, reference])
    unscaled = own + own[reference, features] - 2 * shared
    return curves - curves[reference, features], estimates.scaled_sd(unscaled)
