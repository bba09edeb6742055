"""The search for the period that the features share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg

from biotempo.core.arrays import Flags, Floats, Singles
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.features.design import blocks
from biotempo.features.regression import sum_of_squares
from biotempo.features.residuals import Observations

# A cosine through fewer times in a cycle has neither a sure height nor a sure peak.
FEWEST_TIMES_IN_CYCLE = 3
# Frequencies are tried this finely, in cycles over the whole course, and no more than so many.
STEP, MOST_FREQUENCIES = 0.025, 2000
# A peak of the periodogram is about one cycle wide, so a move of this much changes little.
SAME_PEAK = 0.1
# In a fine search the best of n cycles' worth of frequencies wins about as often as 3n tests.
TESTS_PER_CYCLE = 3


@dataclass(frozen=True, eq=False)
class PeriodSearch:
    """The best period, and what each feature's p-value is multiplied by for having looked.

    A feature pays only if the others alone would have chosen another period.
    """

    period: float
    periodogram: pd.DataFrame
    tests: Floats

    @classmethod
    def of(cls, course: TimeCourse) -> Self:
        """Search every period that the sampling can show, in all conditions together."""
        span = float(np.ptp(course.times))
        cycles = _cycles_to_try(course)
        parts = [course.select(name) for name in course.conditions]
        evidence = np.sum([_evidence(part, cycles / span) for part in parts], axis=0)
        total = evidence.sum(axis=1, dtype=np.float64)
        best = int(total.argmax())
        if best in (0, len(cycles) - 1):
            raise InputError(
                f"{course.name} shows no period from {span / cycles[-1]:.3g} to {span:g} in "
                f"{course.time_label}, which is all that its sampling can show. If the period is "
                "known, give `period=`. To find it, sample two cycles or more."
            )
        chosen_by_others = cycles[(total[:, None] - evidence).argmax(axis=0)]
        is_decisive: Flags = abs(chosen_by_others - cycles[best]) > SAME_PEAK
        tests = 1 + TESTS_PER_CYCLE * np.ptp(cycles) * (is_decisive | (evidence.shape[1] == 1))
        table = pd.DataFrame({"period": span / cycles, "evidence": total / evidence.shape[1]})
        table = table[::-1].reset_index(drop=True)
        return cls(span / cycles[best], table, tests)


def waves(times: Floats, period: float) -> Floats:
    """Samples x 2: the cosine and the sine."""
    angles = 2 * np.pi * times / period
    return np.column_stack([np.cos(angles), np.sin(angles)])


def with_trend(times: Floats) -> Floats:
    """Samples x 2: a level, and a straight line."""
    return np.column_stack([np.ones(len(times)), (times - times.mean()) / (np.ptp(times) or 1)])


def _cycles_to_try(course: TimeCourse) -> Floats:
    most = (len(course.times) - 1) / FEWEST_TIMES_IN_CYCLE
    if most < 2:
        raise InputError(
            f"{course.name} has {len(course.times)} {course.time_name}s, too few to search for a "
            f"period: that takes {2 * FEWEST_TIMES_IN_CYCLE + 1} over two cycles. Give `period=`."
        )
    return np.linspace(1, most, min(int((most - 1) / STEP), MOST_FREQUENCIES))


def _evidence(course: TimeCourse, frequencies: Floats) -> Singles:
    """Frequencies x features: the log likelihood ratio of a cosine. A gap holds the mean."""
    times = course.samples["time"].to_numpy(np.float64)
    nuisance = linalg.orth(np.column_stack([with_trend(times), *blocks(course.samples).values()]))
    values = Observations.of(course).centred
    values = values - nuisance @ (nuisance.T @ values)
    values /= np.sqrt(np.maximum(sum_of_squares(values), np.finfo(float).tiny))
    freedom = len(times) - nuisance.shape[1]
    evidence = np.empty((len(frequencies), values.shape[1]), np.float32)
    for row, frequency in zip(evidence, frequencies, strict=True):
        wave = waves(times, 1 / frequency)
        explained = sum_of_squares(linalg.orth(wave - nuisance @ (nuisance.T @ wave)).T @ values)
        # One sample's worth is always left over, so that an exact fit cannot outvote the rest.
        row[:] = -freedom / 2 * np.log1p(-explained * freedom / (freedom + 1))
    return evidence
