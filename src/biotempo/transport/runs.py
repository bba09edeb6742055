"""From segments of constant velocity to runs and pauses."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.columns import taken, with_columns
from biotempo.data.tracks import LABELS
from biotempo.states.options import TRACED_GAP
from biotempo.states.spells import changes, joined, with_censoring

PAUSE, DIFFUSIVE = "pause", "diffusive"
# The two directions of a track whose polarity is known, and of one whose polarity is not.
ORIENTED, UNORIENTED = ("plus", "minus"), ("forward", "backward")
DIRECTIONS = (*ORIENTED, *UNORIENTED)
ANY_RUN = "run"
STATES = (ANY_RUN, *DIRECTIONS, PAUSE, DIFFUSIVE)
# What a segment does, before its direction is named.
MOTIONS = (ANY_RUN, PAUSE, DIFFUSIVE)
RUNS, PAUSES, DIFFUSES = range(len(MOTIONS))
STANDARD_ERRORS_FROM_REST = 3


def starts_track(table: pd.DataFrame) -> Flags:
    """Which rows of a table of segments or runs are the first of their track."""
    return changes(table["track"])


def track_index(table: pd.DataFrame) -> Integers:
    """For each row, the place of its track among those of the table."""
    return np.cumsum(starts_track(table)) - 1


def with_rms(segments: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """Add the root mean square distance of each segment's points from its line, along the path."""
    sizes = segments["points"].to_numpy()
    residuals = points["distance"].to_numpy() - points["fitted_distance"].to_numpy()
    squares = np.add.reduceat(residuals**2, np.cumsum(sizes) - sizes)
    return with_columns(segments, rms=np.sqrt(np.where(sizes > 0, squares, np.nan) / sizes))


def stretch_index(runs: pd.DataFrame) -> Integers:
    """For each run, the place of its unbroken stretch of track among those of the table."""
    opens: Flags = runs["cut_start"].to_numpy(dtype=bool)
    return np.cumsum(opens) - 1


def clearly_moves(segments: pd.DataFrame) -> Flags:
    """Which segments have a velocity that their error cannot explain."""
    errors = segments["velocity_se"].to_numpy()
    clear: Flags = np.abs(segments["velocity"].to_numpy()) > STANDARD_ERRORS_FROM_REST * errors
    return clear


def label_segments(segments: pd.DataFrame, states: Integers, polarity: Floats) -> pd.DataFrame:
    """Add each segment's kind, given its state and each track's polarity (or NaN)."""
    track = track_index(segments)
    velocity = segments["velocity"].to_numpy()
    towards_plus = velocity * polarity[track]
    holds = {
        DIFFUSIVE: states == DIFFUSES,
        PAUSE: states == PAUSES,
        "plus": towards_plus > 0,
        "minus": towards_plus < 0,
        "forward": velocity * forward_signs(segments, states)[track] > 0,
        "backward": np.ones(len(segments), dtype=bool),
    }
    first_that_holds = np.argmax(list(holds.values()), axis=0)
    return with_columns(segments, kind=taken(pd.Series(list(holds)), first_that_holds))


def forward_signs(segments: pd.DataFrame, states: Integers) -> Integers:
    """For each track, the sign of its runs' net displacement, or of its own if it never runs."""
    track, displacement = track_index(segments), segments["displacement"].to_numpy()
    in_runs = np.bincount(track, displacement * (states == RUNS))
    return np.where(np.where(in_runs == 0, np.bincount(track, displacement), in_runs) < 0, -1, 1)


def join_runs(segments: pd.DataFrame) -> pd.DataFrame:
    """Merge neighbouring segments of one kind, but never across a track's end or a long gap."""
    segments = with_censoring(segments, np.where(is_traced(segments), TRACED_GAP, 0.0))
    runs = joined(
        segments,
        segments["cut_start"].to_numpy() | changes(segments["kind"]),
        first=(*LABELS, "kind", "start", "cut_start"),
        last=("end", "cut_end"),
        summed=("duration", "displacement"),
    )
    length = runs["displacement"].abs()
    return runs[[*LABELS, "kind", "start", "end", "duration"]].assign(
        length=length,
        speed=length / runs["duration"],
        censored=runs["cut_start"] | runs["cut_end"],
        cut_start=runs["cut_start"],
        cut_end=runs["cut_end"],
    )


def no_runs(segments: pd.DataFrame) -> pd.DataFrame:
    """The table of runs, with no rows."""
    return join_runs(segments.head(0).assign(kind=""))


def is_traced(segments: pd.DataFrame) -> Flags:
    """Only the legs between clicks have no error."""
    return segments["velocity_se"].isna().to_numpy()
