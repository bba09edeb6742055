"""The calibration curve of the published method."""

import pandas as pd
from matplotlib.axes import Axes

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.plot.labels import UnitLabels, short_name, short_names
from biotempo.plot.selection import find_track, rows_of
from biotempo.plot.style import STATE_COLOURS, labelled_axes
from biotempo.transport import ParsedTracks
from biotempo.transport.merge import MergeCurves

SOURCES = {"calibration": "still tracks", "simulated": "simulated noise"}


def calibration_curve(
    parsed: ParsedTracks,
    name: object = None,
    *,
    ax: Axes | None = None,
    key: bool = True,
    label: str = "",
) -> Axes:
    """Draw fit quality against mean segment duration: for noise alone, and for one track.

    A track gets the first fit, from the right, that reaches the band. Draw several parses on the
    same axes to compare their calibrations.

    Parameters
    ----------
    parsed
        The result of `parse_tracks` with `method="merge"`.
    name
        A track to draw, with the curve that judged it. By default no track is drawn, and each
        condition and frame interval has the curve of its longest tracks.
    ax
        Where to draw; by default a new figure.
    key
        Whether to add a legend.
    label
        What the legend calls the curve; by default, where it came from.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.speed_changes(2, rng=0).tracks, method="merge")
    >>> calibration_curve(parsed, "t0001", ax=Figure().subplots()).get_xlabel()
    'Mean segment duration (s)'
    """
    curves = parsed.curves
    if curves is None:
        raise InputError('Only the published method has a calibration curve. Use method="merge".')
    name = None if name is None else find_track(parsed, name)
    units = UnitLabels.of(parsed.tracks)
    ax = labelled_axes(
        ax, f"Mean segment duration ({units.time})", f"ln mean squared error ({units.length}²)"
    )
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    if name is None:
        _draw_groups(ax, curves.calibration, units, label)
    else:
        _draw_track(ax, curves, name, label)
    if key:
        for text in ax.legend(frameon=False).get_texts():
            text.set(parse_math=False, usetex=False)
    return ax


def _draw_groups(ax: Axes, calibration: pd.DataFrame, units: UnitLabels, label: str) -> None:
    groups = calibration.groupby(["condition", "frame_interval"], sort=False)
    short = short_names(calibration["condition"].unique())
    for (condition, interval), rows in groups:
        curve = rows[rows["frames"] == rows["frames"].max()]
        detail = f": {short[condition]}, every {interval:.3g} {units.time}"
        _draw_curve(ax, curve, label, detail if len(groups) > 1 else "")


def _draw_track(ax: Axes, curves: MergeCurves, name: object, label: str) -> None:
    choice, fits = rows_of(curves.choices, name).iloc[0], rows_of(curves.fits, name)
    curve = curves.calibration[curves.calibration["curve"] == choice["curve"]].copy()
    curve[["quality", "lower", "upper"]] += choice["shift"]
    _draw_curve(ax, curve, label, ", at this track's level" if choice["shift"] else "")
    ax.plot(fits["duration"], fits["quality"], ".--", color="black", linewidth=0.7, label="track")
    ax.plot(
        choice["duration"],
        choice["quality"],
        "o",
        color=STATE_COLOURS["fit"],
        markersize=11,
        markerfacecolor="none",
        markeredgewidth=1.6,
        label=f"chosen: {counted(int(choice['segments']), 'segment')}",
    )
    ax.set_title(f"Track {short_name(name)}", parse_math=False, usetex=False)


def _draw_curve(ax: Axes, curve: pd.DataFrame, label: str, detail: str) -> None:
    label = (label or SOURCES[curve["source"].iloc[0]]) + detail
    (line,) = ax.plot(curve["duration"], curve["quality"], label=label)
    band = curve["duration"], curve["lower"], curve["upper"]
    ax.fill_between(*band, color=line.get_color(), alpha=0.2, linewidth=0)
