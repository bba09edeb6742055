"""The entry point for reading tracks."""

import pandas as pd

from biotempo.data.tracks import Tracks
from biotempo.io.calibration import Calibration, calibrate, refuse_needless_pixel_size
from biotempo.io.long_table import read_long_table
from biotempo.io.roles import ColumnChoices, check_choices
from biotempo.io.table import FrameTable


def read_tracks(
    source: pd.DataFrame,
    *,
    pixel_size: str | float | None = None,
    frame_interval: str | float | None = None,
    length_unit: str | None = None,
    time_unit: str | None = None,
    columns: ColumnChoices | None = None,
    encoding: str | None = None,
) -> Tracks:
    """Read tracks from a long table."""
    given = Calibration.from_options(pixel_size, frame_interval, length_unit, time_unit)
    choices = check_choices(columns)
    recording = read_long_table(FrameTable(source), choices, prefer_frames=given.expects_frames)
    refuse_needless_pixel_size([recording], given)
    return calibrate(recording, given)
