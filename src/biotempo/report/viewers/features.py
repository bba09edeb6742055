"""The viewer of any feature of a time course, with every condition on one axis.

The page gets each time as a rank among the measured times, with a fraction between two of them,
so that it can draw the axis either to scale or evenly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Literal

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from biotempo.bands import Bands
from biotempo.bands.axis import Axis
from biotempo.bands.options import REGIONS, region_levels
from biotempo.core.arrays import Floats, Integers
from biotempo.data.course import TimeCourse
from biotempo.phases import Phases
from biotempo.phases.result import spans
from biotempo.plot.courses import FEATURE_COLOURS, VALUE_LABELS
from biotempo.plot.labels import short_names
from biotempo.report.content import Section, Viewer
from biotempo.report.viewers.feature_list import FeatureList
from biotempo.report.viewers.listing import detail
from biotempo.report.viewers.packing import Series, packed
from biotempo.report.wording import number, percent

# Bits across a feature's range. The page shows a sample to 4 figures of it, and a band to 3.
SAMPLE_BITS, BAND_BITS = 15, 11
# At up to 2 bytes each.
MOST_VALUES = 20_000_000
# Points of a band in each interval: the most that fit. Multiples of three hold the guide points.
STEPS = (12, 6, 3, 2)
# Past this many values in all, finer steps are not worth the wait.
AMPLE_BAND_VALUES = 10_000_000
COLOURS = (*FEATURE_COLOURS, *map(to_hex, mpl.colormaps["tab20b"](np.r_[0:20:4, 2:20:4])))


def course_section(
    course: TimeCourse, features: FeatureList, phases: Sequence[Phases] = ()
) -> Section:
    """Every feature's samples, under the phases of the conditions that have them."""
    divided = {each.course.conditions[0]: each for each in phases}
    parts = [
        _Condition(course.select(name), phases=divided.get(name)) for name in course.conditions
    ]
    rows = np.arange(len(course.values))
    features = replace(features, scores={**features.scores, **_orders(parts, rows)})
    return _section(parts, rows, features, "auto")


def bands_section(conditions: Sequence[Bands], excluded: pd.DataFrame) -> Section:
    """The samples and the bands of every feature that was asked for."""
    parts = [_Condition(bands.measurements.course, bands=bands) for bands in conditions]
    rows = max((bands.rows for bands in conditions), key=len)
    is_log = all(bands.measurements.axis.scale == "log" for bands in conditions)
    widths = pd.concat(map(_widths, conditions), axis=1).max(axis=1).to_numpy()
    details = [f"95% band {number(width)} wide" for width in widths]
    features = FeatureList(details, _orders(parts, rows) | {"Widest bands first": widths}, excluded)
    return _section(parts, rows, features, "log" if is_log else "linear")


@dataclass(frozen=True, eq=False)
class _Condition:
    """Conditions share their rows, but that one may have fewer principal components."""

    course: TimeCourse
    bands: Bands | None = None
    phases: Phases | None = None

    def grid(self, steps: int) -> Floats:
        """The times at which its band is drawn."""
        return np.empty(0) if self.bands is None else self.bands.measurements.axis.between(steps)

    def samples(self, rows: Integers) -> Floats:
        """Features x samples."""
        return self.course.values.reset_index(drop=True).reindex(rows).to_numpy()

    def change(self, rows: Integers) -> Floats:
        """How much each feature's means vary."""
        return pd.DataFrame(self.course.by_time.means).std(axis=1).reindex(rows).to_numpy()

    def edges(self, positions: Integers, steps: int) -> Floats:
        """For each feature, the low and high edge of each band in turn, along the grid."""
        levels, grid = np.array(region_levels()), self.grid(steps)
        edges = np.full((len(positions), len(levels), len(grid)), np.nan)
        if self.bands is not None:
            has = positions < len(self.bands.rows)
            edges[has] = self.bands.at_rows(positions[has], grid, levels).swapaxes(1, 2)
        return edges.reshape(len(positions), -1)

    def layout(self, axis: Axis, steps: int) -> dict[str, object]:
        """Where its samples, its band and its phases lie."""
        grid = self.grid(steps)
        return {
            "sampled": axis.times.searchsorted(self.course.samples["time"]).tolist(),
            "grid": np.interp(_places(axis, grid), _places(axis), range(len(axis.times))).tolist(),
            "gridTimes": [f"{time:.4g}" for time in grid],
            "divisions": [] if self.phases is None else list(_divisions(self.phases, axis.times)),
        }


def _section(
    conditions: Sequence[_Condition],
    rows: Integers,
    features: FeatureList,
    scale: Literal["auto", "linear", "log"],
) -> Section:
    course = max((each.course for each in conditions), key=lambda own: len(own.values))
    times = np.unique(np.concatenate([each.course.times for each in conditions]))
    axis = Axis.of(times, scale if len(times) > 2 else "linear", course.time_name)
    steps, room = _room(conditions, len(rows))
    kept = features.leading(room)
    samples = np.hstack([each.samples(rows[kept]) for each in conditions])
    edges = np.hstack([each.edges(kept, steps) for each in conditions])
    names = short_names(each.course.conditions[0] for each in conditions)
    is_score = any(each.bands and each.bands.components for each in conditions)
    content = {
        **features.listing(course, rows, kept, len(conditions)),
        "arrays": packed(
            {
                "samples": Series.stacked([samples], SAMPLE_BITS),
                "edges": Series.stacked([edges], BAND_BITS),
            }
        ),
        "conditions": [
            {"name": detail(short), "fullName": detail(name), "colour": colour}
            | each.layout(axis, steps)
            for each, (name, short), colour in zip(conditions, names.items(), cycle(COLOURS))
        ],
        "regions": REGIONS,
        "places": _places(axis).tolist(),
        "times": [f"{time:.6g}" for time in times],
        "scale": axis.scale,
        "xLabel": course.time_label[:1].upper() + course.time_label[1:],
        "yLabel": "Score" if is_score else VALUE_LABELS[course.transform],
    }
    paragraph = "Search by name or symbol, or click one in a table. Point at the chart for values."
    if is_score and len(conditions) > 1:
        paragraph += " Each condition has its own components, so their scores do not compare."
    if room < len(rows):
        paragraph += f" The page has room for the first {room:,} features of the list."
    return Section("Look up a feature", [paragraph], viewer=Viewer("features", content))


def _orders(conditions: Sequence[_Condition], rows: Integers) -> dict[str, Floats]:
    """Those that every report offers."""
    change = np.fmax.reduce([each.change(rows) for each in conditions])
    return {"Most change first": change, "In the order of the tables": np.zeros(len(rows))}


def _widths(bands: Bands) -> "pd.Series[float]":
    """The mean width of each 95% band, midway between the measurements."""
    middles = bands.measurements.axis.between(2)[1::2]
    edges = bands.quantiles(middles, region_levels()[-2:])
    return pd.Series(np.diff(edges).mean(axis=(1, 2)))


def _room(conditions: Sequence[_Condition], count: int) -> tuple[int, int]:
    """How finely bands are drawn, and how many features fit."""

    def band_values(steps: int) -> int:
        return sum(len(each.grid(steps)) for each in conditions) * len(region_levels())

    steps = next((n for n in STEPS if count * band_values(n) <= AMPLE_BAND_VALUES), STEPS[-1])
    samples = sum(len(each.course.samples) for each in conditions)
    return steps, max(MOST_VALUES // (samples + band_values(steps)), 1)


def _places(axis: Axis, times: Floats | None = None) -> Floats:
    """Where times, by default the measured ones, lie on an axis that is drawn to scale."""
    times = axis.times if times is None else times
    return times if axis.scale == "linear" else axis.positions(times)


def _divisions(phases: Phases, times: Floats) -> Iterator[dict[str, object]]:
    """The best division for each number of phases. Only the chosen one has states and tests."""
    for row in phases.evidence.to_dict("records"):
        count, is_chosen = row["n_breaks"], bool(row["chosen"])
        own = phases.segmentations[phases.segmentations["n_breaks"] == count]
        summary = spans(own)
        if row["explained"] > 0:
            summary += f", explaining {percent(row['explained'])} of the variance among times"
        yield {
            "isChosen": is_chosen,
            "spans": times.searchsorted(own[["start", "end"]].to_numpy()).tolist(),
            "labels": (phases.phases["state"] if is_chosen else own["phase"]).tolist(),
            "abrupt": phases.breaks["abrupt"].tolist() if is_chosen else [],
            "summary": summary,
        }
