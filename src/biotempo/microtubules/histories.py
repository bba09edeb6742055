"""Life histories as plain arrays, and the two ways to cut them into straight segments."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.data.tracks import LABELS
from biotempo.piecewise.groups import MIN_POINTS
from biotempo.states.pieces import Pieces, TrackFitter


@dataclass(frozen=True, eq=False)
class Histories(Pieces):
    """Pieces of tracks, with one coordinate `along` the microtubule for each point."""

    along: Floats

    def turned(self, signs: Floats, origins: Floats) -> Self:
        """The same histories, with a sign and then a new zero for each track."""
        sizes = np.diff(self.tracks.offsets)
        return replace(self, along=self.along * np.repeat(signs, sizes) - np.repeat(origins, sizes))

    def steps(self, pieces: Flags) -> pd.DataFrame:
        """The chosen pieces, as segments that join each point to the next."""
        piece = self.piece_of_point
        moves = (np.diff(self.time) != 0) | (np.diff(self.along) != 0)
        rows = np.flatnonzero(pieces[piece[1:]] & (np.diff(piece) == 0) & moves)
        return _segments(piece, self.time, self.along, rows, np.nan, np.nan)

    def fitted(
        self, pieces: Flags, knots: Mapping[int, Floats], fitter: TrackFitter
    ) -> pd.DataFrame:
        """The chosen pieces, as the segments that the engine fits. Too short ones have none.

        With `knots`, it learns from the same pieces, but fits only those that have them.
        """
        pieces = pieces & (self.sizes >= MIN_POINTS)
        wanted = np.isin(np.arange(len(pieces)), list(knots)) if knots else pieces
        if not pieces.any():
            return self.steps(pieces)
        table = self.tracks.table[[*LABELS, "time"]].assign(x=self.along)
        flat = replace(self, tracks=replace(self.tracks, table=table))
        fit = flat.fit(pieces, knots, fitter, wanted)
        piece = self.names(pieces).get_indexer(pd.Index(fit.vertices["track"]))
        return _segments(
            piece,
            fit.vertices["time"].to_numpy(),
            fit.vertices["x"].to_numpy(),
            np.flatnonzero(np.diff(piece) == 0),
            fit.segments["start_se"].to_numpy(),
            (fit.segments["velocity_se"] * fit.segments["duration"]).to_numpy() ** 2,
        )


def _segments(
    piece: Integers,
    time: Floats,
    length: Floats,
    rows: Integers,
    start_se: Floats | float,
    variance: Floats | float,
) -> pd.DataFrame:
    """The segments that join the given rows to the next."""
    return pd.DataFrame(
        {
            "piece": piece[rows],
            "start": time[rows],
            "end": time[rows + 1],
            "start_length": length[rows],
            "end_length": length[rows + 1],
            "start_se": start_se,
            "variance": variance,
        }
    )
