"""The histogram that several figures share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

FEWEST_BINS, MOST_BINS = 20, 100


def stacked_histogram(
    ax: Axes, values: "pd.Series[float]", groups: "pd.Series[str]", colours: Mapping[str, ColorType]
) -> None:
    """Count the values in round bins, with the groups stacked in the order of their colours."""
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
    whole_counts(ax)


def whole_counts(ax: Axes) -> None:
    """Put the ticks of the y axis on whole numbers."""
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
