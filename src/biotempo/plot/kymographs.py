"""A kymograph under the tracks that were traced on it, and their fit."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.data import Tracks
from biotempo.microtubules import Comets, MicrotubuleEvents
from biotempo.plot.labels import short_name
from biotempo.plot.microtubules import EVENT_COLOURS
from biotempo.plot.selection import states_of
from biotempo.plot.style import STATE_COLOURS, labelled_axes
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE

# Elsewhere pauses are dark grey, which an image would hide.
_LIGHTER = dict.fromkeys(("pause", "attenuation"), "#f0e442") | dict.fromkeys(
    ("forward", "growth"), "#56b4e9"
)
Analysed = ParsedTracks | MicrotubuleEvents | Comets
OVERLAY_COLOURS = {**STATE_COLOURS, **EVENT_COLOURS, **_LIGHTER}


class _Fit(NamedTuple):
    """Spells (track, kind, start, end), and the line through them (track, time, x)."""

    spells: pd.DataFrame
    vertices: pd.DataFrame


def kymograph(
    result: Tracks | Analysed,
    file: str | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a kymograph with its traces as thin lines, and any fit coloured by state.

    A dot marks the start of each track, and a dotted line a seed.

    Parameters
    ----------
    result
        The result of `trace_tip` or `trace_particles`, or of analysing that.
    file
        The image, as `Tracks.per_track` names it; by default the first.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> tracks = bt.trace_particles(bt.simulate.cargo_kymograph(3, rng=0).kymograph)
    >>> bt.plot.kymograph(tracks, ax=Figure().subplots()).get_ylabel()
    'Time (s)'
    """
    tracks = result if isinstance(result, Tracks) else result.tracks
    if not tracks.previews:
        raise InputError("These tracks were not traced on a kymograph, so there is none to draw.")
    file = next(iter(tracks.previews)) if file is None else file
    if file not in tracks.previews:
        raise InputError(f"No track is from {file!r}. Give one of {quoted([*tracks.previews])}.")
    levels, extent, *_ = tracks.previews[file]
    ax = labelled_axes(ax, "Position (µm)", "Time (s)")
    ax.imshow(levels, "gray", extent=extent, aspect="auto", interpolation="none", vmin=0, vmax=255)
    names = tracks.per_track.loc[tracks.per_track["file"] == file, "track"]
    points = tracks.table[tracks.table["track"].isin(names)]
    _draw_traces(ax, points, colour=None if result is tracks else "white")
    if not isinstance(result, Tracks):
        _draw_fit(ax, _fit_of(result, points), points)
    ax.set(xlim=extent[:2], ylim=extent[2:])
    ax.set_title(short_name(file), parse_math=False, usetex=False)
    return ax


def _draw_traces(ax: Axes, points: pd.DataFrame, colour: str | None) -> None:
    for _, trace in points.groupby("track", observed=True):
        style = {"linewidth": 0.4 if colour else 0.9, "markersize": 2.5, "markevery": [0]}
        ax.plot(trace["x"], trace["time"], "o-", color=colour, **style)  # type: ignore[arg-type]
    for seed in points["seed_x"].dropna().unique() if "seed_x" in points else ():
        ax.axvline(seed, color=EVENT_COLOURS["at seed"], linestyle=":", linewidth=1)


def _fit_of(result: Analysed, points: pd.DataFrame) -> _Fit:
    if isinstance(result, ParsedTracks):
        return _Fit(result.segments.assign(kind=states_of(result.segments)), result.vertices)
    if isinstance(result, Comets):
        comets = result.comets.assign(kind="growth")
        ends = points[~(points["track"].duplicated() & points["track"].duplicated(keep="last"))]
        return _Fit(comets.assign(end=comets["start"] + comets["lifetime"]), ends)
    # An image has one microtubule, whose length is its place, shifted and perhaps mirrored.
    name = points["track"].iloc[0]
    lengths = result.points[result.points["track"] == name]
    places = np.interp(lengths["time"], points["time"], points["x"])
    sign = np.copysign(
        1, (places - points["x"].mean()) @ (lengths["length"] - lengths["length"].mean())
    )
    origin = (places - sign * lengths["length"]).median()
    events = result.events
    return _Fit(
        events.assign(kind=np.where(events["at_seed"], "at seed", events["kind"])),
        result.vertices.assign(x=origin + sign * result.vertices["length"]),
    )


def _draw_fit(ax: Axes, fit: _Fit, points: pd.DataFrame) -> None:
    strokes, colours = [], []
    for name, trace in points.groupby("track", observed=True):
        spells, vertices = (table[table["track"] == name] for table in fit)
        for kind, start, end in spells[["kind", "start", "end"]].to_numpy():
            # Where a cargo diffuses there is no line to fit, and the trace takes the colour.
            time, x = (trace if kind == DIFFUSIVE else vertices)[["time", "x"]].to_numpy().T
            times = np.r_[start, time[(time > start) & (time < end)], end]
            strokes.append(np.column_stack([np.interp(times, time, x), times]))
            colours.append(OVERLAY_COLOURS[kind])
    ax.add_collection(LineCollection(strokes, colors=colours, linewidths=0.9, zorder=3))
