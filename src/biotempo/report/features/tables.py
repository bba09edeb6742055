"""The tables of the report on features."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from biotempo.core.results import Table
from biotempo.features import Changes, Clusters, Differences, Rhythms
from biotempo.features.results import FeatureTests
from biotempo.report.courses import without_unnamed_condition
from biotempo.report.features.findings import rate
from biotempo.report.features.study import FeatureStudy
from biotempo.report.wording import number

LISTED = 10

# For each test: its table, and the headings of its effect and of its times.
COLUMNS: dict[type[FeatureTests], tuple[str, dict[str, str], dict[str, str]]] = {
    Changes: ("changes", {"change": "largest change"}, {"change_time": "at"}),
    Differences: (
        "differences",
        {"difference": "largest difference"},
        {"difference_time": "at", "onset_time": "first differs at"},
    ),
    Rhythms: ("rhythms", {"amplitude": "amplitude", "peak_time": "peak"}, {}),
}


def name_of(result: FeatureTests) -> str:
    """That of its table, which also names its figures."""
    return COLUMNS[type(result)][0]


def leading_table(result: FeatureTests) -> Table | None:
    """The most significant features with their effects, as a paper would print them."""
    name, effects, times = COLUMNS[type(result)]
    found, units = result.significant.head(LISTED), result.tables[name].units
    if found.empty:
        return None
    frame = found.filter(["feature", "symbol", "condition"])
    headings = {column: f"{heading} [95% CI]" for column, heading in effects.items()} | times
    for column in effects:
        estimates = found[[column, f"{column}_low", f"{column}_high"]].to_numpy()
        frame[headings[column]] = [_with_interval(*row) for row in estimates]
    for column in times:
        frame[headings[column]] = [f"{time:.10g}".replace("nan", "–") for time in found[column]]
    if found["missing_times"].any():
        frame[f"{result.course.time_name}s with no value"] = found["missing_times"]
    frame["adjusted p"] = found["p_adjusted"]
    count = len(result.significant)
    shown = f"The first {LISTED} of {count:,}" if count > LISTED else "All the"
    caption = f"{shown} significant results ({rate(result)})."
    since = f"since the first {result.course.time_name}"
    if isinstance(result, Differences):
        caption += f" A difference is the change {since}, minus that in {result.settings.control}."
    elif isinstance(result, Changes):
        caption += f" Changes are those {since}."
    else:
        caption += " Amplitude is half the height from trough to peak."
    units = {heading: units[column] for column, heading in headings.items() if column in units}
    return without_unnamed_condition(Table(f"leading_{name}", caption, frame, units))


def saved_tables(study: FeatureStudy) -> Iterator[Table]:
    """Each test with its most significant features first, the clusters, and the samples."""
    for result in study.tests:
        tables = result.tables
        test = tables.pop(name_of(result))
        yield replace(test, frame=test.frame.sort_values(["p_adjusted", "p_value"]))
        yield from tables.values()
    if study.clusters is not None and study.clusters.sizes:
        yield from study.clusters.tables.values()
        yield from _gene_lists(study.clusters)
    yield from study.check.tables.values()


def excluded_table(study: FeatureStudy) -> Table:
    """What any test left out."""
    frame = pd.concat([result.excluded for result in study.tests]).drop_duplicates()
    return Table("excluded", "Features that were left out or not tested, and why.", frame)


def _with_interval(value: float, low: float, high: float) -> str:
    """All three to the second figure of the interval's shorter side."""
    if not high > low:
        return number(value)
    reach = min(side for side in (high - value, value - low, 1) if side > 0)
    decimals = 1 - math.floor(math.log10(reach))
    text = f"{value:.{decimals}f} [{low:.{decimals}f}, {high:.{decimals}f}]"
    return text.replace("-", "−").replace("inf", "∞")


def _gene_lists(clusters: Clusters) -> Iterator[Table]:
    for cluster in clusters.sizes:
        caption = f"The features of cluster {cluster}, the surest first."
        yield Table(
            f"cluster-{cluster:02}", caption, clusters.members(cluster).drop(columns="cluster")
        )
