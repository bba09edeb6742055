"""Which features change over time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.data.course import TimeCourse
from biotempo.features.design import at_samples, checked_design, cosines, measured_part
from biotempo.features.effects import Departures
from biotempo.features.floor import contrast, widened
from biotempo.features.model import FeatureFit, fit_model
from biotempo.features.options import FeatureOptions
from biotempo.features.presence import presence_p_values
from biotempo.features.residuals import Observations
from biotempo.features.results import Changes
from biotempo.features.tables import joined, table_of_tests
from biotempo.features.tails import adjusted


@takes(FeatureOptions)
def find_changes(course: TimeCourse, **options: Any) -> Changes:
    """Test each feature for any change over time, and give the size and time of its largest.

    Parameters
    ----------
    course
        From `read_time_course`. Each condition is tested by itself, allowing for any subjects and
        batches.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.replicated_steps(times=[0, 1, 2, 4, 8, 12, 24], breaks=[4], rng=0)
    >>> list(bt.find_changes(simulated.course).table.columns[:5])
    ['feature', 'condition', 'p_value', 'p_adjusted', 'change']
    """
    settings, course = FeatureOptions(**options), measured_part(course)
    parts = [course.select(name) for name in course.conditions]
    tables, notes = zip(*(_changes_in(part, settings) for part in parts), strict=True)
    return Changes(joined(tables), sum(notes, ()), course, settings)


def fit_changes(course: TimeCourse, settings: FeatureOptions) -> tuple[FeatureFit, Floats]:
    """The model of change in one condition, and times x terms of the curves that it fits."""
    if len(course.times) < 2:
        raise InputError(
            f"{course.name} has values at one {course.time_name}, and a change needs at least two. "
            f"Check the samples' {course.time_name}s (`samples=`)."
        )
    level = np.ones((len(course.samples), 1))
    basis = cosines(course, level)
    design = checked_design(course, level, at_samples(course, basis), course.time_name)
    return fit_model(Observations.of(course), design, settings.method), basis


def adjusted_p_values(course: TimeCourse) -> Floats:
    """Only that column of `find_changes`, for one condition; NaN for a design that it refuses."""
    try:
        return adjusted(fit_changes(measured_part(course), FeatureOptions())[0].p_values)
    except InputError:
        return np.full(len(course.values), np.nan)


def smoothing_notes(course: TimeCourse, basis: Floats) -> Iterator[str]:
    """Say so if the curves cannot follow every time."""
    if basis.shape[1] < len(basis) - 1:
        yield (
            f"Curves of {basis.shape[1]} terms were fitted to {len(basis)} {course.time_name}s. "
            "Scatter about them was taken for noise, so a brief change may be understated."
        )


def _changes_in(
    course: TimeCourse, settings: FeatureOptions
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    fit, basis = fit_changes(course, settings)
    if settings.method == "learnt":
        p_values = np.fmin(fit.p_values, presence_p_values(course, fit.means))
        fit = replace(fit, p_values=p_values, reasons=np.where(np.isnan(p_values), fit.reasons, ""))
    departures = Departures.of(fit.plain, basis, course.by_time.replicates.T > 0)
    effects = departures.largest(course.times, "change")
    effects = widened(effects, "change", [(course, contrast(effects, "change", course.times))])
    table = table_of_tests(course, course.conditions[0], fit, effects)
    return table, tuple(smoothing_notes(course, basis))
