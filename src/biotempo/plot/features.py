"""Features over time: a heatmap by peak time, clusters, single features and the periodogram."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.data.course import TimeCourse
from biotempo.features.clusters import Clusters, scaled_profiles
from biotempo.features.results import FeatureTests, Rhythms
from biotempo.plot.courses import (
    FEATURE_COLOURS,
    MOST_TIME_LABELS,
    VALUE_LABELS,
    Z_LIMIT,
    draw_matrix,
    time_label,
    time_ticks,
)
from biotempo.plot.labels import short_name, short_names
from biotempo.plot.style import explain_absence, labelled_axes

# Past six conditions the colours repeat, and the lines are dashed.
LINE_STYLES = [(colour, dashes) for dashes in ("-", "--", ":") for colour in FEATURE_COLOURS]


def feature_heatmap(result: FeatureTests, *, count: int = 1000, ax: Axes | None = None) -> Axes:
    """Draw the significant features' mean at each time, in the order of their peaks.

    Conditions are side by side, each about its own mean. Rows are z-scores, and a gap is grey.

    Parameters
    ----------
    result
        The result of `find_changes`, `compare_courses` or `find_rhythms`.
    count
        The most features to draw: the most significant.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> changes = bt.find_changes(bt.simulate.changing_features(rng=0).course)
    >>> bt.plot.feature_heatmap(changes, count=100, ax=Figure().subplots()).get_ylabel()
    'Top 100 features'
    """
    course, found = result.course, result.leading()
    label = f"Top {count:,} features" if len(found) > count else counted(len(found), "feature")
    ax, found = labelled_axes(ax, time_label(course), label), found.head(count)
    if found.empty:
        return explain_absence(ax, "no feature is significant")
    scores = scaled_profiles(course, found["row"].to_numpy())
    if isinstance(result, Rhythms):
        order = np.argsort(found["peak_time"].to_numpy(), kind="stable")
    else:
        own = scores.T.groupby(level="time").mean().T.fillna(0).to_numpy()
        centres = np.exp(2 * own) @ np.arange(own.shape[1]) / np.exp(2 * own).sum(axis=1)
        order = np.lexsort([centres, own.argmax(axis=1)])
    draw_matrix(ax, scores.to_numpy()[order], Z_LIMIT, "z-score")
    ax.set_yticks([])
    _label_blocks(ax, [course.select(name).times for name in course.conditions], course.conditions)
    return ax


def feature_profile(course: TimeCourse, feature: str | int, *, ax: Axes | None = None) -> Axes:
    """Draw one feature in every sample, with a line through each condition's means.

    Parameters
    ----------
    course
        From `read_time_course`.
    feature
        Its name, its symbol, or its position among the rows.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> course = bt.simulate.differing_features(20, rng=0).course
    >>> bt.plot.feature_profile(course, "gene0007", ax=Figure().subplots()).get_title()
    'gene0007'
    """
    row = _row_of(course, feature)
    ax = labelled_axes(ax, time_label(course), VALUE_LABELS[course.transform])
    lines = []
    for name, (colour, dashes) in zip(course.conditions, cycle(LINE_STYLES)):
        by_time = course.select(name).by_time
        places, own = course.times.searchsorted(by_time.times), by_time.values[row]
        means = by_time.means[row]
        lines += ax.plot(places[~np.isnan(means)], means[~np.isnan(means)], dashes, color=colour)
        ax.plot(places[by_time.time_of_sample], own, "o", color=colour, ms=3, alpha=0.7, mew=0)
    symbol = "" if course.symbols is None else course.symbols[row]
    name = short_name(course.values.index[row], 24)
    ax.set_title(f"{short_name(symbol, 14)} ({name})" if symbol else name, parse_math=False)
    return _with_times_and_key(ax, course, lines)


def cluster_profile(clusters: Clusters, cluster: int, *, ax: Axes | None = None) -> Axes:
    """Draw a cluster's mean z-score in each condition, with a band of one sd among its features.

    Parameters
    ----------
    clusters
        The result of `cluster_features`.
    cluster
        Which, from 1.
    ax
        Where to draw; by default a new figure.
    """
    course, size = clusters.course, len(clusters.members(cluster))
    ax = labelled_axes(ax, time_label(course), "z-score")
    profiles, lines = clusters.profiles[clusters.profiles["cluster"] == cluster], []
    for name, (colour, dashes) in zip(course.conditions, cycle(LINE_STYLES)):
        own = profiles[profiles["condition"] == name]
        places, mean, sd = course.times.searchsorted(own["time"]), own["mean"], own["sd"]
        ax.fill_between(places, mean - sd, mean + sd, color=colour, alpha=0.2, linewidth=0)
        lines += ax.plot(places, mean, dashes, color=colour)
    ax.set_title(f"Cluster {cluster}: {counted(size, 'feature')}")
    return _with_times_and_key(ax, course, lines)


def periodogram(rhythms: Rhythms, *, ax: Axes | None = None) -> Axes:
    """Draw the evidence for each period that was searched, with a line at the chosen one.

    Parameters
    ----------
    rhythms
        The result of `find_rhythms` with no `period`.
    ax
        Where to draw; by default a new figure.
    """
    unit = rhythms.unit_names["time"]
    ax = labelled_axes(ax, f"Period ({unit})" if unit else "Period", "Mean log likelihood ratio")
    if rhythms.periodogram is None:
        return explain_absence(ax, "the period was given")
    ax.plot(
        rhythms.periodogram["period"], rhythms.periodogram["evidence"], color=FEATURE_COLOURS[0]
    )
    ax.axvline(rhythms.period, color="#222222", linewidth=1, zorder=0)
    ax.set_ylim(bottom=0)
    return ax


def key_inside(ax: Axes, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """Name the conditions, if there are several, in room that is made at the top of the axes."""
    if len(names) < 2:
        return
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.12 * min(-(-len(names) // 3), 6) * (high - low))
    shown = [*short_names(names, 14 if len(names) > 2 else 22).values()]
    style = {"handlelength": 1.4, "columnspacing": 1, "borderaxespad": 0, "labelspacing": 0.1}
    key = ax.legend(handles, shown, ncols=3, loc="upper center", frameon=False, **style)
    for text in key.get_texts():
        text.set_parse_math(False)


def _with_times_and_key(ax: Axes, course: TimeCourse, lines: Sequence[Artist]) -> Axes:
    ax.set_xticks(*time_ticks(course.times))
    key_inside(ax, lines, course.conditions)
    return ax


def _label_blocks(ax: Axes, times: Sequence[Floats], conditions: Sequence[str]) -> None:
    """The times under each condition's columns, and its name above them."""
    starts = np.cumsum([0, *map(len, times)])
    every = -(-starts[-1] // MOST_TIME_LABELS)
    places = [
        start + np.arange(len(own))[::every] for start, own in zip(starts, times, strict=False)
    ]
    ax.set_xticks(np.concatenate(places), [f"{time:g}" for own in times for time in own[::every]])
    labels = short_names(conditions, max(36 // len(conditions), 3)).values()
    above = ax.get_xaxis_transform()
    for start, end, label in zip(starts, starts[1:], labels, strict=False):
        if len(conditions) > 1:
            ax.axvline(end - 0.5, color="white", linewidth=2)
            ax.text(
                (start + end - 1) / 2, 1.02, label, ha="center", transform=above, parse_math=False
            )


def _row_of(course: TimeCourse, feature: str | int) -> int:
    names = course.values.index
    if not isinstance(feature, str):
        matches = np.arange(len(names)) == feature
    elif feature in names or course.symbols is None:
        matches = np.asarray(names == feature)
    else:
        matches = course.symbols == feature
    if not matches.any():
        raise InputError(
            f"There is no feature {feature!r}. Name one such as {quoted(list(names[:2]))}; those "
            "left out in reading are listed in .excluded."
        )
    return int(matches.argmax())
