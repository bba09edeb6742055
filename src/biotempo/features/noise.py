"""The noise among replicates, for analyses that need it without a test."""

import numpy as np
from scipy import special

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.features.design import indicators
from biotempo.features.moderation import Moderated
from biotempo.features.regression import sum_of_squares
from biotempo.features.residuals import Observations, Residuals


def replicate_noise(course: TimeCourse) -> Moderated | None:
    """Each feature's moderated variance among replicates, with its degrees of freedom.

    Replicates are the samples of one condition and time. Differences between subjects or batches
    count as noise, as they would for a new sample. A feature with no replicates of its own gets
    the variance of features of its abundance. The result is None if no feature has any.
    A time with an outlying sample counts as no noisier than the others could be by chance.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.replicated_steps(times=[0, 1, 2, 4, 8, 12, 24], breaks=[4], rng=0)
    >>> bool((replicate_noise(simulated.course).freedom > 14).all())
    True
    """
    groups = replicate_groups(course)
    try:
        fitted = Residuals.of(Observations.of(course), groups / np.sqrt(groups.sum(axis=0)))
    except InputError:
        return None
    noise, freedom = fitted.moderator(fitted.rss), groups.sum(axis=0) - 1
    rows, is_replicated = fitted.informative, freedom > 0
    squares = fitted.errors[:, rows] ** 2 / noise.variance[rows]
    scatter = squares.mean(axis=1) @ groups / np.maximum(freedom, 1)
    # Features share noise, so a time's scatter may vary as much as one feature's chi-square does.
    medians = special.chdtri(freedom[is_replicated], 0.5) / freedom[is_replicated]
    usual = np.median(scatter[is_replicated] / medians) or np.inf
    excess = groups @ np.maximum(scatter / usual, 1)
    return fitted.moderator(sum_of_squares(fitted.errors / np.sqrt(excess)[:, None]))


def replicate_groups(course: TimeCourse) -> Floats:
    """Indicators of each condition and time."""
    return indicators(course.samples.groupby(["condition", "time"]).ngroup())
