"""The look that all figures share. It is set on each axes, never on matplotlib as a whole."""

from collections.abc import Mapping
from types import MappingProxyType

from matplotlib.axes import Axes

# From the palette of Okabe and Ito, which stays distinct under colour blindness.
STATE_COLOURS: Mapping[str, str] = MappingProxyType(
    {
        "pause": "#333333",
        "forward": "#0072b2",
        "backward": "#d55e00",
        "run": "#009e73",  # in either direction
        "fit": "#882255",  # a segment that was given no state
    }
)
MEASURED_COLOUR = "#b4b4b4"


def labelled_axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """Label and style the given axes, or those of a new pyplot figure."""
    if ax is None:
        # Only here, so that drawing on given axes never starts a GUI backend.
        import matplotlib.pyplot as plt

        _, ax = plt.subplots(layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_xlabel(xlabel)
    ax.set_ylabel(ylabel)
    return ax
