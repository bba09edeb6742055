"""What a reader of the bands has to be told."""

from collections.abc import Iterator

import numpy as np

from biotempo.bands.measurements import Measurements
from biotempo.bands.options import BandOptions
from biotempo.core.arrays import Integers
from biotempo.data.course import TimeCourse

TOO_NARROW = (
    "The inflexion method's bands are often far too narrow: on most real courses tried, its 95% "
    "band held about half of the withheld measurements or fewer. Check their coverage here, or "
    "use the default method."
)


def notes_on(
    given: TimeCourse, measurements: Measurements, rows: Integers, settings: BandOptions
) -> Iterator[str]:
    """Sentences on the method, the axis, and whatever was left out or had no effect."""
    course, name = measurements.course, given.time_name
    if settings.method == "inflexion":
        yield TOO_NARROW
        yield from _inflexion_notes(measurements, rows)
    elif measurements.counts.max() == 1 and course.standard_errors is None:
        yield (
            "With no replicates or standard errors, noise cannot be told from quick change, so "
            f"the bands do not narrow at the measured {name}s."
        )
    if factors := " and ".join(measurements.blocking.factors):
        yield (
            f"The means allow for the offset of each {factors}, so a band may lie off the samples "
            f"at a {name} that lacks some."
        )
    for factor in measurements.blocking.confounded:
        yield f"The {factor} is confounded with {name}, so the bands follow any change of {factor}."
    if settings.axis == "log":
        yield f"The {name} is on a log axis; `axis='linear'` changes that."
        if course.times[0] == 0:
            yield f"The {name} 0 lies one typical step below {course.times[1]:g} on that axis."
    if len(empty := given.values.columns.difference(course.values.columns, sort=False)):
        yield f"Samples with no values were left out: {', '.join(empty)}."
    if settings.components and len(rows) < settings.components:
        yield f"The data have only {len(rows)} principal component(s)."


def _inflexion_notes(measurements: Measurements, rows: Integers) -> Iterator[str]:
    if measurements.counts.max() == 1 and measurements.course.standard_errors is None:
        yield "With no replicates or standard errors, the measurements were taken as exact."
    if short := np.count_nonzero((measurements.counts[rows][:, [0, -1]] == 0).any(axis=1)):
        yield (
            f"{short:,} feature(s) lack the first or last {measurements.axis.name}. Their bands "
            "are NaN beyond their own values."
        )
