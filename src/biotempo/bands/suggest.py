"""Choose the times whose measurement would teach the most."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.bands.bridges import Bridges
from biotempo.bands.candidates import fine_grid, open_candidates
from biotempo.bands.estimate import estimate_bands
from biotempo.bands.measurements import Measurements, rows_named
from biotempo.bands.options import SuggestionOptions, region_levels
from biotempo.bands.planning import believed_bridges, plan, rank, widest_first
from biotempo.bands.result import Bands
from biotempo.core.arrays import Flags, Floats
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.results import TIME, VALUE, Result, Saved
from biotempo.data.course import TimeCourse

# In the product of widths, a band that closes counts as this share of its own widest.
NARROWEST = 1e-3
# Quantiles that are held at once.
BATCH = 4_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions(Result):
    """The times to measure next, best first.

    Uncertainty is the features' mean variance about straight lines under the criterion "change",
    and the geometric mean width of their 95% bands under "width" and "area". Gains are expected
    under a random walk between measurements; noise, which no assay removes, makes real ones lower.

    Attributes
    ----------
    suggestions
        One row a time: rank, time, gain (the share of the whole course's present uncertainty
        that it removes once those before it are measured) and remaining (the share left after
        it). Stop where the gain is no longer worth an assay.
    uncertainty
        One row for each time of a fine grid that holds the candidates: time, measured, and the
        uncertainty before and after the suggested measurements, as an sd or a width on the scale
        of the values. It counts as 0 at a measured time.
    excluded
        Candidates that were left out: time, reason.
    notes
        What was assumed or skipped, in plain sentences.
    course, settings
        The input, and how the times were chosen.
    """

    suggestions: Annotated[
        pd.DataFrame,
        Saved(
            "What to measure next, with the share of the whole course's uncertainty it removes.",
            {TIME: "time"},
        ),
    ]
    uncertainty: Annotated[
        pd.DataFrame,
        Saved(
            "The uncertainty along the course, before and after the suggested assays.",
            {TIME: "time", VALUE: "before after"},
        ),
    ]
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    course: TimeCourse
    settings: SuggestionOptions

    @property
    def times(self) -> Floats:
        """The suggested times, best first, in the course's unit."""
        return self.suggestions["time"].to_numpy(np.float64)

    @property
    def labels(self) -> list[str]:
        """Those times as text: a sample's in full, any other to a thousandth of its interval."""
        if self.settings.candidates:
            return [f"{time:.12g}" for time in self.times]
        measured = self.course.times
        lengths = np.diff(measured)[np.searchsorted(measured, self.times) - 1]
        decimals = np.ceil(3 - np.log10(lengths)).astype(int)
        return [f"{time:.15g}" for time in map(round, self.times.tolist(), decimals.tolist())]

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.course.unit_names

    def __repr__(self) -> str:
        listed = ", ".join(self.labels[:10])
        more = ", ..." if len(self.times) > 10 else ""
        return (
            f"Suggestions({self.course.time_label} {listed}{more}; expected to remove "
            f"{self.suggestions['gain'].sum():.0%} of the uncertainty)"
        )


@takes(SuggestionOptions)
def suggest_times(
    course: TimeCourse | Bands, *, executor: Executor | None = None, **options: Any
) -> Suggestions:
    """Choose the times to measure next, with what each is expected to gain.

    Parameters
    ----------
    course
        From `read_time_course`, with one condition; or its bands, whose method, axis, features
        and components are then used.
    executor
        As for `estimate_bands`.

    Examples
    --------
    >>> import biotempo as bt
    >>> course = bt.simulate.responses(30, times=[0, 8, 16, 24], rng=0).course
    >>> bt.suggest_times(course, candidates=[2, 4, 6, 12, 20]).times.tolist()
    [4.0]
    """
    settings = SuggestionOptions(**options)
    course, measurements, matters = _scope(course, settings, executor)
    axis = measurements.axis
    candidates, excluded = open_candidates(axis, settings.candidates)
    # Gains are shares of the whole course, whichever samples are at hand.
    grid, weights = fine_grid(axis, candidates)
    offered, count = np.searchsorted(grid, candidates), min(settings.count, len(candidates))

    if isinstance(course, Bands) and settings.criterion != "change":
        bridges, power = bridges_of_widths(course, matters, grid), 0.5
        order = offered[widest_first(bridges.take(offered), settings.criterion, count)]
    else:
        change = measurements.squared_change(matters)
        bridges, power = believed_bridges(axis.measured, change, axis.positions(grid)), 1.0
        # Given samples count alike. A time from the whole range stands for its stretch of it.
        worth = weights if settings.candidates is None else np.ones(len(candidates))
        order = rank(bridges, weights, offered[plan(bridges.take(offered), worth, count)])

    variances = [each.variances for each in accumulate(order, Bridges.pinned, initial=bridges)]
    totals = np.array([weights @ variance**power for variance in variances])
    remaining = totals / totals[0] if totals[0] else np.ones(len(totals))
    table = {"time": grid[order], "gain": 0.0 - np.diff(remaining), "remaining": remaining[1:]}
    before, after = np.sqrt(variances[0]), np.sqrt(variances[-1])
    parts = [
        pd.DataFrame({"time": grid, "measured": False, "before": before, "after": after}),
        pd.DataFrame({"time": axis.times, "measured": True, "before": 0.0, "after": 0.0}),
    ]
    short = f"{settings.count} were asked for, and there are only {count} candidate(s)."
    return Suggestions(
        suggestions=pd.DataFrame({"rank": 1 + np.arange(count), **table}),
        uncertainty=pd.concat(parts).sort_values("time", ignore_index=True),
        excluded=excluded,
        notes=(short,) if count < settings.count else (),
        course=measurements.course,
        settings=replace(settings, axis=axis.scale),
    )


def _scope(
    course: TimeCourse | Bands, settings: SuggestionOptions, executor: Executor | None
) -> tuple[TimeCourse | Bands, Measurements, Flags]:
    """The course, or its bands if they are needed; its means; and the features that matter."""
    axis, names = settings.axis, settings.features
    if settings.criterion != "change" and not isinstance(course, Bands):
        course = estimate_bands(course, axis=axis, features=names, executor=executor)
    if isinstance(course, Bands):
        if axis not in ("auto", course.settings.axis):
            raise InputError(f"These bands have a {course.settings.axis} axis. Leave out `axis=`.")
        measurements, rows = course.measurements, course.rows[rows_named(course.features, names)]
    else:
        measurements = Measurements.of(course, axis, "suggest_times")
        rows = rows_named(measurements.course.values.index, names)
    matters = np.isin(np.arange(len(measurements.means)), rows) & measurements.varies
    if not matters.any():
        raise InputError(
            f"{measurements.course.name} has no chosen feature that changes, so no "
            f"{measurements.axis.name} would teach more than another. Give other `features=`."
        )
    return course, measurements, matters


def bridges_of_widths(bands: Bands, matters: Flags, times: Floats) -> Bridges:
    """Bridges whose sd is the geometric mean over features of the 95% band's width."""
    axis, chosen = bands.measurements.axis, np.flatnonzero(matters[bands.rows])
    sums, counts = np.zeros((2, len(times)))
    for part in np.array_split(chosen, 1 + len(chosen) * len(times) // BATCH):
        widths = np.diff(bands.at_rows(part, times, np.array(region_levels((95,)))))[..., 0]
        widest = np.fmax.reduce(widths, axis=1, keepdims=True)
        logs = np.log(np.maximum(widths, NARROWEST * np.where(widest > 0, widest, np.nan)))
        sums += np.nansum(logs, axis=0)
        counts += np.count_nonzero(~np.isnan(logs), axis=0)
    typical = np.where(counts > 0, np.exp(sums / np.maximum(counts, 1)), 0.0)
    unit = Bridges.between(axis.measured, np.diff(axis.measured), axis.positions(times))
    return replace(unit, rates=typical**2 / unit.variances)
