"""One track with its fit."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.plot.labels import UnitLabels, short_name
from biotempo.plot.selection import find_track, rows_of, states_of
from biotempo.plot.style import MEASURED_COLOUR, STATE_COLOURS, labelled_axes
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE


def track(parsed: ParsedTracks, name: object, *, ax: Axes | None = None, key: bool = True) -> Axes:
    """Draw a track's distance along its path over time, with the fit coloured by state.

    A diffusive track has no fit, and is itself drawn in that state's colour.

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
    measured = rows_of(parsed.points, name)[columns].to_numpy()
    states = states_of(rows_of(parsed.segments, name)).to_numpy()
    if name in parsed.diffusive_tracks:
        # The model is a random walk, so there is no line to draw through it.
        ax.plot(*measured.T, color=STATE_COLOURS[DIFFUSIVE], linewidth=0.9, label=DIFFUSIVE)
    else:
        ax.plot(*measured.T, color=MEASURED_COLOUR, linewidth=0.9, label="measured")
        vertices = rows_of(parsed.vertices, name)
        _draw_fit(ax, vertices[columns].to_numpy(), vertices["piece"].to_numpy(), states)
    ax.set_title(f"Track {short_name(name)}", parse_math=False, usetex=False)
    if key:
        ax.legend(frameon=False)


def _draw_fit(ax: Axes, vertices: Floats, piece: Integers, states: NDArray[np.object_]) -> None:
    # A NaN after each segment lifts the pen, so that one line draws all of a state.
    strokes = np.stack([vertices[:-1], vertices[1:], np.full_like(vertices[1:], np.nan)], axis=1)
    strokes = strokes[np.diff(piece) == 0]
    for state, colour in STATE_COLOURS.items():
        if state in states:
            x, y = strokes[states == state].reshape(-1, 2).T
            ax.plot(x, y, color=colour, linewidth=1.4, marker="o", markersize=2.2, label=state)
