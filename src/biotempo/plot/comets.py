"""The speeds of EB comets."""

from matplotlib.axes import Axes

from biotempo.microtubules import Comets
from biotempo.plot.histograms import stacked_histogram
from biotempo.plot.style import STATE_COLOURS, key_above, labelled_axes

COLOURS = {
    "anterograde": STATE_COLOURS["forward"],
    "retrograde": STATE_COLOURS["backward"],
    "direction unknown": STATE_COLOURS["run"],
}


def comet_speeds(found: Comets, *, ax: Axes | None = None) -> Axes:
    """Draw the histogram of the speeds of all comets, stacked by direction.

    Parameters
    ----------
    found
        The result of `comet_dynamics`.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> import pandas as pd
    >>> from matplotlib.figure import Figure
    >>> lines = pd.DataFrame({"track": list("aabb"), "time": [0, 10, 5, 25], "x": [0, 2, 9, 7]})
    >>> found = bt.comet_dynamics(bt.read_tracks(lines, length_unit="um", time_unit="s"))
    >>> comet_speeds(found, ax=Figure().subplots()).get_ylabel()
    'Comets'
    """
    ax = labelled_axes(ax, "Comet speed (µm/min)", "Comets")
    directions = found.comets["direction"].replace("", "direction unknown")
    stacked_histogram(ax, found.comets["speed"], directions, COLOURS)
    key_above(ax)
    return ax
