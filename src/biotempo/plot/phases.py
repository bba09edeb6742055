"""A time course with its phases: the data, the evidence, and the features behind a break."""

from itertools import cycle, pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.phases import Phases
from biotempo.phases.drivers import driver_names
from biotempo.phases.profiles import Profiles, z_scores
from biotempo.plot.courses import FEATURE_COLOURS, Z_LIMIT, draw_matrix, time_label, time_ticks
from biotempo.plot.labels import short_names
from biotempo.plot.style import MEASURED_COLOUR, labelled_axes

BREAK_COLOUR = "#222222"
CHOSEN_COLOUR = "#0072b2"


def phase_heatmap(phases: Phases, *, count: int = 300, ax: Axes | None = None) -> Axes:
    """Draw the most variable features in every sample, with a line at each break.

    The features are not chosen by the breaks, so the picture is a fair check on them. Rows are
    z-scores, clustered by their profiles; a missing value is grey. The offsets of subjects and
    batches are removed. A break's line is solid if it is abrupt, and letters give the states.

    Parameters
    ----------
    phases
        The result of `find_phases`.
    count
        How many features.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> phases = bt.find_phases(bt.simulate.replicated_steps(rng=0).course)
    >>> bt.plot.phase_heatmap(phases, ax=Figure().subplots()).get_ylabel()
    '300 most variable features'
    """
    profiles = Profiles.of(phases.course)
    scores = clustered_scores(profiles, count)
    ax = labelled_axes(ax, time_label(phases.course), f"{len(scores):,} most variable features")
    draw_matrix(ax, scores, Z_LIMIT, "z-score")
    ax.set_yticks([])
    ax.set_xticks(*time_ticks(profiles.times, profiles.offsets[:-1] + (profiles.counts - 1) / 2))
    edges = np.r_[0, phases.phases["samples"].cumsum()] - 0.5
    for edge, style in zip(edges[1:-1], _break_styles(phases), strict=True):
        ax.axvline(edge, color=BREAK_COLOUR, linestyle=style)
    if not phases.breaks.empty:
        for middle, state in zip((edges[:-1] + edges[1:]) / 2, phases.phases["state"], strict=True):
            ax.text(middle, -0.5, state, ha="center", va="bottom", fontsize="small")
    return ax


def clustered_scores(profiles: Profiles, features: int) -> Floats:
    """The z-scores of the most variable features in every sample, with like rows together."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    values = profiles.adjusted.values[profiles.most_variable(max(features, 2))]
    scores = z_scores(values)
    order = leaves_list(linkage(scores, "ward"))
    clustered: Floats = np.where(np.isnan(values), np.nan, scores)[order]
    return clustered


def time_similarity(phases: Phases, *, ax: Axes | None = None) -> Axes:
    """Draw the correlation between every two times, over scaled features, and box the phases.

    Parameters
    ----------
    phases, ax
        As for `phase_heatmap`.
    """
    profiles = Profiles.of(phases.course)
    # Scaled by their noise, so that features that only fluctuate do not drown those that respond.
    products = profiles.grams.times
    sizes = np.sqrt(np.maximum(np.diag(products), 1e-12))
    label = time_label(phases.course)
    ax = labelled_axes(ax, label, label)
    draw_matrix(ax, products / np.outer(sizes, sizes), 1.0, "Correlation")
    ticks = time_ticks(profiles.times)
    ax.set_xticks(*ticks)
    ax.set_yticks(*ticks)
    edges = np.r_[-0.5, _gaps(phases), len(profiles.times) - 0.5]
    for low, high in pairwise(edges):
        box = [low, high, high, low, low], [low, low, high, high, low]
        ax.plot(*box, color=BREAK_COLOUR)
    return ax


def break_evidence(phases: Phases, *, ax: Axes | None = None) -> Axes:
    """Draw the share of the variance that each number of breaks explains, and ring the chosen one.

    Parameters
    ----------
    phases, ax
        As for `phase_heatmap`.
    """
    counts, percent = phases.evidence["n_breaks"], 100 * phases.evidence["explained"]
    chosen = phases.evidence["chosen"]
    ax = labelled_axes(ax, "Number of breaks", "Variance explained (%)")
    ax.plot(counts, percent, "o-", color=BREAK_COLOUR, markersize=4, linewidth=1)
    ax.plot(counts[chosen], percent[chosen], "o", color=CHOSEN_COLOUR, fillstyle="none", ms=12)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.margins(0.08)
    return ax


def segmentations(phases: Phases, *, ax: Axes | None = None) -> Axes:
    """Draw the best segmentation for every number of breaks, with the chosen one in colour.

    Parameters
    ----------
    phases, ax
        As for `phase_heatmap`.
    """
    table, times = phases.segmentations, phases.course.times
    first, last = (np.searchsorted(times, table[end]) for end in ("start", "end"))
    colours = np.where(table["n_breaks"] == len(phases.breaks), CHOSEN_COLOUR, MEASURED_COLOUR)
    ax = labelled_axes(ax, time_label(phases.course), "Number of breaks")
    widths = last - first + 1
    ax.barh(table["n_breaks"], widths, left=first - 0.5, color=colours, edgecolor="white", lw=2)
    ax.set_xticks(*time_ticks(times))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_ylim(table["n_breaks"].max() + 0.5, -0.5)
    return ax


def driver_profiles(
    phases: Phases, break_number: int = 1, *, count: int = 6, ax: Axes | None = None
) -> Axes:
    """Draw a break's leading features, each less its mean: lines for means, dots for samples.

    Parameters
    ----------
    phases, ax
        As for `phase_heatmap`.
    break_number
        Which break, from 1.
    count
        How many features.
    """
    if break_number not in set(phases.breaks["break"]):
        raise InputError(
            f"There is no break {break_number}: the course has {len(phases.breaks)}. "
            "For a finer division, give find_phases `n_breaks=`."
        )
    profiles = Profiles.of(phases.course).adjusted
    leaders = phases.leading_drivers(break_number).head(count)
    unit = "Value" if phases.course.transform == "none" else "log2 value"
    ax = labelled_axes(ax, time_label(phases.course), f"{unit} less its mean")
    lines = []
    for row, colour in zip(leaders["row"], cycle(FEATURE_COLOURS)):
        mean = np.nanmean(profiles.values[row])
        lines += ax.plot(profiles.means[row] - mean, color=colour, linewidth=1.2)
        ax.plot(profiles.time_of_sample, profiles.values[row] - mean, ".", color=colour, ms=3)
    for number, gap, style in zip(
        phases.breaks["break"], _gaps(phases), _break_styles(phases), strict=True
    ):
        colour = BREAK_COLOUR if number == break_number else MEASURED_COLOUR
        ax.axvline(gap, color=colour, linewidth=1, linestyle=style, zorder=0)
    ax.set_xticks(*time_ticks(profiles.times))
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.3 * (high - low))  # room for the key
    short = short_names(driver_names(leaders), 14)
    names = [short[name] for name in driver_names(leaders)]
    key = ax.legend(
        lines,
        names,
        ncols=3,
        loc="upper center",
        fontsize="x-small",
        handlelength=1,
        columnspacing=1,
        edgecolor="none",
        framealpha=1,
        borderaxespad=0,
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    return ax


def _break_styles(phases: Phases) -> list[str]:
    return ["-" if is_abrupt else "--" for is_abrupt in phases.breaks["abrupt"]]


def _gaps(phases: Phases) -> Floats:
    """Where the breaks fall on an axis that gives each time one unit."""
    return (phases.phases["times"].cumsum() - 0.5).to_numpy(np.float64)[:-1]
