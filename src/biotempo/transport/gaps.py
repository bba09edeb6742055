"""Long gaps in a track. A run may end and another begin in one unseen, so it cuts runs short."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats
from biotempo.data import Tracks
from biotempo.transport.runs import STRETCH, starts_track

# Trackers routinely bridge a few frames, in which hardly any pause could have been found anyway.
MOST_MISSING = 5


def between_gaps(segments: pd.DataFrame, points: pd.DataFrame, tracks: Tracks) -> pd.DataFrame:
    """The parts of segments that were filmed, numbered by their unbroken stretch of track."""
    # A line traced on a kymograph was seen all the way between its vertices.
    if "polyline" in tracks.table:
        return segments
    times, sizes = points["time"].to_numpy(), segments["points"].to_numpy()
    first_points = np.cumsum(sizes) - sizes
    opens_track = np.zeros(len(times), dtype=bool)
    opens_track[first_points[starts_track(segments)]] = True
    resumes = _follows_gap(times, opens_track)
    if not resumes.any():
        return segments

    opens = opens_track | resumes
    stretch_of_point = np.cumsum(opens) - 1
    first = stretch_of_point[first_points]
    counts = stretch_of_point[first_points + np.maximum(sizes - 1, 0)] - first + 1
    parts = segments.iloc[np.repeat(np.arange(len(segments)), counts)]
    stretch = np.arange(len(parts)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    start = np.maximum(parts["start"].to_numpy(), times[opens][stretch])
    end = np.minimum(parts["end"].to_numpy(), times[np.roll(opens, -1)][stretch])
    parts = parts.assign(
        start=start,
        end=end,
        duration=end - start,
        displacement=parts["velocity"].to_numpy() * (end - start),
        **{STRETCH: stretch},
    )
    return parts[parts["duration"] > 0]


def gap_notes(runs: pd.DataFrame) -> list[str]:
    """How many tracks have their runs cut by a gap, if any has."""
    count = runs["track"][runs["cut_start"] & ~starts_track(runs)].nunique()
    note = (
        f"Tracks with a gap of over {MOST_MISSING} frames: {count:,}. Such a gap cuts a run or "
        "pause short, as a track's end does, and its time does not count as observed."
    )
    return [note] if count else []


def _follows_gap(times: Floats, opens_track: Flags) -> Flags:
    intervals = np.where(opens_track, np.nan, np.diff(times, prepend=np.nan))
    longest = MOST_MISSING + 1.5  # frames, with half of one for jitter
    usual = np.nanmin(intervals)
    # Each track's median is slow to find, and most batches have no need of it.
    if np.nanmax(intervals) > longest * usual:
        usual = pd.Series(intervals).groupby(np.cumsum(opens_track)).transform("median").to_numpy()
    follows: Flags = intervals > longest * usual
    return follows
