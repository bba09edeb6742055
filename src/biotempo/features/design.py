"""The columns of the linear model, and the designs that cannot answer a question."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import linalg

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError, require_result
from biotempo.data.course import TimeCourse

# Past these, a genome's worth of counts takes many minutes.
MOST_SAMPLES, MOST_TERMS = 2000, 500
# Finer detail than this many half waves is left to the noise, which errs toward caution.
MOST_COSINES = 24
_RANK_TOLERANCE = 1e-8


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """Orthonormal columns for what is allowed for, for what is tested, and for the rest.

    The tested columns as they were given, less the nuisance, are ``tested @ loadings``. Their
    sizes say which shapes are expected before any is learnt. `subjects` holds their indicators, if
    any was sampled repeatedly.
    """

    nuisance: Floats
    tested: Floats
    residual: Floats
    loadings: Floats
    subjects: Floats | None = None

    @classmethod
    def of(cls, nuisance: Floats, tested: Floats, subjects: Floats | None = None) -> Self:
        """From columns that pass `is_estimable`."""
        basis = linalg.orth(nuisance, _RANK_TOLERANCE)
        whole, triangle = np.linalg.qr(np.c_[basis, tested], mode="complete")
        first, last = basis.shape[1], basis.shape[1] + tested.shape[1]
        own = slice(first, last)
        # Each orthonormal column points the way of the one that it came from.
        signs = np.sign(triangle[own, own].diagonal())
        loadings = triangle[own, own] * signs[:, None]
        return cls(whole[:, :first], whole[:, own] * signs, whole[:, last:], loadings, subjects)

    @property
    def columns(self) -> Floats:
        """The nuisance, then what is tested."""
        return np.hstack([self.nuisance, self.tested])


def checked_design(
    course: TimeCourse, fixed: Floats, tested: Floats, question: str
) -> DesignMatrix:
    """Test some columns, allowing for others and for any subjects and batches; or refuse."""
    nuisance, groups = fixed, blocks(course.samples)
    for name, indicators in groups.items():
        nuisance = np.c_[nuisance, indicators]
        if not is_estimable(nuisance, tested):
            raise InputError(
                f"In {course.name}, {name} is confounded with {question}, so their effects cannot "
                f"be told apart. It would be enough if each {name} had samples at every "
                f"{course.time_name}. {_REMEDIES[name]}"
            )
    design = DesignMatrix.of(nuisance, tested, groups.get("subject"))
    samples, terms = design.columns.shape
    if samples == terms:
        raise InputError(
            f"{course.name} has {samples} samples for {terms} terms of its model, which leaves "
            f"nothing to estimate noise. One more replicate at any {course.time_name} would be "
            "enough to test, and two at each would be far better."
        )
    if terms > MOST_TERMS:
        raise InputError(
            f"{course.name} needs {terms:,} terms for its {course.time_name}s, subjects and "
            f"batches, and at most {MOST_TERMS} can be fitted. Analyse it in parts."
        )
    return design


_REMEDIES = {
    "subject": "If each subject gave one time only, average its samples.",
    "batch": "Without the batch column, any difference between batches will count as real.",
}


def measured_part(course: TimeCourse) -> TimeCourse:
    """A course of a size that can be fitted, without its empty samples."""
    require_result(course, TimeCourse, "read_time_course")
    if len(course.samples) > MOST_SAMPLES:
        raise InputError(
            f"{course.name} has {len(course.samples):,} samples, and features are tested in at "
            f"most {MOST_SAMPLES:,}. Average neighbouring samples, or analyse it in parts."
        )
    has_values = ~np.isnan(course.values.to_numpy()).all(axis=0)
    if not has_values.any():
        raise InputError(f"{course.name} has no values. Check what is listed in .excluded.")
    return course.with_samples(has_values)


def blocks(samples: pd.DataFrame) -> dict[str, Floats]:
    """Indicators of subjects and of batches. Labels that never recur only name the samples."""
    return {
        name: indicators(samples[name])
        for name in ("subject", "batch")
        if name in samples and not samples[name].is_unique
    }


def series(samples: pd.DataFrame, label: str) -> list[Floats]:
    """Indicators of the samples that share a condition and a label; none if no two do."""
    if label not in samples:
        return []
    codes = samples.groupby(["condition", label], dropna=False).ngroup()
    return [] if codes.is_unique else [indicators(codes)]


def indicators(labels: "pd.Series[Any]") -> Floats:
    """Samples x distinct labels, with 1 where the sample has the label."""
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    return np.asarray(codes[:, None] == np.arange(len(distinct)), np.float64)


def rank_of(*columns: Floats) -> int:
    """The number of independent columns."""
    return int(np.linalg.matrix_rank(np.column_stack(columns), _RANK_TOLERANCE))


def is_estimable(nuisance: Floats, tested: Floats) -> bool:
    """Whether no combination of the tested columns is also one of the nuisance."""
    return rank_of(nuisance, tested) == rank_of(nuisance) + len(tested.T)


def cosines(course: TimeCourse, fixed: Floats) -> Floats:
    """Times x terms: half waves over the ranks of the times, smaller the faster they are.

    All of them fit any profile. Where that would leave too little to estimate noise, as without
    replicates, the faster half are left out and stand for noise.
    """
    times = len(course.times)
    spare = len(course.samples) - rank_of(fixed, *blocks(course.samples).values()) - (times - 1)
    count = times - 1 if spare >= max(2, times // 4) else times // 2
    waves = np.arange(1, min(count, MOST_COSINES) + 1)
    return np.asarray(np.cos(np.pi * np.outer(np.arange(times) + 0.5, waves) / times) / waves**0.5)


def at_samples(course: TimeCourse, at_times: Floats) -> Floats:
    """One row for each sample, from one for each time."""
    return at_times[np.searchsorted(course.times, course.samples["time"].to_numpy())]
