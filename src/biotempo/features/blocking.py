"""The subjects and batches of a course, whose offsets are no change over time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import orth

from biotempo.core.arrays import Floats, Integers
from biotempo.data.by_time import zero_gaps
from biotempo.features.design import blocks, indicators, rank_of

# Rounds of filling a feature's gaps from its fit, and fitting again.
FILLING_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class Blocking:
    """The linear model ``sample = its time + its subject + its batch + noise``.

    Attributes
    ----------
    at_time
        Samples x times, with 1 where the sample has the time.
    factors
        The same for the labels of each column that is allowed for, by its name.
    confounded
        Columns whose effects cannot be told from time's, and so are not allowed for.
    """

    at_time: Floats
    factors: dict[str, Floats]
    confounded: tuple[str, ...]

    @classmethod
    def of(cls, samples: pd.DataFrame, time_of_sample: Integers) -> Self:
        """With no subjects, replicate labels that recur are taken to follow one culture each."""
        at_time, given = np.eye(time_of_sample[-1] + 1)[time_of_sample], blocks(samples)
        offered = dict(given)
        if "subject" not in samples and 2 * samples["replicate"].nunique() <= len(samples):
            offered["replicate"] = indicators(samples["replicate"])
        factors: dict[str, Floats] = {}
        for name, labels in offered.items():
            nuisance = np.hstack([*factors.values(), labels])
            has_several = labels.shape[1] > 1
            if has_several and rank_of(at_time, nuisance) + 1 == len(at_time.T) + rank_of(nuisance):
                factors[name] = labels
        left = (name for name, each in given.items() if name not in factors and each.shape[1] > 1)
        return cls(at_time, factors, tuple(left))

    @cached_property
    def nuisance(self) -> Floats:
        """The constant and every factor's columns."""
        return np.hstack([np.ones((len(self.at_time), 1)), *self.factors.values()])

    @cached_property
    def _solution(self) -> Floats:
        return np.linalg.pinv(np.hstack([self.at_time, self.nuisance]), 1e-10).astype(np.float64)

    @cached_property
    def to_means(self) -> Floats:
        """M, samples x times: gives the times' centred means, whichever subjects are missing."""
        weights = self._solution[: self.at_time.shape[1]].T
        return np.asarray(weights - weights.mean(axis=1, keepdims=True))

    @cached_property
    def to_residuals(self) -> Floats:
        """R, samples x samples: leaves what the whole model does not fit."""
        return np.eye(len(self.at_time)) - np.hstack([self.at_time, self.nuisance]) @ self._solution

    @cached_property
    def centring(self) -> Floats:
        """Samples x samples: leaves what the offsets do not fit."""
        basis = orth(self.nuisance)
        return np.asarray(np.eye(len(basis)) - basis @ basis.T)

    @property
    def freedom(self) -> int:
        """The residuals' degrees of freedom."""
        return round(float(np.trace(self.to_residuals)))

    @property
    def is_replicated(self) -> bool:
        """Whether there are enough residuals to measure the noise by."""
        return 2 * self.freedom >= len(self.at_time.T) - 1

    @property
    def strata(self) -> Integers:
        """A number for each sample. If nothing changes, those that share one are exchangeable."""
        labels = [np.zeros(len(self.at_time)), *(f.argmax(axis=1) for f in self.factors.values())]
        crossed = np.unique(labels, axis=1, return_inverse=True)[1].ravel()
        # Crossed factors can leave nothing to exchange. The first then serves, approximately.
        return crossed if 2 * crossed.max() < len(crossed) else labels[1].astype(np.int64)

    def centred(self, values: Floats) -> Floats:
        """Each feature less its mean under each label, over the values present; 0 in the gaps."""
        present = ~np.isnan(values)
        if present.all():
            return values @ self.centring
        for labels in list(self.factors.values()) or [self.nuisance]:
            means = zero_gaps(values) @ labels / np.maximum(present @ labels, 1)
            values = values - means @ labels.T
        return zero_gaps(values)

    def without_offsets(self, values: Floats) -> Floats:
        """The values less the fitted offsets, which a constant for each feature leaves open."""
        if not self.factors:
            return values
        filled, rows = values.copy(), np.isnan(values).any(axis=1)
        gapped = values[rows]
        gaps = np.isnan(gapped)
        fitted = (zero_gaps(gapped).sum(axis=1) / np.maximum((~gaps).sum(axis=1), 1))[:, None]
        columns = np.hstack([self.at_time, self.nuisance])
        for _ in range(FILLING_ROUNDS):
            guess = np.where(gaps, fitted, gapped)
            fitted = guess @ self._solution.T @ columns.T
        filled[rows] = guess
        effects = filled @ self._solution[self.at_time.shape[1] :].T
        return np.asarray(values - effects @ (self.nuisance - self.nuisance.mean(axis=0)).T)
