"""The report on a Sammon map."""

from functools import partial
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from biotempo.comparison import SammonMap
from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.core.version import __version__
from biotempo.plot.maps import MOST_LABELS, map_fidelity, sammon_map
from biotempo.report.content import Answer, Chart, Report, Section
from biotempo.report.viewers.maps import maps_viewer
from biotempo.report.wording import number

# These have 499,500 pairs. Many more would not fit a spreadsheet.
MOST_POINTS_PAIRED = 1000
WORST_SHOWN = 10
# Names need more room than a chart usually has.
MAP_INCHES, MAP_BOX = (5.6, 5.2), (0.15, 0.1, 0.83, 0.88)

SEARCHES = {
    "lbfgs": "by L-BFGS, from classical scaling and stochastic descent",
    "descent": "by the descent of Bhattacharya et al. (2008), as the best of five random starts",
}
CAVEATS = ("Only distances on the map mean anything. It may be turned or mirrored freely.",)


def map_report(found: SammonMap) -> Report:
    """Show a map, and how far it can be trusted."""
    count, dimensions = found.coordinates.shape
    caption = f"{counted(count, 'point')}. Both axes have the same scale."
    if count > MOST_LABELS:
        caption += " Search the map below for their names."
    if dimensions > 2:
        caption += f" These are the two widest of {dimensions} axes."
    charts = [
        Chart("map", caption, partial(_tall_map, found)),
        Chart(
            "fidelity",
            "Pairs of points. On a perfect map, all lie on the line.",
            partial(map_fidelity, found),
        ),
    ]
    excluded = found.tables["excluded"]
    coordinates = found.coordinates.rename_axis("point").reset_index()
    files = [Table("coordinates", "Each point's place, in the unit of the distances.", coordinates)]
    findings, notes, tables = [], list(found.notes), []
    if count <= MOST_POINTS_PAIRED:
        files.append(Table("pairs", "Each pair's distance, given and on the map.", found.pairs))
        errors = found.pairs["distortion"].clip(lower=1e-9).apply(np.log).abs().dropna()
        worst = found.pairs.loc[errors.nlargest(WORST_SHOWN).index]
        tables.append(Table("worst", "The pairs that the map distorts most.", worst))
        if len(worst) and errors.max() > 0.005:
            a, b, ratio = worst.iloc[0][["a", "b", "distortion"]]
            findings.append(
                f"The worst pair, {a} and {b}, is drawn at {ratio:.0%} of its distance."
            )
    else:
        notes.append(f"pairs.csv is written for up to {MOST_POINTS_PAIRED:,} points only.")
    if len(found.excluded):
        findings.append(f"{counted(len(found.excluded), 'point')} had to be left out.")
    return Report(
        title="Sammon map",
        sources=[],
        answer=Answer(_fit(found), caveats=findings, chart=charts[0]),
        findings=[],
        sections=[
            Section("Map", charts=charts[1:], tables=tables, viewer=maps_viewer({"": found}))
        ],
        excluded=excluded,
        notes=notes,
        caveats=CAVEATS,
        files=[*files, excluded],
        methods=(
            f"Points were placed in {counted(dimensions, 'dimension')} with biotempo {__version__},"
            f" minimising Sammon's stress {SEARCHES[found.settings.method]}."
        ),
    )


def fidelity(found: SammonMap) -> str:
    """A map's stress and distortion, as part of a sentence."""
    return f"stress {number(round(found.stress, 9))} and distortion {number(found.distortion)}"


def _tall_map(found: SammonMap, *, ax: Axes) -> Axes:
    cast(Figure, ax.figure).set_size_inches(MAP_INCHES)
    ax.set_position(MAP_BOX)
    return sammon_map(found, ax=ax)


def _fit(found: SammonMap) -> str:
    return (
        f"The map of {counted(len(found.coordinates), 'point')} has {fidelity(found)}. A perfect "
        "map has 0 and 1."
    )
