"""Life histories as plain arrays, and the two ways to cut them into straight segments."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.batches import Progress
from biotempo.data import Tracks
from biotempo.piecewise import fit_tracks
from biotempo.piecewise.corrections import Corrections
from biotempo.piecewise.engine import MIN_POINTS


@dataclass(frozen=True, eq=False)
class Histories:
    """One coordinate over time for each point of `tracks`, in pieces that begin at `starts`."""

    tracks: Tracks
    along: Floats
    starts: Integers

    @cached_property
    def time(self) -> Floats:
        """Time of each point."""
        return self.tracks.table["time"].to_numpy()

    @cached_property
    def sizes(self) -> Integers:
        """Number of points in each piece."""
        return np.diff(self.starts, append=len(self.along))

    @cached_property
    def piece_of_point(self) -> Integers:
        """The piece that each point lies in."""
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    @cached_property
    def track_of_piece(self) -> Integers:
        """The track that each piece belongs to."""
        return np.searchsorted(self.tracks.offsets, self.starts, side="right") - 1

    def faults(self, traced: Flags, least_points: int) -> NDArray[np.str_]:
        """Why each piece cannot be used, or "". Only a tracing may have two points at one time."""
        repeats = np.diff(self.time, prepend=np.nan) == 0
        repeats[self.starts] = False
        is_traced = traced[self.track_of_piece]
        return np.select(
            [
                is_traced & ~self._varies(self.time) & ~self._varies(self.along),
                ~is_traced & (self.sizes < least_points),
                ~is_traced & np.logical_or.reduceat(repeats, self.starts),
                ~is_traced & ~self._varies(self.along),
            ],
            [
                "only one vertex",
                f"fewer than {least_points} points in a row",
                "two points at one time",
                "its position never changes",
            ],
            "",
        )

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
        self,
        pieces: Flags,
        knots: Mapping[int, Floats],
        executor: Executor | None,
        progress: Progress | None,
    ) -> pd.DataFrame:
        """The chosen pieces, as the segments that the engine fits. Too short ones have none."""
        pieces = pieces & (self.sizes >= MIN_POINTS)
        if not pieces.any():
            return self.steps(pieces)
        rows = pieces[self.piece_of_point]
        table = self.tracks.table.loc[rows, ["time", "condition", "replicate"]].assign(
            track=pd.Categorical.from_codes(self.piece_of_point[rows], pd.RangeIndex(len(pieces))),
            x=self.along[rows],
        )
        places = np.cumsum(pieces) - 1
        given = Corrections(knots={int(places[piece]): times for piece, times in knots.items()})
        fit = fit_tracks(
            Tracks(table, "um", "s"), corrections=given, executor=executor, progress=progress
        )
        piece = fit.vertices["track"].to_numpy(np.int64)
        return _segments(
            piece,
            fit.vertices["time"].to_numpy(),
            fit.vertices["x"].to_numpy(),
            np.flatnonzero(np.diff(piece) == 0),
            fit.segments["start_se"].to_numpy(),
            (fit.segments["velocity_se"] * fit.segments["duration"]).to_numpy() ** 2,
        )

    def _varies(self, values: Floats) -> Flags:
        return np.maximum.reduceat(values, self.starts) > np.minimum.reduceat(values, self.starts)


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
