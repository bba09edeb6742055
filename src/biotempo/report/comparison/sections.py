"""One function a section of a comparison. It returns None if there is nothing to show."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from biotempo.comparison import Comparison, ConditionMap
from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.plot.conditions import effects, measure_label, shown_unit, superplot
from biotempo.plot.labels import short_name, short_names
from biotempo.plot.maps import sammon_map
from biotempo.report.charts import file_name_part, with_room
from biotempo.report.content import Chart, Section
from biotempo.report.maps import fidelity
from biotempo.report.viewers.maps import maps_viewer
from biotempo.report.wording import number

# The measures that papers in the field report.
HEADLINES = (
    *("growth_rate", "shortening_rate", "catastrophe_frequency", "rescue_frequency"),
    *("run_time_share", "run_speed", "run_length", "stationary_share", "pause_duration"),
)
MOST_MAIN_MEASURES, MOST_LEADING_PAIRS = 4, 16
MOST_CONDITIONS_DRAWN, MOST_PAIRS_DRAWN, MOST_REPLICATES_DRAWN = 24, 45, 6
# A map of two points shows nothing.
FEWEST_MAPPED = 3
MOST_TESTS_SHOWN = 20
INCHES_A_PAIR = 0.17


def main_measures(comparison: Comparison) -> list[str]:
    """The measures of the answer: the field's usual ones, or the few that the user chose."""
    valued = comparison.per_replicate.dropna(subset="value")["measure"].unique().tolist()
    usual = [name for name in HEADLINES if name in valued]
    is_choice = len(comparison.measures) <= MOST_MAIN_MEASURES
    return valued if is_choice else (usual or valued)[:MOST_MAIN_MEASURES]


def leading_chart(comparison: Comparison, measure: str) -> Chart | None:
    """The figure of the answer: the effects on several conditions, or else the values."""
    charts = _measure_charts(comparison, measure)
    is_few = 2 < len(comparison.conditions) <= MOST_LEADING_PAIRS + 1
    has_control = comparison.settings.control is not None
    return charts[-1 if is_few and has_control else 0] if charts else None


def tests(comparison: Comparison, shown: Chart | None) -> Section:
    """SuperPlots and effects of the main measures, but for one that is `shown`, and all tests."""
    drawn = main_measures(comparison)
    charts = [chart for measure in drawn for chart in _measure_charts(comparison, measure)]
    charts = [chart for chart in charts if not shown or chart.name != shown.name]
    pairs = len(comparison.tests) // len(comparison.measures)
    too_many = "There are too many pairs to draw. A `control=` makes fewer."
    paragraphs = [too_many] if pairs > MOST_PAIRS_DRAWN else []
    tables = [_tests_table(comparison.tests)]
    if pairs > 1:
        tables.append(_order_table(comparison.ranks, drawn))
    return Section("Differences between conditions", paragraphs, charts=charts, tables=tables)


def maps(comparison: Comparison) -> Section | None:
    """The map of all the data under each model."""
    if not comparison.maps or len(comparison.conditions) < FEWEST_MAPPED:
        return None
    paragraphs = [
        "Conditions lie close where a model finds them alike; the axes themselves mean nothing. An "
        "ellipse gives a point's 95% limits in each direction. It is dashed if it "
        "rests on one replicate, and so leaves out how preparations differ. A pair is apart if its "
        "distance exceeds what sampling gives 95% of the time, without adjustment for many pairs."
    ]
    charts = []
    for place, found in enumerate(comparison.maps.values(), start=1):
        if len(found.excluded):
            names = ", ".join(map(str, found.excluded["point"]))
            reason = found.excluded["reason"].iloc[0]
            paragraphs.append(f"Not on the {_title(found)} map: {names} ({reason}).")
        if not np.isnan(found.stress):
            charts.append(_map_chart(found, f"{place:02d}", found.summary, _title(found)))
    drawn = {_title(each): each for each in comparison.maps.values() if not np.isnan(each.stress)}
    viewer = maps_viewer(drawn) if drawn else None
    return Section("Maps of conditions", paragraphs, charts=charts, viewer=viewer)


def replicate_maps(comparison: Comparison) -> Section | None:
    """One model's map of each replicate by itself."""
    model = "histogram" if "histogram" in comparison.maps else next(iter(comparison.maps), "")
    found = comparison.replicate_maps.get(model, {})
    drawn = [(name, each) for name, each in found.items() if len(each.coordinates.dropna()) > 2]
    if not drawn:
        return None
    charts = [
        _map_chart(each, f"00-{place}", "", f"{_title(each)}, replicate {short_name(name, 16)}")
        for place, (name, each) in enumerate(drawn[:MOST_REPLICATES_DRAWN], start=1)
    ]
    introduction = (
        "A pattern that returns in every replicate does not rest on one preparation. Every model "
        "and replicate is in maps.csv."
    )
    return Section("Maps of each replicate", [introduction], charts=charts)


def _measure_charts(comparison: Comparison, measure: str) -> list[Chart]:
    name, label = measure.replace("_", "-"), measure_label(measure, "")
    pairs = len(comparison.tests) // len(comparison.measures)
    charts = []
    if len(comparison.conditions) <= MOST_CONDITIONS_DRAWN:
        draw = partial(with_room, partial(superplot, comparison, measure), 0)
        caption = (
            f"{label}. Small points are tracks, large ones are replicates, each in its own colour, "
            "and bars are means."
        )
        charts.append(Chart(f"superplot-{name}", caption, draw))
    if 1 < pairs <= MOST_PAIRS_DRAWN:
        draw = partial(with_room, partial(effects, comparison, measure), pairs * INCHES_A_PAIR)
        charts.append(
            Chart(f"effects-{name}", f"{label}: effects with 95% CIs. Filled points differ.", draw)
        )
    return charts


def _title(found: ConditionMap) -> str:
    return short_name(found.model).replace("_", " ")


def _map_chart(found: ConditionMap, prefix: str, summary: str, title: str) -> Chart:
    def draw(*, ax: Axes) -> Axes:
        sammon_map(found, ax=ax).set_title(title[:1].upper() + title[1:], parse_math=False)
        return ax

    apart = found.separations["apart"].dropna()
    caption = (
        f"{summary.replace(' um/', ' µm/')} Apart: {apart.sum():,} of "
        f"{counted(len(apart), 'pair')}. The map has {fidelity(found)}."
    )
    return Chart(f"map-{prefix}-{file_name_part(found.model)}", caption.strip(), draw)


def _tests_table(tests: pd.DataFrame) -> Table:
    rows = tests.sort_values("p_value", kind="stable").head(MOST_TESTS_SHOWN)
    units = [shown_unit(unit) for unit in rows["unit"].where(rows["scale"] != "ratio", "×")]
    short = short_names(pd.unique(tests[["a", "b"]].to_numpy().ravel()), 16)
    ends = zip(rows["low"], rows["high"], strict=True)
    table = pd.DataFrame(
        {
            "measure": [measure_label(name, "") for name in rows["measure"]],
            **{side: rows[side].map(short) for side in ("a", "b")},
            "effect": rows["effect"],
            "unit": units,
            "95% interval": [f"{number(low)} to {number(high)}" for low, high in ends],
            "p": rows["p_value"],
            "adjusted p": rows["p_adjusted"],
            "over all measures": rows["p_adjusted_all"],
            "n": rows["n_a"].astype(str) + " + " + rows["n_b"].astype(str) + " " + rows["over"],
        }
    )
    if (rows["note"] != "").any():
        table["note"] = rows["note"]
    caption = (
        f"{len(rows)} of {counted(len(tests), 'test')}, the clearest first. An effect is b over a "
        "(×), or b less a."
    )
    return Table("tests", caption, table)


def _order_table(ranks: pd.DataFrame, measures: list[str]) -> Table:
    def order(measure: str) -> str:
        rows = ranks[ranks["measure"] == measure].dropna(subset="value")
        return ", ".join(map(str, rows["condition"]))

    rows = [(measure_label(measure, ""), order(measure)) for measure in measures]
    caption = "The rank order of the means. Neighbours need not differ significantly."
    return Table("ranks", caption, pd.DataFrame(rows, columns=["measure", "lowest to highest"]))
