"""Choose the times whose measurement would teach the most."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biotempo.bands.axis import ROUNDING, Axis, as_numbers
from biotempo.bands.bridges import Bridges
from biotempo.bands.estimate import estimate_bands
from biotempo.bands.measurements import Measurements, rows_named
from biotempo.bands.options import (
    Criterion,
    SuggestionOptions,
    region_levels,
)
from biotempo.bands.result import Bands
from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.results import TIME, VALUE, Result, Saved
from biotempo.data.course import TimeCourse

# Without candidates, each interval is cut into this many parts, which hold its halves and thirds.
PARTS = 24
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
        One row a time: rank, time, gain (the share of the present uncertainty, summed over the
        candidates, that it removes once those before it are measured) and remaining (the share
        left after it). Stop where the gain is no longer worth an assay.
    uncertainty
        One row for each candidate and measured time: time, measured, and the uncertainty before
        and after the suggested measurements, as an sd or a width on the scale of the values. It
        counts as 0 at a measured time.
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
            "What to measure next. Gain and remaining are shares of today's uncertainty.",
            {TIME: "time"},
        ),
    ]
    uncertainty: Annotated[
        pd.DataFrame,
        Saved(
            "The uncertainty at each candidate, before and after the suggested assays.",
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
    criterion, count, axis, names = (
        settings.criterion,
        settings.count,
        settings.axis,
        settings.features,
    )
    if criterion != "change" and not isinstance(course, Bands):
        course = estimate_bands(course, axis=axis, features=names, executor=executor)
    if isinstance(course, Bands):
        if axis not in ("auto", course.settings.axis):
            raise InputError(f"These bands have a {course.settings.axis} axis. Leave out `axis=`.")
        measurements, chosen = course.measurements, rows_named(course.features, names)
        rows = course.rows[chosen]
    else:
        measurements = Measurements.of(course, axis, "suggest_times")
        chosen = rows = rows_named(measurements.course.values.index, names)

    line = measurements.axis
    times, weights, excluded = open_candidates(line, settings.candidates)
    matters = np.isin(np.arange(len(measurements.means)), rows) & measurements.varies
    if not matters.any():
        raise InputError(
            f"{measurements.course.name} has no chosen feature that changes, so no "
            f"{line.name} would teach more than another. Give other `features=`."
        )
    steps, detours = measurements.squared_steps(matters), measurements.squared_detours(matters)
    change = np.where(np.isnan(detours), steps, (steps + detours) / 2)
    bridges = Bridges.between(line.measured, change, line.positions(times))
    power = 1.0
    if isinstance(course, Bands) and criterion != "change":
        # Widths shrink around a chosen time as a bridge's sd does.
        widths = typical_widths(course, chosen[matters[rows]], times)
        unit = replace(bridges, rates=np.ones(len(times)))
        bridges = replace(bridges, rates=widths**2 / unit.variances)
        power = 0.5
    order, variances = choose(bridges, weights, criterion, min(count, len(times)))

    totals = np.array([weights @ variance**power for variance in variances])
    remaining = totals / totals[0] if totals[0] else np.ones(len(totals))
    table = {"time": times[order], "gain": 0.0 - np.diff(remaining), "remaining": remaining[1:]}
    before, after = np.sqrt(variances[0]), np.sqrt(variances[-1])
    parts = [
        pd.DataFrame({"time": times, "measured": False, "before": before, "after": after}),
        pd.DataFrame({"time": line.times, "measured": True, "before": 0.0, "after": 0.0}),
    ]
    short = f"{count} were asked for, and there are only {len(times)} candidate(s)."
    return Suggestions(
        suggestions=pd.DataFrame({"rank": 1 + np.arange(len(order)), **table}),
        uncertainty=pd.concat(parts).sort_values("time", ignore_index=True),
        excluded=excluded,
        notes=(short,) if count > len(times) else (),
        course=measurements.course,
        settings=replace(settings, axis=line.scale),
    )


def open_candidates(axis: Axis, given: ArrayLike | None) -> tuple[Floats, Floats, pd.DataFrame]:
    """The sorted times that could be measured, the weight of each, and those left out.

    Given samples count alike. A time from the whole range stands for its stretch of the axis.
    """
    times = axis.between(PARTS) if given is None else np.unique(as_numbers(given, "candidates"))
    positions = axis.positions(times)
    after = np.clip(np.searchsorted(axis.measured, positions), 1, len(axis.times) - 1)
    starts, ends = axis.measured[after - 1], axis.measured[after]
    is_open = np.minimum(positions - starts, ends - positions) > ROUNDING
    if not is_open.any():
        raise InputError(
            f"No candidate is left: give `candidates=` some {axis.name}s between "
            f"{axis.times[0]:g} and {axis.times[-1]:g} that have not been measured."
        )
    weights = ends - starts if given is None else np.ones(len(times))
    repeated = times[:0] if given is None else times[~is_open]
    excluded = pd.DataFrame({"time": repeated, "reason": "already measured"})
    return times[is_open], weights[is_open], excluded


def typical_widths(bands: Bands, chosen: Integers, times: Floats) -> Floats:
    """At each time, the geometric mean over features of the 95% band's width."""
    sums, counts = np.zeros((2, len(times)))
    for part in np.array_split(chosen, 1 + len(chosen) * len(times) // BATCH):
        widths = np.diff(bands.at_rows(part, times, np.array(region_levels((95,)))))[..., 0]
        widest = np.fmax.reduce(widths, axis=1, keepdims=True)
        logs = np.log(np.maximum(widths, NARROWEST * np.where(widest > 0, widest, np.nan)))
        sums += np.nansum(logs, axis=0)
        counts += np.count_nonzero(~np.isnan(logs), axis=0)
    return np.where(counts > 0, np.exp(sums / np.maximum(counts, 1)), 0.0)


def choose(
    bridges: Bridges, weights: Floats, criterion: Criterion, count: int
) -> tuple[list[int], list[Floats]]:
    """The best candidates one by one, and all candidates' variances at the start and after each."""
    order: list[int] = []
    variances = [bridges.variances]
    for _ in range(count):
        scores = bridges.gains(weights) if criterion == "change" else np.sqrt(variances[-1])
        pool = np.concatenate(bridges.gaps)
        if criterion == "area":
            pool = max(bridges.gaps, key=lambda gap: _area(bridges, gap, scores))
            scores = (bridges.positions - bridges.starts) * (bridges.ends - bridges.positions)
        # Of candidates that tie but for rounding, the earliest wins on every machine.
        order.append(int(pool[np.argmax(scores[pool] >= scores[pool].max() * (1 - ROUNDING))]))
        bridges = bridges.pinned(order[-1])
        variances.append(bridges.variances)
    return order, variances


def _area(bridges: Bridges, gap: Integers, widths: Floats) -> float:
    return float(widths[gap].mean() * (bridges.ends - bridges.starts)[gap[0]])
