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
from biotempo.report.content import Section
from biotempo.report.courses import MOST_CONDITIONS_DRAWN, without_unnamed_condition

MOST_FEATURES_DRAWN, MOST_BANDS_DRAWN = 12, 24
FIGURES = ("uncertainty", "coverage", "bands-*", "guide")


def next_times(conditions: Sequence[ConditionBands]) -> Section | None:
    """Where the uncertainty lies, and the times that remove most of it."""
    caption = "Uncertainty between the measurements (black), and the suggestions by rank."
    charts = [
        each.chart("uncertainty", caption, partial(plot.uncertainty, each.suggestions))
        for each in conditions[:MOST_CONDITIONS_DRAWN]
        if each.suggestions is not None
    ]
    paragraph = (
        "Each suggestion allows for those before it. Stop where the gain is no longer worth an "
        "assay, and run the analysis again as results come in. To choose among the samples that "
        "you have, list them after `candidates=`."
    )
    tables = _shown(conditions, "suggestions")
    return Section("Measure next", [paragraph], charts=charts, tables=tables) if tables else None


def check(conditions: Sequence[ConditionBands]) -> Section | None:
    """How often the bands held the user's own withheld measurements."""
    caption = "Coverage of withheld means. Bars should end near the orange lines."
    charts = [
        each.chart("coverage", caption, partial(plot.coverage, each.coverage))
        for each in conditions[:MOST_CONDITIONS_DRAWN]
        if each.coverage is not None
    ]
    paragraph = (
        "Some measured times were withheld, and the bands were estimated again without them. "
        "Those bands rest on fewer times than the ones below, so this checks the method on your "
        "data, and not each band."
    )
    tables = _shown(conditions, "coverage")
    return (
        Section("Do the bands hold?", [paragraph], charts=charts, tables=tables) if tables else None
    )


def bands(conditions: Sequence[ConditionBands]) -> Section:
    """The bands of the chosen features, or of those that change most."""
    drawn = conditions[:MOST_CONDITIONS_DRAWN]
    count = min(MOST_FEATURES_DRAWN, MOST_BANDS_DRAWN // len(drawn))
    charts = [
        each.chart(
            f"bands-{rank:02}-{file_name_part(name)}",
            f"{short_name(name, 60)}.",
            partial(plot.bands, each.bands, position, key=False),
        )
        for rank, name, leader in _leaders(conditions[0].bands, count)
        for each in drawn
        if (position := _position(each.bands, name, leader)) is not None
    ]
    paragraphs = ["Black points are means, and grey points are replicates."]
    first = conditions[0].bands
    if len(first.rows) > count:
        which = "that change most" if first.settings.features is None else "named first"
        paragraphs[0] += f" The {count} features {which} are drawn; `features=` chooses others."
    if len(conditions) > len(drawn):
        paragraphs.append(f"The first {len(drawn)} conditions are drawn.")
    key = {f"{region}% band": colour for region, colour in BAND_COLOURS.items()}
    return Section("Bands", paragraphs, key, charts, _shown(conditions, "explained"))


def solvers(conditions: Sequence[ConditionBands]) -> Section | None:
    """A guide point by both solvers, when the Monte Carlo one was asked for."""
    first = conditions[0]
    (_, _, position), *_ = _leaders(first.bands, 1)
    means = first.bands.means.iloc[position].dropna()
    slopes = np.diff(means) / np.diff(first.bands.measurements.axis.positions(means.index))
    if first.bands.settings.solver != "monte_carlo" or np.allclose(slopes, slopes[0], atol=0):
        return None
    caption = "The first guide point, by Monte Carlo and by direct integration."
    draw = partial(plot.guide_density, first.bands, position)
    return Section("The two solvers", charts=[first.chart("guide", caption, draw)])


def _leaders(bands: Bands, count: int) -> list[tuple[int, str, int]]:
    """The rank, name and position of the features to draw."""
    (positions,) = np.nonzero(bands.measurements.usable[bands.rows])
    if bands.settings.features is None and bands.components is None and len(positions) > count:
        spread = np.nanstd(bands.measurements.means[bands.rows[positions]], axis=1)
        positions = positions[np.argsort(-spread, kind="stable")]
    return [(rank, bands.features[at], int(at)) for rank, at in enumerate(positions[:count], 1)]


def _position(bands: Bands, name: str, position: int) -> int | None:
    """Conditions share their rows, but one may lack a component or a feature's values."""
    exists = position < len(bands.rows) and bands.features[position] == name
    return position if exists and bands.measurements.usable[bands.rows[position]] else None


def _shown(conditions: Sequence[ConditionBands], name: str) -> list[Table]:
    """The table for the page, with times in full, and no column that only says "all"."""
    if (table := check_table(conditions, name)) is None:
        return []
    frame, time = table.frame, conditions[0].bands.course.time_name
    if name == "suggestions" and time in frame:
        chosen = (each.suggestions.labels for each in conditions if each.suggestions)
        frame = frame.assign(**{time: [label for labels in chosen for label in labels]})
    return [without_unnamed_condition(replace(table, frame=frame))]
