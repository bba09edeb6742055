"""Run lengths with their fits, preferred velocities, and how far and long runs go at each speed."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.plot.histograms import whole_counts
from biotempo.plot.labels import UnitLabels, short_name
from biotempo.plot.selection import moving_runs
from biotempo.plot.style import (
    STATE_COLOURS,
    explain_absence,
    key_above,
    labelled_axes,
    plain_log_labels,
)
from biotempo.transport import ParsedTracks, PreferredVelocities, RunLengths
from biotempo.transport.runs import DIRECTIONS

# Beyond this many, dots are drawn as an image, which keeps a vector file small.
MOST_VECTOR_DOTS = 2000


def run_length_fits(
    lengths: RunLengths, condition: object = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the share of runs that outlast each length, with one exponential and with two.

    On this logarithmic axis one exponential is a straight line. The steps allow for censoring.

    Parameters
    ----------
    lengths
        The result of `fit_run_lengths`.
    condition
        Which to draw. It is needed only if there are several.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from biotempo.transport import fit_run_lengths
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(5, rng=0).tracks)
    >>> run_length_fits(fit_run_lengths(parsed), ax=Figure().subplots()).get_xlabel()
    'Run length (µm)'
    """
    condition = _one_condition(lengths.fits, condition)
    unit = UnitLabels.of(lengths.parsed.tracks).length
    ax = labelled_axes(ax, f"Run length ({unit})", "Share of runs that go further")
    fits, curves = (_of(table, condition) for table in (lengths.fits, lengths.curves))
    if curves.empty:
        return explain_absence(ax, fits["reason"].iloc[0])
    for fit in fits[fits["mean"].notna()].to_dict("records"):
        curve, colour = curves[curves["direction"] == fit["direction"]], _colour(fit["direction"])
        found = f"{fit['mean']:.3g}"
        if fit["exponentials"] == 2:
            found = f"{fit['short_mean']:.3g} and {fit['long_mean']:.3g}"
        label, x = f"{fit['direction']}: {found} {unit}", curve["length"]
        ax.step(x, curve["observed"], where="post", color=colour, alpha=0.5, lw=2.5, label=label)
        ax.plot(x, curve["one"], "--", color=colour, linewidth=1)
        ax.plot(x, curve["two"], "-", color=colour, linewidth=1)
    ax.plot([], [], "k--", linewidth=1, label="one exponential")
    if curves["two"].notna().any():
        ax.plot([], [], "k-", linewidth=1, label="two exponentials")
    ax.set_yscale("log")
    ax.set_ylim(curves["observed"][curves["observed"] > 0].min() / 2, 1.2)
    ax.set_xlim(left=0)
    plain_log_labels(ax.yaxis)
    ax.legend(frameon=False, loc="upper right")
    return ax


def velocity_peaks(
    preferred: PreferredVelocities, condition: object = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the histogram of the speeds that pass the filter, and mark the peaks if several.

    Parameters
    ----------
    preferred
        The result of `preferred_velocities`.
    condition, ax
        As for `run_length_fits`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from biotempo.transport import preferred_velocities
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.speed_changes(5, rng=0).tracks)
    >>> velocity_peaks(preferred_velocities(parsed), ax=Figure().subplots()).get_xlabel()
    'Segment speed (µm/s)'
    """
    condition = _one_condition(preferred.tests, condition)
    unit = UnitLabels.of(preferred.parsed.tracks).speed
    ax = labelled_axes(ax, f"Segment speed ({unit})", "Segments")
    tests, histogram, peaks = (
        _of(table, condition) for table in (preferred.tests, preferred.histogram, preferred.peaks)
    )
    if histogram.empty:
        return explain_absence(ax, tests["reason"].iloc[0])
    for test in tests[tests["segments"] > 0].to_dict("records"):
        direction, count = test["direction"], test["peaks"]
        bins, colour = histogram[histogram["direction"] == direction], _colour(direction)
        edges = np.r_[bins["low"], bins["high"].iloc[-1]]
        label = f"{direction}: not tested"
        if not np.isnan(count):
            label = f"{direction}: {counted(int(count), 'peak')} (p = {test['p_adjusted']:.2g})"
        ax.stairs(bins["segments"], edges, fill=True, color=colour, alpha=0.5, label=label)
        if count > 1:
            for speed in peaks["speed"][peaks["direction"] == direction]:
                ax.axvline(speed, color=colour, linestyle=":", linewidth=1)
    ax.set_xlim(left=0)
    whole_counts(ax)
    key_above(ax, columns=1 if len(tests) <= 2 else 2)
    return ax


def length_against_velocity(
    parsed: ParsedTracks, condition: object = None, *, ax: Axes | None = None
) -> Axes:
    """Draw each run's length against its speed. Open circles are censored runs.

    Length is speed times duration, so the two rise together even if speed has no effect on when a
    run ends. `duration_against_velocity` shows whether it has.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.
    condition
        Which to draw; by default all together.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> length_against_velocity(parsed, ax=Figure().subplots()).get_ylabel()
    'Run length (µm)'
    """
    return _against_speed(parsed, "length", UnitLabels.of(parsed.tracks).length, condition, ax)


def duration_against_velocity(
    parsed: ParsedTracks, condition: object = None, *, ax: Axes | None = None
) -> Axes:
    """Draw each run's duration against its speed. Open circles are censored runs.

    Parameters
    ----------
    parsed, condition, ax
        As for `length_against_velocity`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> duration_against_velocity(parsed, ax=Figure().subplots()).get_ylabel()
    'Run duration (s)'
    """
    return _against_speed(parsed, "duration", UnitLabels.of(parsed.tracks).time, condition, ax)


def _against_speed(
    parsed: ParsedTracks, column: str, unit: str, condition: object, ax: Axes | None
) -> Axes:
    runs = moving_runs(parsed)
    if condition is not None:
        runs = _of(runs, _one_condition(parsed.segments, condition))
    speed = UnitLabels.of(parsed.tracks).speed
    ax = labelled_axes(ax, f"Run speed ({speed})", f"Run {column} ({unit})")
    if runs.empty:
        skipped = parsed.settings.pause_speed is None
        return explain_absence(ax, "runs were skipped" if skipped else "no run was found")
    # One collection in the runs' own order, so that neither direction buries the other.
    colours = runs["kind"].map(_colour).to_numpy(dtype=object)
    many = len(runs) > MOST_VECTOR_DOTS
    ax.scatter(
        runs["speed"],
        runs[column],
        s=5 if many else 14,
        facecolors=list(np.where(runs["censored"], "white", colours)),
        edgecolors=list(colours),
        linewidths=0.6,
        alpha=0.6,
        rasterized=many,
    )
    for kind in sorted(runs["kind"].unique(), key=DIRECTIONS.index):
        ax.plot([], [], "o", color=_colour(kind), markersize=4, label=kind)
    if runs["censored"].any():
        ax.plot([], [], "ko", markerfacecolor="none", markersize=4, label="censored")
    ax.set_yscale("log")
    ax.set_xlim(0, 1.05 * runs["speed"].max())
    plain_log_labels(ax.yaxis)
    key_above(ax, columns=3)
    return ax


def _one_condition(table: pd.DataFrame, condition: object) -> object:
    conditions = {str(name): name for name in table["condition"].unique()}
    if condition is None and len(conditions) == 1:
        return next(iter(conditions.values()))
    if condition is None or str(condition) not in conditions:
        raise InputError(f"Name one of the conditions: {', '.join(map(short_name, conditions))}.")
    return conditions[str(condition)]


def _of(table: pd.DataFrame, condition: object) -> pd.DataFrame:
    return table[table["condition"].isin([condition])]


def _colour(direction: str) -> str:
    return STATE_COLOURS.get(direction, STATE_COLOURS["run"])
