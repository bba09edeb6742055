"""Which features run another course in one condition than in the control."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.phrases import quoted
from biotempo.data.course import TimeCourse
from biotempo.features.changes import smoothing_notes
from biotempo.features.design import (
    at_samples,
    checked_design,
    cosines,
    indicators,
    measured_part,
    series,
)
from biotempo.features.effects import Departures
from biotempo.features.floor import contrast, widened
from biotempo.features.levels import level_columns
from biotempo.features.model import fit_model
from biotempo.features.options import DifferenceOptions
from biotempo.features.residuals import Observations
from biotempo.features.results import Differences
from biotempo.features.tables import joined, table_of_tests
from biotempo.features.tails import adjusted


@takes(DifferenceOptions)
def compare_courses(course: TimeCourse, **options: Any) -> Differences:
    """Test each feature for a course of another shape than the control's, and for another level.

    Parameters
    ----------
    course
        From `read_time_course`, with two or more conditions. Each is compared with the control at
        the times that both have, allowing for any subjects and batches.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.differing_features(500, rng=0)
    >>> found = bt.compare_courses(simulated.course, control="control").significant
    >>> bool(simulated.truth.loc[found["feature"], "is_real"].mean() > 0.9)
    True
    """
    settings, course = DifferenceOptions(**options), measured_part(course)
    control = control_of(course, settings.control)
    settings = replace(settings, control=control)
    others = [name for name in course.conditions if name != control]
    tables, notes = zip(
        *(_compared(course, name, control, settings) for name in others), strict=True
    )
    return Differences(joined(tables), tuple(dict.fromkeys(sum(notes, ()))), course, settings)


def control_of(course: TimeCourse, given: str | None) -> str:
    """The given condition or else the first, if the course has it and another."""
    if len(course.conditions) < 2:
        raise InputError(
            f"{course.name} has one condition, so there is nothing to compare. Name each sample's "
            "condition in a sample sheet (`samples=`)."
        )
    if given is not None and given not in course.conditions:
        raise InputError(
            f"There is no condition {given!r}. Give `control=` one of {quoted(course.conditions)}."
        )
    return course.conditions[0] if given is None else given


def _compared(
    course: TimeCourse, name: str, control: str, settings: DifferenceOptions
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    pair, notes = _at_shared_times(course, name, control)
    treated = (pair.samples[["condition"]] == name).to_numpy(np.float64)
    common = indicators(pair.samples["time"])
    # A donor's two cultures, or two animals that were given one number, each have their own level.
    fixed = np.hstack([common, treated, *series(pair.samples, "subject")])
    basis = cosines(pair, fixed)
    parting = at_samples(pair, basis) * treated
    question = f"the difference between {name!r} and {control!r}"
    design = checked_design(pair, fixed, parting, question)
    fit = fit_model(Observations.of(pair), design, settings.method)

    own, controls = pair.select(name), pair.select(control)
    measured = np.all([part.by_time.replicates.T for part in (own, controls)], axis=0)
    departures = Departures.of(fit.plain, basis, measured)
    is_significant = adjusted(fit.p_values) <= settings.fdr
    levels = level_columns(pair, treated, np.c_[common[:, 1:], parting], settings.method)
    effects = {
        **departures.largest(pair.times, "difference"),
        "onset_time": np.where(is_significant, departures.onset(pair.times), np.nan),
        **levels,
    }
    largest = contrast(effects, "difference", pair.times)
    for effect, weights in ("difference", largest), ("level", measured.T / len(pair.times)):
        effects = widened(effects, effect, [(own, weights), (controls, -weights)])
    if np.isnan(levels["level"]).all():
        notes += (
            f"The level of {name!r} was not compared with that of {control!r}: it is confounded "
            "with batches, or there are too few subjects. The test of shape is not affected.",
        )
    return table_of_tests(pair, name, fit, effects), (*notes, *smoothing_notes(pair, basis))


def _at_shared_times(
    course: TimeCourse, name: str, control: str
) -> tuple[TimeCourse, tuple[str, ...]]:
    """The samples of two conditions at the times that both have, and a note of any others."""
    condition, time, noun = course.samples["condition"], course.samples["time"], course.time_name
    is_own = condition.isin([name, control])
    is_shared = time.isin(time[condition == name]) & time.isin(time[condition == control])
    if time[is_shared].nunique() < 2:
        raise InputError(
            f"In {course.name}, {name!r} and {control!r} share fewer than two {noun}s, so their "
            f"courses cannot be compared. Sample both at the same {noun}s."
        )
    lone = ", ".join(f"{each:g}" for each in np.unique(time[is_own & ~is_shared]))
    note = f"Comparing {name!r} with {control!r} left out {noun}s that only one has: {lone}."
    return course.with_samples((is_own & is_shared).to_numpy()), (note,) if lone else ()
