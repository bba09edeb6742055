"""The tables of a transport result, with their captions and units."""

import pandas as pd

from biotempo.plot.labels import UnitLabels
from biotempo.report.content import Table
from biotempo.transport import ParsedTracks

# Each of these attributes of the result is written as a CSV file.
CAPTIONS = {
    "segments": "Each stretch of constant velocity, with its standard error.",
    "runs": "Each run and pause. It is censored if the track's start or end cuts it short.",
    "vertices": "The fitted paths: the time and position of each end of a segment.",
    "points": "Each measured point, with its measured and fitted distance along the path.",
    "noise": "The noise model of each group of tracks.",
    "excluded": "Each track that was left out, with the reason.",
}

LENGTHS = [
    *("x", "y", "z", "distance", "fitted_distance", "displacement", "length", "median_run_length"),
    *("localisation_sd", "tether_sd", "step_sd"),
]
TIMES = ["time", "start", "end", "duration", "start_se", "frame_interval", "tether_time"]
SPEEDS = ["velocity", "velocity_se", "speed", "median_run_speed"]


def result_table(parsed: ParsedTracks, name: str) -> Table:
    """The table that the result holds under this name."""
    return with_units(parsed, name, CAPTIONS[name], getattr(parsed, name))


def with_units(parsed: ParsedTracks, name: str, caption: str, frame: pd.DataFrame) -> Table:
    """A table whose columns take their units from their names."""
    labels = UnitLabels.of(parsed.tracks)
    units = {
        **dict.fromkeys(LENGTHS, labels.length),
        **dict.fromkeys(TIMES, labels.time),
        **dict.fromkeys(SPEEDS, labels.speed),
    }
    return Table(name, caption, frame, units)
