"""How far the points lie from the fit: over a whole track, and around the end of each event."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.microtubules import tables
from biotempo.microtubules.histories import Histories
from biotempo.microtubules.options import EventOptions
from biotempo.microtubules.segmentation import Segmented

# Points on either side of a turn that show how well the tip was tracked there.
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class FitResiduals:
    """Each point's distance from the fit, or NaN. Pieces are laid `stride` apart in time."""

    histories: Histories
    distances: Floats
    stride: float

    @classmethod
    def of(cls, cut: Segmented, settings: EventOptions) -> Self:
        """Those of fitted pieces. One interpolation serves them all."""
        histories, line = cut.histories, tables.vertices(cut, cut.segments)
        piece, stride = histories.piece_of_point, 2 * np.ptp(histories.time)
        on_line = np.sort(np.r_[cut.segments["piece"], cut.segments["piece"].unique()])
        fit = np.interp(
            histories.time + stride * piece, line["time"] + stride * on_line, line["length"]
        )
        is_fitted = np.isin(piece, on_line) & ~histories.traced[histories.track_of_piece[piece]]
        is_fitted &= settings.method == "fit"
        return cls(histories, np.where(is_fitted, np.abs(histories.along - fit), np.nan), stride)

    @property
    def scatter(self) -> Floats:
        """The median for each track."""
        track = self.histories.track_of_piece[self.histories.piece_of_point]
        return np.asarray(pd.Series(self.distances).groupby(track).median(), float)

    def noted(self, events: pd.DataFrame) -> pd.DataFrame:
        """Add `noise`, the root mean square near each event's end; 0 where there is no fit."""
        histories, piece = self.histories, events["piece"].to_numpy()
        clock = histories.time + self.stride * histories.piece_of_point
        ends = np.searchsorted(clock, events["end"].to_numpy() + self.stride * piece)
        first = histories.starts[piece, None]
        rows = ends[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS)
        near = self.distances[rows.clip(first, first + histories.sizes[piece, None] - 1)]
        return events.assign(noise=np.nan_to_num(np.sqrt(np.mean(near**2, axis=1))))
