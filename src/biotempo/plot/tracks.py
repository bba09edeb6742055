"""One track with its fit."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.plot.labels import UnitLabels, short_name
from biotempo.plot.selection import find_track, rows_of, states_of
from biotempo.plot.style import MEASURED_COLOUR, STATE_COLOURS, labelled_axes
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE


def track(parsed: ParsedTracks, name: object, *, ax: Axes | None = None, key: bool = True) -> Axes:
    """Draw a track's distance along its path over time, with the fit coloured by state.

    Where the cargo diffuses there is no line to fit, and the track itself takes that colour.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.
    name
        The track, as the tables name it.
    ax
        Where to draw; by default a new figure.
    key
        Whether to add a legend.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> bt.plot.track(parsed, "t0001", ax=Figure().subplots()).get_ylabel()
    'Distance along path (µm)'
    """
    name = find_track(parsed, name)
    units = UnitLabels.of(parsed.tracks)
    ax = labelled_axes(ax, f"Time ({units.time})", f"Distance along path ({units.length})")
    _draw(ax, parsed, name, ["time", "distance"], key)
    return ax


def path(parsed: ParsedTracks, name: object, *, ax: Axes | None = None, key: bool = True) -> Axes:
    """Draw a track in the x-y plane, to scale, with the fit coloured by state.

    An open circle marks the start.

    Parameters
    ----------
    parsed, name, ax, key
        As for `track`. The tracks must have two or three dimensions.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, dimensions=2, rng=0).tracks)
    >>> bt.plot.path(parsed, "t0001", ax=Figure().subplots()).get_xlabel()
    'x (µm)'
    """
    if "y" not in parsed.tracks.axes:
        raise InputError("These tracks have one dimension, so no path in a plane. Use plot.track.")
    name = find_track(parsed, name)
    length = UnitLabels.of(parsed.tracks).length
    ax = labelled_axes(ax, f"x ({length})", f"y ({length})")
    start = rows_of(parsed.points, name).iloc[0]
    ax.plot(start["x"], start["y"], "o", color="black", markerfacecolor="white", zorder=3)
    _draw(ax, parsed, name, ["x", "y"], key)
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def _draw(ax: Axes, parsed: ParsedTracks, name: object, columns: list[str], key: bool) -> None:
    measured, segments = rows_of(parsed.points, name), rows_of(parsed.segments, name)
    states, vertices = states_of(segments).to_numpy(), rows_of(parsed.vertices, name)
    steps = _strokes(measured, columns)
    opens_piece = np.diff(measured["piece"]) != 0
    diffuses = np.repeat(states == DIFFUSIVE, segments["points"])[:-1][~opens_piece]
    for label, colour, chosen in (
        ("measured", MEASURED_COLOUR, ~diffuses),
        (DIFFUSIVE, STATE_COLOURS[DIFFUSIVE], diffuses),
    ):
        if chosen.any():
            ax.plot(*_joined(steps[chosen]).T, color=colour, linewidth=0.9, label=label)
    lines = _strokes(vertices, columns)
    for state, colour in STATE_COLOURS.items():
        if state in states and state != DIFFUSIVE:
            x, y = _joined(lines[states == state]).T
            ax.plot(x, y, color=colour, linewidth=1.4, marker="o", markersize=2.2, label=state)
    ax.set_title(f"Track {short_name(name)}", parse_math=False, usetex=False)
    if key:
        ax.legend(frameon=False)


def _strokes(table: pd.DataFrame, columns: list[str]) -> Floats:
    """Both ends of the line from each row to the next of its piece."""
    ends = table[columns].to_numpy()
    return np.asarray(np.stack([ends[:-1], ends[1:]], axis=1)[np.diff(table["piece"]) == 0])


def _joined(strokes: Floats) -> Floats:
    """One line through strokes. A NaN lifts the pen where one does not go on from the last."""
    lifts = np.r_[(strokes[1:, 0] != strokes[:-1, 1]).any(axis=1), True]
    padded = np.concatenate([strokes, np.full_like(strokes[:, :1], np.nan)], axis=1)
    return np.asarray(padded[np.c_[np.ones_like(lifts), lifts, lifts]][:-1])
