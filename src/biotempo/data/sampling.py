"""How tracks were recorded: frame by frame, or by clicks on a kymograph."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers, starts_of

# A track's coverage is its frame interval over its mean interval: 1 if every frame has a point.
FULL_COVERAGE, SPARSE_COVERAGE = 0.8, 0.4
# So few intervals may be even by chance.
FEW_INTERVALS = 4
# Over so many intervals, a tracing would have shown that its legs differ.
MANY_INTERVALS = 60
# Mean intervals, in s, below which nobody traces, and above which few films are taken.
DENSE_INTERVAL, SPARSE_INTERVAL = 3.0, 10.0
# A film that misses more frames than this has a gap, in which anything may have happened.
LONGEST_DROPOUT = 10


def look_traced(table: pd.DataFrame, offsets: Integers) -> Flags:
    """Which tracks are sparse and uneven in time, as clicked vertices are and frames are not."""
    track, intervals = _intervals(table, offsets)
    count = len(offsets) - 1
    counts = np.bincount(track, minlength=count)
    frame = _quantile(intervals, track, count, 0.1)
    capped = np.minimum(intervals, LONGEST_DROPOUT * frame[track])
    mean = np.bincount(track, capped, count) / np.maximum(counts, 1)

    filmed = (counts > FEW_INTERVALS) & (frame >= FULL_COVERAGE * mean)
    is_sparse = frame < SPARSE_COVERAGE * mean
    is_dense = np.bincount(track, intervals, count) <= DENSE_INTERVAL * counts
    filmed |= (counts >= MANY_INTERVALS) & (~is_sparse | is_dense)
    traced = is_sparse & ~filmed & (counts > FEW_INTERVALS)
    if filmed.any() or traced.any():
        rest_is_traced = traced.sum() > filmed.sum()
    else:
        rest_is_traced = "polyline" in table or (
            len(intervals) > 0 and intervals.mean() > SPARSE_INTERVAL
        )
    return np.where(filmed | traced, traced, rest_is_traced)


def frame_intervals(table: pd.DataFrame, offsets: Integers) -> Floats:
    """Each track's median time from one point to the next; NaN if it has no such step."""
    track, intervals = _intervals(table, offsets)
    return _quantile(intervals, track, len(offsets) - 1, 0.5)


def line_starts(table: pd.DataFrame) -> Flags:
    """Which points are the first of a track, or of a clicked line."""
    starts = starts_of(table["track"].cat.codes.to_numpy())
    if "polyline" in table:
        starts |= starts_of(table["polyline"].cat.codes.to_numpy())
    return starts


def _intervals(table: pd.DataFrame, offsets: Integers) -> tuple[Integers, Floats]:
    """The positive intervals between points of one line, and the track of each."""
    intervals = np.diff(table["time"].to_numpy(), prepend=np.nan)
    kept = ~line_starts(table) & (intervals > 0)
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))[kept], intervals[kept]


def _quantile(values: Floats, groups: Integers, count: int, level: float) -> Floats:
    quantiles = pd.Series(values).groupby(groups).quantile(level, interpolation="lower")
    return np.asarray(quantiles.reindex(range(count)), float)
