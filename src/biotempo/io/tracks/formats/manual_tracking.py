"""The results table of ImageJ's Manual Tracking plugin."""

import numpy as np

from biotempo.core.phrases import quoted
from biotempo.io.tracks.formats.base import TableFormat
from biotempo.io.tracks.ordering import stalls
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.track_names import name_pieces


def separate_reused_numbers(points: Points) -> Points:
    """Start another track where a number goes back over slices that it has covered."""
    track = points.labels["track"]
    reused = track[stalls(track.codes, points.numbers["time"])].used()
    clicked = points.take(np.lexsort([points.rows, track.codes]))
    track = clicked.labels["track"]
    is_reused = track.is_in(set(reused))
    restarts = stalls(track.codes, clicked.numbers["time"]) & is_reused
    # Rows that were sorted since no longer show which click belongs to which track.
    if restarts.sum() > is_reused.sum() / 4:
        return points
    pieces = np.cumsum(restarts | (np.diff(track.codes, prepend=-1) != 0))
    return name_pieces(clicked, pieces).with_notes(
        f"Track numbers used twice over the same slices were split where they go back: "
        f"{quoted(reused)}."
    )


_SLICE = r"slice n\w{0,2}( \w+)?"
FORMATS = (
    TableFormat(
        "manual-tracking",
        "an ImageJ Manual Tracking table",
        ("x", "y", "distance", "velocity", f"{_SLICE}|pixel value"),
        {"track": r"track n\w{0,2}( \w+)?", "frame": _SLICE},
        pixels="always",
        untangle=separate_reused_numbers,
    ),
)
