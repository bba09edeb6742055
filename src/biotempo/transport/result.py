"""The result of parsing cargo tracks."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from biotempo.data import Tracks

Method = Literal["kalman"]


@dataclass(frozen=True)
class ParseSettings:
    """How tracks were parsed.

    Attributes
    ----------
    method
        The segmentation method.
    calibrated
        Whether the noise came from calibration tracks.
    pause_speed
        Slower segments are pauses; in the tracks' units. None when runs were skipped.
    """

    method: Method
    calibrated: bool
    pause_speed: float | None


@dataclass(frozen=True, eq=False, repr=False)
class ParsedTracks:
    """Cargo tracks cut into segments of constant velocity, and those joined into runs and pauses.

    Lengths and times are in the units of `tracks`. Forward is each track's own net direction.

    Attributes
    ----------
    segments
        One row a segment: track, condition, replicate, start, end, duration, velocity (signed,
        along the path), velocity_se, displacement (signed), start_se (of the time of the change;
        NaN at a track's start), points, and kind ("forward", "backward" or "pause"; absent when
        runs were skipped).
    runs
        One row a run or pause: track, condition, replicate, kind, start, end, duration, length,
        speed, and censored (cut short by either end of the track). Empty when skipped.
    vertices
        The fitted path, one row for each end of a segment: track, time, x[, y, z], and distance
        (signed, along the path from its start).
    points
        One row a parsed point: track, time, x[, y, z], distance (the measurement, along the
        path) and fitted_distance.
    noise
        One row a group of tracks that shares a noise model: condition, frame_interval, tracks,
        source ("calibration" or "tracks"), localisation_sd, tether_sd, tether_time and step_sd.
    excluded
        Tracks that were left out: track, reason.
    notes
        What was assumed or skipped, in plain sentences. Those from reading are in `tracks.notes`.
    tracks
        The input.
    settings
        How it was parsed.
    """

    segments: pd.DataFrame
    runs: pd.DataFrame
    vertices: pd.DataFrame
    points: pd.DataFrame
    noise: pd.DataFrame
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    tracks: Tracks
    settings: ParseSettings
