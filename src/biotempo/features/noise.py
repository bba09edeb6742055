"""The noise among replicates, for analyses that need it without a test."""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.features.design import indicators
from biotempo.features.moderation import Moderated
from biotempo.features.residuals import Observations, Residuals


def replicate_noise(course: TimeCourse) -> Moderated | None:
    """Each feature's moderated variance among replicates, with its degrees of freedom.

    Replicates are the samples of one condition and time. Differences between subjects or batches
    count as noise, as they would for a new sample. A feature with no replicates of its own gets
    the variance of features of its abundance. The result is None if no feature has any.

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
    return fitted.moderator(fitted.rss)


def replicate_groups(course: TimeCourse) -> Floats:
    """Indicators of each condition and time."""
    return indicators(course.samples.groupby(["condition", "time"]).ngroup())
