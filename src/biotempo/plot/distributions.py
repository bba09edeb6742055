"""Histograms over all the segments or runs of a batch."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from biotempo.core.errors import InputError
from biotempo.plot.labels import UnitLabels
from biotempo.plot.selection import moving_runs, states_of
from biotempo.plot.style import STATE_COLOURS, labelled_axes
from biotempo.transport import ParsedTracks

FEWEST_BINS, MOST_BINS = 20, 100


def velocities(parsed: ParsedTracks, *, ax: Axes | None = None) -> Axes:
    """Draw the histogram of segment velocities, stacked by state.

    Each segment counts once, however long it lasts. Positive is each track's own net direction,
    so the two sides differ by construction and must not be compared.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> bt.plot.velocities(parsed, ax=Figure().subplots()).get_xlabel()
    'Velocity along path (µm/s)'
    """
    segments = parsed.segments
    speed = UnitLabels.of(parsed.tracks).speed
    ax = labelled_axes(ax, f"Velocity along path ({speed})", "Segments")
    _stacked_histogram(ax, segments["velocity"], states_of(segments), STATE_COLOURS)
    if "kind" in segments:
        _key_above(ax)
    return ax


def run_lengths(parsed: ParsedTracks, *, ax: Axes | None = None) -> Axes:
    """Draw the histogram of run lengths, both directions together, with censored runs set apart.

    Parameters
    ----------
    parsed, ax
        As for `velocities`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> bt.plot.run_lengths(parsed, ax=Figure().subplots()).get_xlabel()
    'Run length (µm)'
    """
    if parsed.settings.pause_speed is None:
        raise InputError("Runs were skipped. Give the tracks' units, or a pause speed.")
    runs = moving_runs(parsed)
    ax = labelled_axes(ax, f"Run length ({UnitLabels.of(parsed.tracks).length})", "Runs")
    groups = runs["censored"].map({False: "complete", True: "censored"})
    colour = STATE_COLOURS["run"]
    colours = {"complete": to_rgba(colour), "censored": to_rgba(colour, alpha=0.4)}
    _stacked_histogram(ax, runs["length"], groups, colours)
    if len(runs):
        _key_above(ax)
    return ax


def _key_above(ax: Axes) -> None:
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, handlelength=1)


def _stacked_histogram(
    ax: Axes, values: "pd.Series[float]", groups: "pd.Series[str]", colours: Mapping[str, ColorType]
) -> None:
    if values.empty:
        return
    bins = int(np.clip(4 * np.sqrt(len(values)), FEWEST_BINS, MOST_BINS))
    # Round edges, zero among them: no bin mixes the two directions.
    locator = MaxNLocator(bins, steps=[1, 2, 5, 10])
    edges = np.asarray(locator.tick_values(min(values.min(), 0), max(values.max(), 0)))
    # The locator forgives a rounding error at either end; the histogram would drop that value.
    values = values.clip(edges[0], edges[-1])
    below = np.zeros(len(edges) - 1)
    for group, colour in colours.items():
        counts, _ = np.histogram(values[groups == group], edges)
        if counts.any():
            ax.stairs(below + counts, edges, baseline=below, fill=True, color=colour, label=group)
            below = below + counts
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
