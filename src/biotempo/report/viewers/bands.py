"""The viewer of every feature's band."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from biotempo.bands import Bands
from biotempo.bands.options import region_levels
from biotempo.core.arrays import Floats, Integers
from biotempo.plot.nested_bands import BAND_COLOURS
from biotempo.report.content import Section, Viewer
from biotempo.report.viewers.listing import detail, listing
from biotempo.report.viewers.packing import FINE, Series, packed
from biotempo.report.wording import number

# At up to 2 bytes each.
MOST_VALUES = 20_000_000
# Points drawn in each interval: the most that fit. Multiples of three hold the guide points.
STEPS = (12, 6, 3, 2)
# Past this many in all, finer steps are not worth the wait.
AMPLE_VALUES = 10_000_000


@dataclass(frozen=True, eq=False)
class _Drawn:
    """The features of one condition that are shown, by their positions in `bands.features`."""

    bands: Bands
    positions: Integers
    times: Floats
    edges: Floats

    @classmethod
    def of(cls, bands: Bands, steps: int, share: float) -> Self:
        usable = _usable(bands)
        by_change = np.argsort(-_change(bands, usable), kind="stable")
        positions = np.sort(usable[by_change[: max(int(share * len(usable)), 1)]])
        times = bands.measurements.axis.between(steps)
        edges = bands.at_rows(positions, times, np.array(region_levels()))
        return cls(bands, positions, times, edges.swapaxes(1, 2))

    @property
    def widths(self) -> Floats:
        """The mean width of each outermost band."""
        widths: Floats = np.mean(self.edges[:, -1] - self.edges[:, -2], axis=1)
        return widths

    def axes(self) -> dict[str, object]:
        """Where its times lie on the chart, and what the axes are called."""
        axis, course = self.bands.measurements.axis, self.bands.measurements.course
        is_linear = axis.scale == "linear"
        place = np.asarray if is_linear else axis.positions
        is_plain = self.bands.components is not None or self.bands.course.transform == "none"
        return {
            "grid": place(self.times).tolist(),
            "measured": place(axis.times).tolist(),
            "sampled": place(course.samples["time"].to_numpy()).tolist(),
            "tickLabels": None if is_linear else [f"{time:.6g}" for time in axis.times],
            "xLabel": course.time_label + ("" if is_linear else ", on a log scale"),
            "yLabel": "Value" if is_plain else "Value (log2)",
        }


def bands_section(conditions: Sequence[Bands]) -> Section:
    """Every feature of every condition, the widest bands first."""
    steps = next((n for n in STEPS if _size(conditions, n) <= AMPLE_VALUES), STEPS[-1])
    share = min(MOST_VALUES / _size(conditions, steps), 1)
    drawn = [_Drawn.of(bands, steps, share) for bands in conditions]
    widths = np.concatenate([each.widths for each in drawn])
    scores = {
        "Widest bands first": widths,
        "Most change first": np.concatenate([_change(d.bands, d.positions) for d in drawn]),
        "In the order of the tables": np.zeros(len(widths)),
    }
    names = [name for each in drawn for name in each.bands.features[each.positions]]
    details = [
        detail(condition, f"width {number(width)}")
        for each in drawn
        for condition in each.bands.course.conditions
        for width in each.widths
    ]
    measured = [(each.bands.measurements, each.bands.rows[each.positions]) for each in drawn]
    series = {
        "edges": [each.edges for each in drawn],
        "means": [data.means[rows] for data, rows in measured],
        "samples": [data.course.values.to_numpy()[rows] for data, rows in measured],
    }
    content = {
        **listing("band", names, details, scores),
        "arrays": packed({name: Series.stacked(parts, FINE) for name, parts in series.items()}),
        "conditions": [each.axes() for each in drawn],
        "conditionOf": [at for at, each in enumerate(drawn) for _ in each.positions],
        "colours": [[f"{region}% band", colour] for region, colour in BAND_COLOURS.items()],
    }
    paragraph = (
        "Black points are means, and grey points are replicates. The width is that of the 95% "
        "band, averaged over the course."
    )
    if share < 1:
        paragraph += f" The page has room for the {len(names):,} bands that change most."
    return Section("Every band", [paragraph], viewer=Viewer("bands", content))


def _usable(bands: Bands) -> Integers:
    return np.flatnonzero(bands.measurements.usable[bands.rows])


def _change(bands: Bands, positions: Integers) -> Floats:
    spread: Floats = np.nanstd(bands.measurements.means[bands.rows[positions]], axis=1)
    return spread


def _size(conditions: Sequence[Bands], steps: int) -> int:
    each_time = steps * len(region_levels()) + 1
    return sum(
        len(_usable(bands)) * (len(bands.course.times) * each_time + len(bands.course.samples))
        for bands in conditions
    )
