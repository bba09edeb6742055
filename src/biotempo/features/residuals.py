"""The first step of the model: each feature's effects, and its residuals' moderated variance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data.by_time import ROUNDING
from biotempo.data.course import TimeCourse
from biotempo.features.design import DesignMatrix
from biotempo.features.moderation import Moderator
from biotempo.features.regression import regress, sum_of_squares

# Residuals below this share of a feature's variation come from the ridge, not from noise.
_EXACT_FIT = 1e-7


@dataclass(frozen=True, eq=False)
class Observations:
    """Samples x features, less each feature's mean, with 0 in the gaps.

    Attributes
    ----------
    weights
        The precision of each value, which is 0 in a gap; None if all are 1.
    depths
        For counts, the log2 of each sample's relative depth; otherwise None.
    """

    name: str
    centred: Floats
    means: Floats
    weights: Floats | None
    depths: Floats | None

    @classmethod
    def of(cls, course: TimeCourse) -> Self:
        """Those of a course."""
        depths = None
        if course.transform == "counts" and course.scale_factors is not None:
            depths = np.log2(course.scale_factors) - np.log2(course.scale_factors).mean()
        return cls.from_values(course.name, course.values.to_numpy(np.float64).T, depths)

    @classmethod
    def from_values(cls, name: str, values: Floats, depths: Floats | None = None) -> Self:
        """Those of samples x features, with NaN in the gaps."""
        values = np.ascontiguousarray(values)
        present = ~np.isnan(values)
        if present.all():
            means = values.mean(axis=0)
            return cls(name, values - means, means, None, depths)
        means = np.nansum(values, axis=0) / np.maximum(present.sum(axis=0), 1)
        return cls(name, np.where(present, values - means, 0), means, present * 1.0, depths)


@dataclass(frozen=True, eq=False)
class Residuals:
    """A regression of every feature, with what it leaves over.

    Attributes
    ----------
    effects, estimable
        Tested terms x features: orthogonal effects, and whether the feature has data on them.
    unwhiten
        As in `Regression`.
    errors
        Samples x features: the residuals, times the root of their weights.
    rss, freedom
        Each feature's sum of their squares, and its degrees of freedom.
    varies
        Whether its values differ by more than rounding.
    informative
        The features that show any noise, by increasing mean.
    """

    effects: Floats
    estimable: Flags
    unwhiten: Floats
    errors: Floats
    rss: Floats
    freedom: Integers
    varies: Flags
    informative: Integers
    moderator: Moderator

    @classmethod
    def of(cls, observed: Observations, columns: Floats, tested: int = 0) -> Self:
        """Fit orthonormal columns, of which the last few are `tested`. Refuses if none is noisy."""
        values, weights = observed.centred, observed.weights
        regression = regress(values, weights, columns, tested)
        errors = values - columns @ regression.coefficients
        present = np.full(values.shape[1], len(values))
        if weights is not None:
            errors *= np.sqrt(weights)
            present = np.count_nonzero(weights, axis=0)
        rss, freedom = sum_of_squares(errors), present - regression.estimable.sum(axis=0)
        variation = sum_of_squares(values)
        varies = variation > (ROUNDING * observed.means) ** 2
        noisy = np.flatnonzero(varies & (freedom > 0) & (rss > _EXACT_FIT**2 * variation))
        if not len(noisy):
            raise InputError(
                f"{observed.name} has no feature with any noise to estimate: replicates are "
                "missing or identical. Give each replicate's own values, not copies or means."
            )
        informative = noisy[np.argsort(observed.means[noisy])]
        moderator = Moderator(observed.means, freedom, informative)
        first = columns.shape[1] - tested
        effects, unwhiten = regression.effects[first:], regression.unwhiten
        estimable = np.broadcast_to(regression.estimable[first:], effects.shape)
        return cls(
            effects, estimable, unwhiten, errors, rss, freedom, varies, informative, moderator
        )

    @cached_property
    def rank(self) -> Integers:
        """The number of tested terms that each feature has data on."""
        return np.asarray(self.estimable.sum(axis=0))


def with_count_weights(observed: Observations, design: DesignMatrix) -> Observations:
    """Weigh each count by the precision of counts of its expected size, as voom does.

    What is tested has no part in that size, or a chance effect would weigh in its own favour.
    """
    if observed.depths is None:
        return observed
    plain = Residuals.of(observed, design.columns)
    log_trend = plain.moderator(plain.rss).log_trend
    usual = regress(observed.centred, observed.weights, design.nuisance).coefficients
    expected = design.nuisance @ usual + observed.means + observed.depths[:, None]
    weights = np.exp(log_trend(observed.means) - log_trend(expected))
    if observed.weights is not None:
        weights *= observed.weights
    return Observations(observed.name, observed.centred, observed.means, weights, None)
