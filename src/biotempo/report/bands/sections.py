"""The sections of the bands report. Each figure is drawn for every condition, side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from biotempo import plot
from biotempo.bands import Bands
from biotempo.core.results import Table
from biotempo.plot.labels import short_name
from biotempo.plot.nested_bands import BAND_COLOURS
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.bands.tables import check_table
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Section
from biotempo.report.courses import MOST_CONDITIONS_DRAWN, without_unnamed_condition
from biotempo.report.wording import percent

MOST_FEATURES_DRAWN, MOST_BANDS_DRAWN = 12, 24


def uncertainty_charts(conditions: Sequence[ConditionBands]) -> list[Chart]:
    """Where the uncertainty lies, and the times that remove most of it."""
    caption = (
        "How uncertain the course is between the measurements (black), now and after measuring at "
        "the suggested points, of which 1 is the best."
    )
    return [
        each.chart("uncertainty", caption, partial(plot.uncertainty, each.suggestions))
        for each in conditions[:MOST_CONDITIONS_DRAWN]
        if each.suggestions is not None
    ]


def next_times(conditions: Sequence[ConditionBands]) -> Section | None:
    """The uncertainty of the conditions that the answer does not draw."""
    charts = uncertainty_charts(conditions)[1:]
    return Section("Measure next in the other conditions", charts=charts) if charts else None


def check(conditions: Sequence[ConditionBands]) -> Section | None:
    """How often the bands held the user's own withheld measurements."""
    caption = "How often each band held a withheld mean. Bars should end near the orange lines."
    charts = [
        each.chart("coverage", caption, partial(plot.coverage, each.coverage))
        for each in conditions[:MOST_CONDITIONS_DRAWN]
        if each.coverage is not None
    ]
    paragraph = (
        "Some measured times were withheld, and the bands were estimated again without them. "
        "Those bands rest on fewer times than this report's, so this checks the method on your "
        "data, and not each band."
    )
    tables = [_in_percent(table) for table in _shown(conditions, "coverage")]
    return (
        Section("Do the bands hold?", [paragraph], charts=charts, tables=tables) if tables else None
    )


def chosen_bands(conditions: Sequence[ConditionBands]) -> Section | None:
    """Figures of the named features, or of the components. The viewer shows any other."""
    first = conditions[0].bands
    if first.settings.features is None and first.components is None:
        return None
    drawn = conditions[:MOST_CONDITIONS_DRAWN]
    count = min(MOST_FEATURES_DRAWN, MOST_BANDS_DRAWN // len(drawn))
    charts = [
        each.chart(
            f"bands-{rank:02}-{file_name_part(name)}",
            f"{short_name(name, 60)}.",
            partial(plot.bands, each.bands, position, key=False),
        )
        for rank, name, usual in _first_usable(first, count)
        for each in drawn
        if (position := _position(each.bands, name, usual)) is not None
    ]
    paragraphs = ["Black points are means, and grey points are replicates."]
    if len(first.rows) > count:
        paragraphs[0] += f" The first {count} are drawn."
    if len(conditions) > len(drawn):
        paragraphs.append(f"The first {len(drawn)} conditions are drawn.")
    key = {f"{region}% band": colour for region, colour in BAND_COLOURS.items()}
    return Section("Bands", paragraphs, key, charts, _shown(conditions, "explained"))


def solvers(conditions: Sequence[ConditionBands]) -> Section | None:
    """A guide point by both solvers, when the Monte Carlo one was asked for."""
    first = conditions[0]
    (_, _, position), *_ = _first_usable(first.bands, 1)
    means = first.bands.means.iloc[position].dropna()
    slopes = np.diff(means) / np.diff(first.bands.measurements.axis.positions(means.index))
    if first.bands.settings.solver != "monte_carlo" or np.allclose(slopes, slopes[0], atol=0):
        return None
    caption = "The first guide point, by Monte Carlo and by direct integration."
    draw = partial(plot.guide_density, first.bands, position)
    return Section("The two solvers", charts=[first.chart("guide", caption, draw)])


def _in_percent(coverage: Table) -> Table:
    frame = coverage.frame
    ends = frame["low"].map(percent) + " to " + frame["high"].map(percent)
    columns = {
        "band": frame["band"].map("{}%".format),
        "held": frame["covered"].map(percent),
        "95% CI": ends.where(frame["low"].notna(), "–"),
        "withheld means": frame["points"],
    }
    return replace(coverage, frame=frame.filter(["condition"]).assign(**columns))


def _first_usable(bands: Bands, count: int) -> list[tuple[int, str, int]]:
    """The rank, name and position of the features to draw."""
    (positions,) = np.nonzero(bands.measurements.usable[bands.rows])
    return [(rank, bands.features[at], int(at)) for rank, at in enumerate(positions[:count], 1)]


def _position(bands: Bands, name: str, position: int) -> int | None:
    """Conditions share their rows, but one may lack a component or a feature's values."""
    exists = position < len(bands.rows) and bands.features[position] == name
    return position if exists and bands.measurements.usable[bands.rows[position]] else None


def _shown(conditions: Sequence[ConditionBands], name: str) -> list[Table]:
    """The table for the page, with no column that only says "all"."""
    table = check_table(conditions, name)
    return [] if table is None else [without_unnamed_condition(table)]
