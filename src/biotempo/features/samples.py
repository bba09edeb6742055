"""A check of the samples: their depth, their principal components, and their noise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from scipy import linalg

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.core.results import TIME, Result, Saved
from biotempo.data.course import TimeCourse
from biotempo.features.design import blocks, measured_part
from biotempo.features.noise import replicate_groups
from biotempo.features.residuals import Observations, Residuals

COMPONENTS = 3
# As is usual for such plots, components are those of the features that vary most.
FEATURES_IN_COMPONENTS = 500
# A sample with this many times the typical variance is worth under a third of a replicate.
POOR_VARIANCE = 3
# Its excess must also be this many standard errors, which matters in small panels.
CLEAR_EXCESS = 4
# A sample that the model fits this closely has no replicate to disagree with.
_NO_RESIDUAL = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class SampleCheck(Result):
    """How each sample compares with the others.

    Attributes
    ----------
    table
        The course's `samples`, with: depth (the total of its counts; only for counts), detected
        (features with a value, or with a count), noise (the sd of its disagreement with its
        replicates, over the typical sample's; NaN without replicates), poor (whether that is
        clearly high), and pc1 to pc3. Of two replicates alone, neither can be blamed, and both
        get the same noise.
    explained
        The share of the variance in each principal component.
    excluded
        Features that were left out in reading: feature, reason.
    course
        The input, without any empty samples.
    """

    table: Annotated[
        pd.DataFrame,
        Saved("Each sample's depth, noise and principal components.", {TIME: "time"}, "samples"),
    ]
    explained: Floats
    excluded: pd.DataFrame
    course: TimeCourse

    @property
    def poor(self) -> list[str]:
        """The samples that disagree with their replicates, the worst first."""
        flagged = self.table[self.table["poor"]].sort_values("noise", ascending=False)
        return list(flagged["sample"])

    @property
    def unit_names(self) -> Mapping[str, str]:
        """Those of the course."""
        return self.course.unit_names

    def __repr__(self) -> str:
        poor = f"poor: {quoted(self.poor)}" if self.poor else "none poor"
        return f"SampleCheck({counted(len(self.table), 'sample')}; {poor})"


def check_samples(course: TimeCourse) -> SampleCheck:
    """Give each sample's depth and principal components, and flag those that are poor.

    Parameters
    ----------
    course
        From `read_time_course`, with any number of conditions.

    Examples
    --------
    >>> import biotempo as bt
    >>> bt.check_samples(bt.simulate.changing_features(500, poor_samples=[4], rng=0).course)
    SampleCheck(18 samples; poor: 't1_r2')
    """
    course = measured_part(course)
    table, observed = course.samples.copy(), Observations.of(course)
    if course.transform == "counts" and course.raw is not None:
        table["depth"] = np.nansum(course.raw.to_numpy(), axis=0)
        table["detected"] = (course.raw.to_numpy() > 0).sum(axis=0)
    else:
        table["detected"] = course.values.notna().sum().to_numpy()
    variance, error = _sample_variances(course, observed)
    table["noise"] = np.sqrt(variance)
    table["poor"] = (variance > POOR_VARIANCE) & (variance - 1 > CLEAR_EXCESS * error)
    scores, explained = _principal_components(observed.centred)
    table = table.assign(**{f"pc{number}": own for number, own in enumerate(scores, start=1)})
    return SampleCheck(table, explained, course.excluded, course)


def _principal_components(centred: Floats) -> tuple[Floats, Floats]:
    """Components x samples, and their shares of the variance. A gap holds the feature's mean."""
    varying = centred[:, np.argsort(-centred.var(axis=0), kind="stable")[:FEATURES_IN_COMPONENTS]]
    left, sizes, _ = np.linalg.svd(varying, full_matrices=False)
    scores = (left * sizes).T[:COMPONENTS]
    # The sign is arbitrary, so the first sample is put on the left.
    scores *= np.where(scores[:, :1] > 0, -1, 1)
    return scores, sizes[:COMPONENTS] ** 2 / (np.sum(sizes**2) or 1)


def _sample_variances(course: TimeCourse, observed: Observations) -> tuple[Floats, Floats]:
    """Each sample's variance over the median sample's, and the standard error of that.

    Residuals are P y, so a poor sample spoils its replicates' too. Their expected squares are
    (P ∘ P) times the variances, which is solved for those (Rao 1970).
    """
    columns = linalg.orth(np.hstack([replicate_groups(course), *blocks(course.samples).values()]))
    try:
        fitted = Residuals.of(observed, columns)
    except InputError:
        return np.full(len(columns), np.nan), np.full(len(columns), np.nan)
    own = fitted.informative
    present = np.ones(1) if observed.weights is None else observed.weights[:, own].mean(axis=1)
    squares = fitted.errors[:, own] ** 2 / fitted.moderator(fitted.rss).variance[own]
    projection = np.eye(len(columns)) - columns @ columns.T
    unmix = np.linalg.pinv(projection**2, _NO_RESIDUAL, hermitian=True)
    each = unmix @ (squares / np.maximum(present, 1 / len(own))[:, None])
    variance = np.where(projection.diagonal() > _NO_RESIDUAL, each.mean(axis=1).clip(0), np.nan)
    typical = np.nanmedian(variance) or np.nan
    error = each.std(axis=1) / np.sqrt(len(own) - 1) if len(own) > 1 else variance * np.nan
    return variance / typical, error / typical
