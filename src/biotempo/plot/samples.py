"""The check of a course's samples."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from biotempo.features.samples import POOR_VARIANCE, SampleCheck
from biotempo.plot.courses import FEATURE_COLOURS, time_label, time_ticks
from biotempo.plot.features import key_inside
from biotempo.plot.labels import short_name
from biotempo.plot.style import MEASURED_COLOUR, explain_absence, labelled_axes

MARKERS = "o^sDvP*X"
MOST_NAMED = 5


def sample_components(check: SampleCheck, *, ax: Axes | None = None) -> Axes:
    """Draw the samples on their first two principal components, coloured by time.

    Parameters
    ----------
    check
        The result of `check_samples`. Its poor samples are named.
    ax
        Where to draw; by default a new figure.
    """
    if len(check.explained) < 2:
        return explain_absence(labelled_axes(ax, "", ""), "there is only one component")
    course, table = check.course, check.table
    ax = labelled_axes(ax, *(f"PC{k + 1} ({check.explained[k]:.0%} of variance)" for k in (0, 1)))
    colours = ScalarMappable(Normalize(0, max(len(course.times) - 1, 1)), "viridis")
    handles = []
    for name, marker in zip(course.conditions, cycle(MARKERS)):
        own = table[table["condition"] == name]
        fill = colours.to_rgba(course.times.searchsorted(own["time"]))
        ax.scatter(own["pc1"], own["pc2"], 28, fill, marker=marker, edgecolors="#333333", lw=0.4)
        handles.append(Line2D([], [], marker=marker, color="#777777", linestyle=""))
    bar = ax.figure.colorbar(colours, ax=ax, label=time_label(course), fraction=0.2, pad=0.03)
    places, labels = time_ticks(course.times)
    bar.set_ticks(list(places), labels=labels)
    _name_poor(ax, check, "pc1", "pc2")
    key_inside(ax, handles, course.conditions)
    return ax


def sample_noise(check: SampleCheck, *, ax: Axes | None = None) -> Axes:
    """Draw each sample's noise against its depth, or else the features that it detects.

    Parameters
    ----------
    check
        The result of `check_samples`. Its poor samples lie above the dashed line, and are named.
    ax
        Where to draw; by default a new figure.
    """
    table = check.table
    across, label = ("depth", "Total count") if "depth" in table else ("detected", "Features found")
    ax = labelled_axes(ax, label, "Noise (median sample = 1)")
    if table["noise"].isna().all():
        return explain_absence(ax, "there are no replicates")
    colours = np.where(table["poor"], FEATURE_COLOURS[1], FEATURE_COLOURS[0])
    ax.scatter(table[across], table["noise"], 18, colours, linewidths=0)
    ax.axhline(np.sqrt(POOR_VARIANCE), color=MEASURED_COLOUR, linestyle="--", linewidth=1)
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    ax.set_ylim(0, 1.1 * ax.get_ylim()[1])
    _name_poor(ax, check, across, "noise")
    return ax


def _name_poor(ax: Axes, check: SampleCheck, across: str, up: str) -> None:
    middle = np.mean(ax.get_xlim())
    for row in check.table[check.table["poor"]].nlargest(MOST_NAMED, "noise").to_dict("records"):
        side, shift = ("right", -5) if row[across] > middle else ("left", 5)
        ax.annotate(
            short_name(row["sample"], 18),
            (row[across], row[up]),
            (shift, 0),
            textcoords="offset points",
            ha=side,
            va="center",
            fontsize="small",
            parse_math=False,
        )
