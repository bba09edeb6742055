"""The unbroken pieces of each track."""

import numpy as np

from biotempo.core.arrays import Flags, Integers
from biotempo.data.sampling import LONGEST_DROPOUT, line_starts
from biotempo.data.tracks import Tracks


def piece_starts(tracks: Tracks, traced: Flags) -> Integers:
    """Row at which each unbroken piece starts: a polyline, or the frames between two gaps."""
    longest = LONGEST_DROPOUT * tracks.per_track["frame_interval"].to_numpy()
    limits = np.repeat(np.where(traced, np.inf, longest), np.diff(tracks.offsets))
    time = tracks.table["time"].to_numpy()
    return np.flatnonzero(line_starts(tracks.table) | (np.diff(time, prepend=time[0]) > limits))
