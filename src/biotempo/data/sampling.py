"""How tracks were recorded: frame by frame, or by clicks on a kymograph.

A film repeats its frame interval, however many frames it misses. The legs of a tracing last as long
as the motion happens to, so they hardly ever repeat. A short track cannot show which it is, and so
the tracks of a file are judged together.
"""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers, starts_of

# A track's frame is this quantile of its intervals, which passes over a few stray times.
FRAME_QUANTILE = 0.1
# Intervals this close are the same but for rounding.
SAME_INTERVAL = 0.05
# A film that keeps a quarter of its frames repeats its frame in this share of intervals.
FEWEST_REPEATS = 0.2
# Coverage is the frame over the mean interval. It shows a film whose clock jitters.
FULL_COVERAGE, PART_COVERAGE = 0.8, 0.4
# Fewer intervals than these may reach each coverage by chance.
SEVERAL_INTERVALS, MANY_INTERVALS = 10, 60
# Nobody traces with less time than this between clicks, on average; in s or in frames.
DENSE_INTERVAL = 3.0
# A film that misses so many frames in a row has a gap, in which anything may have happened.
FEWEST_IN_GAP = 10


def look_traced(table: pd.DataFrame, offsets: Integers, files: Integers) -> Flags:
    """Which tracks are clicked vertices, given the number of each one's file."""
    track, intervals = _intervals(table, offsets)
    count = len(offsets) - 1
    counts = np.bincount(track, minlength=count)
    frame = _quantiles(intervals, counts, FRAME_QUANTILE)
    frames = intervals / frame[track]
    spanned = np.bincount(track, np.minimum(frames, FEWEST_IN_GAP), count)
    coverage = counts / np.maximum(spanned, 1)
    plainly_filmed = (counts >= SEVERAL_INTERVALS) & (coverage >= FULL_COVERAGE)
    plainly_filmed |= (counts >= MANY_INTERVALS) & (coverage >= PART_COVERAGE)

    def in_file(amounts: Floats | Integers) -> Floats:
        return np.asarray(np.bincount(files, amounts)[files], float)

    # One interval of each track is its frame by definition, and so is no evidence.
    chances = np.maximum(counts - 1, 0)
    repeats = np.bincount(track, np.abs(frames - 1) < SAME_INTERVAL, count) - (counts > 0)
    is_even = in_file(coverage * chances) > FULL_COVERAGE * in_file(chances)
    if "polyline" in table:
        return ~plainly_filmed & ~(is_even & (in_file(chances) >= SEVERAL_INTERVALS))
    repeats_frame = in_file(repeats) > FEWEST_REPEATS * in_file(chances)
    is_dense = in_file(np.bincount(track, intervals, count)) <= DENSE_INTERVAL * in_file(counts)
    return ~(plainly_filmed | is_even | repeats_frame | is_dense)


def frame_intervals(table: pd.DataFrame, offsets: Integers) -> Floats:
    """Each track's median time from one point to the next; NaN if it has no such step."""
    track, intervals = _intervals(table, offsets)
    return _quantiles(intervals, np.bincount(track, minlength=len(offsets) - 1), 0.5)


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


def _quantiles(values: Floats, counts: Integers, level: float) -> Floats:
    """A quantile of each group of consecutive values. Groups of one size are taken together."""
    quantiles, starts = np.full(len(counts), np.nan), np.cumsum(counts) - counts
    for size in np.unique(counts[counts > 0]):
        groups, rank = np.flatnonzero(counts == size), int(level * (size - 1))
        quantiles[groups] = np.sort(values[starts[groups, None] + np.arange(size)])[:, rank]
    return quantiles
