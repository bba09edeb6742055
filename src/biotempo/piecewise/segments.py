"""The segments between the marked knots, each with its sums over its points, and its line."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers, Records
from biotempo.piecewise._kernels import smoother
from biotempo.piecewise.records import SEGMENT
from biotempo.piecewise.standard import Standardised


@dataclass(frozen=True, eq=False)
class Segments:
    """The row of each segment's first point, and its record."""

    sample: Standardised
    firsts: Integers
    records: Records

    @classmethod
    def of(cls, sample: Standardised) -> Self:
        """By the knots that are marked. They have no lines until they are smoothed."""
        opens = np.roll(sample.points["to_knot"] >= 0, 1)
        opens[sample.offsets[:-1]] = True
        segments = cls(sample, np.flatnonzero(opens), np.zeros(np.count_nonzero(opens), SEGMENT))
        smoother.sum_segments(sample.points, segments.firsts, segments.lasts, segments.records)
        return segments

    @cached_property
    def lasts(self) -> Integers:
        """The row of each one's last point."""
        return np.append(self.firsts[1:] - 1, len(self.sample.points) - 1)

    @cached_property
    def offsets(self) -> Integers:
        """Each track's first segment, and then the number of segments."""
        return np.searchsorted(self.firsts, self.sample.offsets)

    @cached_property
    def track(self) -> Integers:
        """The track of each."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @cached_property
    def has_knot(self) -> Flags:
        """Which start at a knot, as all do but the first of a track."""
        flags: Flags = self.firsts > self.sample.offsets[self.track]
        return flags

    def mean(self, field: str) -> Floats:
        """Over each one's points."""
        means: Floats = (self.records[field].T / self.records["points"]).T
        return means

    def joined(self, chosen: Integers) -> Self:
        """Unmark the knots at which these segments start. The joined ones must be smoothed anew."""
        points, rows = self.sample.points, self.firsts[chosen] - 1
        points["to_knot"][rows], points["knot_variance"][rows] = -1, 0
        kept = np.delete(np.arange(len(self.firsts)), chosen)
        terms = self.records[:, None].view(float)
        sums = terms.take(kept, axis=0)
        np.add.at(sums, np.searchsorted(kept, chosen) - 1, terms[chosen])
        return replace(self, firsts=self.firsts[kept], records=sums.view(SEGMENT)[:, 0])

    def smooth(self, may_jump: bool, tracks: Integers | None = None) -> None:
        """Fit the lines of some tracks, or of all."""
        chosen = np.arange(len(self.offsets) - 1) if tracks is None else np.unique(tracks)
        smoother.smooth_tracks(
            *self.sample.arrays, self.records, self.offsets, chosen, float(may_jump)
        )
