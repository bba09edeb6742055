"""From segments of constant velocity to runs and pauses."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags
from biotempo.data.tracks import LABELS

KINDS = ("backward", "pause", "forward")


def label_segments(segments: pd.DataFrame, pause_speed: float) -> pd.DataFrame:
    """Add each segment's kind. Forward is the direction of its track's net displacement."""
    starts_track = _starts_track(segments)
    net = np.add.reduceat(segments["displacement"].to_numpy(), np.flatnonzero(starts_track))
    forward = np.where(net < 0, -1, 1)[np.cumsum(starts_track) - 1]
    velocity = segments["velocity"].to_numpy()
    direction = np.where(np.abs(velocity) < pause_speed, 0, np.sign(velocity) * forward)
    return segments.assign(kind=pd.array(KINDS, dtype="str").take(direction.astype(int) + 1))


def join_runs(segments: pd.DataFrame) -> pd.DataFrame:
    """Merge neighbouring segments of one kind."""
    kinds = segments["kind"].to_numpy()
    starts_track = _starts_track(segments)
    starts_run = starts_track | (kinds != np.roll(kinds, 1))
    first, last = np.flatnonzero(starts_run), np.flatnonzero(np.roll(starts_run, -1))
    start, end = segments["start"].to_numpy()[first], segments["end"].to_numpy()[last]
    length = np.abs(np.add.reduceat(segments["displacement"].to_numpy(), first))
    return pd.DataFrame(
        {name: segments[name].array.take(first) for name in (*LABELS, "kind")}
        | {
            "start": start,
            "end": end,
            "duration": end - start,
            "length": length,
            "speed": length / (end - start),
            "censored": starts_track[first] | np.roll(starts_track, -1)[last],
        }
    )


def no_runs(segments: pd.DataFrame) -> pd.DataFrame:
    """The table of runs, with no rows."""
    return join_runs(segments.head(0).assign(kind=""))


def _starts_track(segments: pd.DataFrame) -> Flags:
    return np.isnan(segments["start_se"].to_numpy())
