"""Estimate what may lie between the measured times."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from biotempo.bands.components import Components
from biotempo.bands.gp.model import ProcessBands
from biotempo.bands.inflexion.model import PlausiblePaths
from biotempo.bands.measurements import FEWEST_TIMES, Measurements, rows_named
from biotempo.bands.notes import notes_on
from biotempo.bands.options import BandOptions
from biotempo.bands.result import Bands, FittedBands
from biotempo.core.batches import Progress, executor_or_threads
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.data.course import TimeCourse


@takes(BandOptions)
def estimate_bands(
    course: TimeCourse,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Bands:
    """Estimate where each feature may lie at the times that were not measured.

    Parameters
    ----------
    course
        From `read_time_course`, with one condition and 3 to 500 times. Values may be missing.
    executor, progress
        Where the work runs (by default a thread for each core), and a function to call with the
        number of jobs done and their total.

    Examples
    --------
    >>> import biotempo as bt
    >>> bands = bt.estimate_bands(bt.simulate.responses(30, rng=0).course)
    >>> bands
    Bands(30 features, time (h) 0 to 24 in 8 points, linear axis, method gp, 0 excluded)
    >>> list(bands.table([3, 10]))[:5]
    ['feature', 'time', 'median', 'low_20', 'high_20']
    """
    return fit_bands(course, BandOptions(**options), executor, progress)


def fit_bands(
    given: TimeCourse, settings: BandOptions, executor: Executor | None, progress: Progress | None
) -> Bands:
    """As `estimate_bands`, from its settings."""
    measurements = Measurements.of(given, settings.axis, "estimate_bands")
    course, settings = measurements.course, replace(settings, axis=measurements.axis.scale)
    rows = rows_named(course.values.index, settings.features)
    if settings.components is None:
        components, left_out = None, rows[~measurements.usable[rows]]
        reason = f"values at fewer than {FEWEST_TIMES} {course.time_name}s"
    else:
        components = Components.of(course, rows, settings.components)
        left_out, reason = np.setdiff1d(rows, components.rows), "missing values"
        measurements = Measurements(components.project(course), measurements.axis)
        rows = np.arange(len(components.explained))

    usable = rows[measurements.usable[rows]]
    if not len(usable):
        raise InputError(f"The chosen features have {reason}. Give other `features=`.")
    model: FittedBands
    with executor_or_threads(executor) as pool:
        if settings.method == "gp":
            model = ProcessBands.fit(measurements, usable, pool, progress)
        else:
            model = PlausiblePaths.fit(measurements, usable, settings, pool, progress)

    listed = pd.DataFrame({"feature": course.values.index[left_out], "reason": reason})
    return Bands(
        course=course,
        components=components,
        excluded=pd.concat([course.excluded, listed.astype(object)], ignore_index=True),
        notes=tuple(notes_on(given, measurements, usable, settings)),
        settings=settings,
        measurements=measurements,
        rows=rows,
        model=model,
    )
