"""Histograms over all the segments, runs or tracks of a batch."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import NullLocator

from biotempo.core.errors import InputError
from biotempo.plot.histograms import FEWEST_BINS, stacked_histogram, whole_counts
from biotempo.plot.labels import UnitLabels
from biotempo.plot.selection import moving_runs, states_of
from biotempo.plot.style import STATE_COLOURS, explain_absence, key_above, labelled_axes
from biotempo.stats.grouped import quotient
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE
from biotempo.transport.traffic import diffusion_terms


def velocities(parsed: ParsedTracks, *, ax: Axes | None = None, diffusive: bool = True) -> Axes:
    """Draw the histogram of segment velocities, stacked by state.

    Each segment counts once, however long it lasts. Positive is towards the plus end on a track
    whose polarity is known. On any other it is towards larger x in 1-D. In 2-D and 3-D it is the
    track's own net direction, so the two sides differ by construction and must not be compared.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.
    ax
        Where to draw; by default a new figure.
    diffusive
        Whether to count diffusive segments, whose velocity is just a net displacement over time.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> bt.plot.velocities(parsed, ax=Figure().subplots()).get_xlabel()
    'Velocity along path (µm/s)'
    """
    segments = parsed.segments
    if not diffusive:
        segments = segments[states_of(segments) != DIFFUSIVE]
    speed = UnitLabels.of(parsed.tracks).speed
    ax = labelled_axes(ax, f"Velocity along path ({speed})", "Segments")
    if segments.empty:
        return explain_absence(ax, "all the motion is diffusive")
    signs = parsed.polarity.set_index("track")["polarity"].reindex(segments["track"]).fillna(1)
    velocity = segments["velocity"] * signs.to_numpy(dtype=float)
    stacked_histogram(ax, velocity, states_of(segments), STATE_COLOURS)
    if "kind" in segments:
        key_above(ax, columns=4)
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
    stacked_histogram(ax, runs["length"], groups, colours)
    if len(runs):
        key_above(ax)
    return ax


def diffusion_coefficients(parsed: ParsedTracks, *, ax: Axes | None = None) -> Axes:
    """Draw the histogram of each track's diffusion coefficient, on a logarithmic axis.

    Parameters
    ----------
    parsed, ax
        As for `velocities`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.diffusion(5, rng=0).tracks)
    >>> bt.plot.diffusion_coefficients(parsed, ax=Figure().subplots()).get_xlabel()
    'Diffusion coefficient (µm²/s)'
    """
    unit = UnitLabels.of(parsed.tracks).diffusion
    ax = labelled_axes(ax, f"Diffusion coefficient ({unit})", "Tracks")
    terms = diffusion_terms(parsed)
    coefficients = quotient(terms["spread"], terms["time_diffusing"])
    decades = np.log10(coefficients[coefficients > 0])
    if not len(decades):
        return explain_absence(ax, "no track is diffusive")
    span = np.floor(decades.min()), np.floor(decades.max()) + 1
    counts, edges = np.histogram(decades, FEWEST_BINS, span)
    ax.stairs(counts, 10**edges, fill=True, color=STATE_COLOURS[DIFFUSIVE])
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_locator(NullLocator())
    whole_counts(ax)
    return ax
