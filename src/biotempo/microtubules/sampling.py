"""How tracks were recorded: frame by frame, or by clicks on a kymograph; whole, or in pieces."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.data import Tracks
from biotempo.microtubules.rules import starts_of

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


def look_traced(tracks: Tracks) -> Flags:
    """Which tracks are sparse and uneven in time, as clicked vertices are and frames are not."""
    track, intervals = _intervals(tracks)
    counts = np.bincount(track, minlength=len(tracks))
    frame = _quantile(intervals, track, len(tracks), 0.1)
    capped = np.minimum(intervals, LONGEST_DROPOUT * frame[track])
    mean = np.bincount(track, capped, len(tracks)) / np.maximum(counts, 1)

    filmed = (counts > FEW_INTERVALS) & (frame >= FULL_COVERAGE * mean)
    is_sparse = frame < SPARSE_COVERAGE * mean
    is_dense = np.bincount(track, intervals, len(tracks)) <= DENSE_INTERVAL * counts
    filmed |= (counts >= MANY_INTERVALS) & (~is_sparse | is_dense)
    traced = is_sparse & ~filmed & (counts > FEW_INTERVALS)
    if filmed.any() or traced.any():
        rest_is_traced = traced.sum() > filmed.sum()
    else:
        rest_is_traced = "polyline" in tracks.table or (
            len(intervals) > 0 and intervals.mean() > SPARSE_INTERVAL
        )
    return np.where(filmed | traced, traced, rest_is_traced)


def piece_starts(tracks: Tracks, traced: Flags) -> Integers:
    """Row at which each unbroken piece starts: a polyline, or the frames between two gaps."""
    track, intervals = _intervals(tracks)
    longest = LONGEST_DROPOUT * _quantile(intervals, track, len(tracks), 0.5)
    limits = np.repeat(np.where(traced, np.inf, longest), np.diff(tracks.offsets))
    time = tracks.table["time"].to_numpy()
    return np.flatnonzero(_line_starts(tracks) | (np.diff(time, prepend=time[0]) > limits))


def _line_starts(tracks: Tracks) -> Flags:
    starts = starts_of(tracks.table["track"].cat.codes.to_numpy())
    if "polyline" in tracks.table:
        starts |= starts_of(tracks.table["polyline"].cat.codes.to_numpy())
    return starts


def _intervals(tracks: Tracks) -> tuple[Integers, Floats]:
    """The positive intervals between points of one line, and the track of each."""
    intervals = np.diff(tracks.table["time"].to_numpy(), prepend=np.nan)
    kept = ~_line_starts(tracks) & (intervals > 0)
    return np.repeat(np.arange(len(tracks)), np.diff(tracks.offsets))[kept], intervals[kept]


def _quantile(values: Floats, groups: Integers, count: int, level: float) -> Floats:
    quantiles = pd.Series(values).groupby(groups).quantile(level, interpolation="lower")
    return np.asarray(quantiles.reindex(range(count)), float)
