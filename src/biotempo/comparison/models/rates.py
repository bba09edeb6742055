"""Models of how fast things move: the mean speed, and the histogram of speeds."""

import numpy as np
import pandas as pd

from biotempo.comparison.models.description import Description
from biotempo.states.design import Totals, TrackDesign
from biotempo.states.measures import Measure, Tally

# The bins are widened until the open one holds no more than this share of any condition.
MOST_ABOVE = 0.05


def mean_model(tally: Tally, name: str) -> Description:
    """One measure, with the absolute difference as its distance."""
    summary = f"The {name.replace('_', ' ')}; the distance is the absolute difference."
    return Description(tally.totals, [name], summary, tally.measure.unit, tally.measure.lacking)


def histogram_model(
    speeds: "pd.Series[float]",
    span: tuple[float, float],
    bins: int,
    like: Measure,
    design: TrackDesign,
) -> Description:
    """The share of speeds, indexed by track, in each of `bins` bins and in one above them.

    The match distance is the least work, in bins, that turns one histogram into another. That is
    the L1 distance between their cumulative sums.
    """
    track = design.rows_of(speeds.index)
    highest = speeds.groupby(design.condition_of_track[track]).quantile(1 - MOST_ABOVE).max()
    low, high = span[0], float(np.fmax(span[1], highest))
    edges = np.linspace(low, high, bins + 1)
    # Clicks lie on a grid, so a speed often equals an edge but for rounding.
    place = np.searchsorted(edges[1:], speeds.to_numpy() * (1 + 1e-9), side="right")
    shape = len(design.labels), bins + 1
    counts = np.zeros(shape)
    np.add.at(counts, (track, place), 1)
    return Description(
        totals=Totals(counts, np.broadcast_to(counts.sum(axis=1, keepdims=True), shape)),
        features=[f"from {edge:.4g} {like.unit}" for edge in edges],
        summary=(
            f"The histogram of speeds, in {bins} bins from {low:.3g} to {high:.3g} {like.unit} and "
            "one above; the distance is the match distance."
        ),
        unit="bins",
        lacking=like.lacking,
        distance="cityblock",
        weights=np.triu(np.ones((bins + 1, bins + 1))),
    )
