"""Tracks as plain arrays, which are cheap to cut up and to send to a worker."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.data import Tracks


@dataclass(frozen=True, eq=False)
class Batch:
    """Times and positions (points x axes) of tracks that start at `offsets`."""

    times: Floats
    positions: Floats
    offsets: Integers

    @classmethod
    def of(cls, tracks: Tracks) -> "Batch":
        """All of some tracks."""
        table = tracks.table
        positions = np.column_stack([table[axis].to_numpy() for axis in tracks.axes])
        return cls(table["time"].to_numpy(), positions, tracks.offsets)

    @property
    def starts(self) -> Integers:
        """Row of each track's first point."""
        return self.offsets[:-1]

    @cached_property
    def sizes(self) -> Integers:
        """Number of points in each track."""
        return np.diff(self.offsets)

    @property
    def centres(self) -> Floats:
        """Mean position of each track."""
        return np.add.reduceat(self.positions, self.starts) / self.sizes[:, None]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def at_points(self, values: Floats) -> Floats:
        """Repeat one value for each track at all of its points."""
        return np.repeat(values, self.sizes, axis=0)

    def take(self, tracks: Integers) -> "Batch":
        """Some of the tracks."""
        return self._stretches(self.starts[tracks], self.sizes[tracks])

    def sample(self, points: int, longest: int) -> "Batch":
        """About so many points, in pieces of track that are at most `longest`.

        The pieces are spread evenly from the stillest to the most mobile, and come in that order.
        So a sample is fair, and does not depend on how the tracks were named or ordered.
        """
        counts = -(-self.sizes // longest)
        track = np.repeat(np.arange(len(self)), counts)
        sizes = (self.sizes // counts)[track]
        starts = self.starts[track] + sizes * _counts_within(counts)
        marks = self.positions[starts[:, None] + (sizes[:, None] - 1) * np.arange(9) // 8]
        order = np.lexsort((*marks[:, 0].T, sizes, marks.var(axis=1).sum(axis=1)))
        wanted = min(int(np.ceil(points / sizes.mean())), len(sizes))
        chosen = order[(2 * np.arange(wanted) + 1) * len(sizes) // (2 * wanted)]
        return self._stretches(starts[chosen], sizes[chosen])

    def _stretches(self, starts: Integers, sizes: Integers) -> "Batch":
        rows = np.repeat(starts, sizes) + _counts_within(sizes)
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        return Batch(self.times[rows], self.positions.take(rows, axis=0), offsets)


def _counts_within(sizes: Integers) -> Integers:
    """0, 1, 2, ... starting again with each group."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
