"""SuperPlots of a measure, and the effects of conditions on it."""

import re

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, StrMethodFormatter

from biotempo.comparison import Comparison
from biotempo.core.errors import InputError
from biotempo.plot.labels import short_names
from biotempo.plot.style import MEASURED_COLOUR, labelled_axes

# The palette of Okabe and Ito. With the markers, 35 replicates differ.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#882255")
MARKERS = "os^Dv"
INK = "#222222"
# The width that a condition's points take, of the 1 between conditions.
SPREAD = 0.6
GOLDEN_RATIO = (1 + 5**0.5) / 2
# Names are turned once all of them have more letters than this.
MOST_LEVEL_LETTERS = 36
MOST_VECTOR_POINTS = 2000

LABELS = {"msd": "MSD", "msd_exponent": "MSD exponent", "run_time_share": "Time motile"}
SYMBOLS = {
    r"\bum\b": "µm",
    r"\^2": "²",
    "/unknown": "/time unit",
    "unknown(?=[/²])": "length units",
    "unknown": "file's units",
}


def superplot(
    comparison: Comparison, measure: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw every track's value, with each replicate's on top and a bar at their mean.

    Replicates have a colour and shape each, and are joined by lines if they are paired.

    Parameters
    ----------
    comparison
        The result of `compare`.
    measure
        One that was tested; by default the first.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> from biotempo.comparison import compare
    >>> parsed = bt.parse_tracks(bt.simulate.cargo_experiment(count=2, rng=0).tracks)
    >>> found = compare(parsed, models=[])
    >>> superplot(found, "run_speed", ax=Figure().subplots()).get_ylabel()
    'Run speed (µm/s)'
    """
    tracks, replicates, means = (
        _rows(comparison, table, measure)
        for table in (comparison.per_track, comparison.per_replicate, comparison.ranks)
    )
    ax = labelled_axes(ax, "", measure_label(*means.iloc[0][["measure", "unit"]]))
    conditions = pd.Index(comparison.conditions)
    paired = comparison.settings.paired
    slot = (
        pd.factorize(replicates["replicate"])[0]
        if paired
        else replicates.groupby("condition").cumcount().to_numpy()
    )
    width = SPREAD / (slot.max() + 1)
    replicates = replicates.assign(
        slot=slot,
        x=conditions.get_indexer(pd.Index(replicates["condition"]))
        + width * (slot + 0.5)
        - SPREAD / 2,
    )
    tracks = tracks.merge(replicates[["condition", "replicate", "slot", "x"]])
    jitter = width * (np.arange(len(tracks)) * GOLDEN_RATIO % 1 - 0.5)
    ax.scatter(
        tracks["x"] + jitter,
        tracks["value"],
        s=7,
        c=np.take(COLOURS, tracks["slot"].to_numpy(np.int64), mode="wrap"),
        alpha=0.35,
        linewidths=0,
        rasterized=len(tracks) > MOST_VECTOR_POINTS,
    )
    for number in range(slot.max() + 1):
        own = replicates[slot == number].sort_values("x")
        colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
        line = "-" if paired else ""
        ax.plot(own["x"], own["value"], marker + line, c=colour, mec=INK, mew=0.6, ms=5.5, lw=0.7)
    centres = conditions.get_indexer(pd.Index(means["condition"]))
    ax.hlines(means["value"], centres - 0.4, centres + 0.4, color=INK, linewidth=1.2, zorder=1.5)

    names = [*short_names(conditions, 20).values()]
    ax.set_xticks(range(len(names)), names, parse_math=False)
    if len(names) * max(map(len, names)) > MOST_LEVEL_LETTERS:
        for label in ax.get_xticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    ax.set_xlim(-0.6, len(names) - 0.4)
    return ax


def effects(comparison: Comparison, measure: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each pair's effect with its 95% interval. It is filled if significant after adjustment.

    The arguments are those of `superplot`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> from biotempo.comparison import compare
    >>> parsed = bt.parse_tracks(bt.simulate.cargo_experiment(count=2, rng=0).tracks)
    >>> found = compare(parsed, models=[])
    >>> effects(found, "run_speed", ax=Figure().subplots()).get_xlabel()
    'Run speed, ratio'
    """
    tests = _rows(comparison, comparison.tests, measure)
    name, unit, scale = tests.iloc[0][["measure", "unit", "scale"]]
    as_ratio = scale == "ratio"
    ax = labelled_axes(ax, measure_label(f"{name}, {scale}", "" if as_ratio else unit), "")
    rows = np.arange(len(tests))
    ax.axvline(1 if as_ratio else 0, color=MEASURED_COLOUR, linewidth=1)
    ax.hlines(rows, tests["low"], tests["high"], color=INK, linewidth=1.2)
    fills = np.where(tests.index.isin(comparison.significant.index), INK, "white")
    ax.scatter(tests["effect"], rows, s=26, c=fills, edgecolors=INK, zorder=3)
    if as_ratio:
        _ratio_axis(ax, tests)
    sign = "/" if as_ratio else "−"
    pairs = zip(tests["a"], tests["b"], strict=True)
    short = short_names(comparison.conditions, 17)
    names = [f"{short[b]} {sign} {short[a]}" for a, b in pairs]
    ax.set_yticks(rows, names, parse_math=False)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    return ax


def measure_label(name: str, unit: str) -> str:
    """A measure and its unit as a reader sees them.

    Examples
    --------
    >>> measure_label("growth_rate", "um/min")
    'Growth rate (µm/min)'
    """
    words = LABELS.get(name) or name.replace("_", " ").capitalize()
    return f"{words} ({shown_unit(unit)})" if unit else words


def shown_unit(unit: str) -> str:
    """A unit of the tables, with its proper symbols."""
    for written, shown in SYMBOLS.items():
        unit = re.sub(written, shown, unit)
    return unit


def _ratio_axis(ax: Axes, tests: pd.DataFrame) -> None:
    """A log scale, so that halving and doubling look alike, with plain numbers."""
    ends = tests[["effect", "low", "high"]].to_numpy()
    shown = np.append(ends[(ends > 0) & np.isfinite(ends)], [0.9, 1.1])
    low, high = shown.min() / 1.05, shown.max() * 1.05
    ax.set_xlim(low, high)
    ax.set_xscale("log")
    decades = LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,))
    ax.xaxis.set_major_locator(decades if high > 6 * low else MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.minorticks_off()


def _rows(comparison: Comparison, table: pd.DataFrame, measure: str | None) -> pd.DataFrame:
    tested = comparison.measures
    if measure is not None and measure not in tested:
        raise InputError(f"The measure {measure!r} was not tested. Use {', '.join(tested)}.")
    return table[table["measure"] == (measure or tested[0])]
