"""The look that all figures share. It is set on each axes, never on matplotlib as a whole."""

import textwrap
from collections.abc import Mapping
from types import MappingProxyType

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import NullFormatter, StrMethodFormatter

# From the palette of Okabe and Ito, which stays distinct under colour blindness.
STATE_COLOURS: Mapping[str, str] = MappingProxyType(
    {
        "pause": "#333333",
        "plus": "#56b4e9",
        "minus": "#e69f00",
        "forward": "#0072b2",
        "backward": "#d55e00",
        "diffusive": "#cc79a7",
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


def key_above(ax: Axes, columns: int = 3) -> None:
    """Put the legend over the axes, where it hides nothing, in two rows at most."""
    entries = len(ax.get_legend_handles_labels()[1])
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        handlelength=1,
        columnspacing=1,
        borderaxespad=0.5 if entries <= columns else 0,
        borderpad=0,
        labelspacing=0.1,
    )


def plain_log_labels(axis: Axis) -> None:
    """Label a logarithmic axis with plain numbers, and between decades if it spans under one."""
    low, high = axis.get_view_interval()
    plain = StrMethodFormatter("{x:g}")
    axis.set_major_formatter(plain)
    axis.set_minor_formatter(plain if high < 10 * low else NullFormatter())


def explain_absence(ax: Axes, reason: str) -> Axes:
    """Say on empty axes why they are empty."""
    text = textwrap.fill(f"Nothing to draw: {reason}.", 45)
    ax.text(0.5, 0.5, text, ha="center", va="center", transform=ax.transAxes)
    ax.set(xticks=[], yticks=[])
    return ax
