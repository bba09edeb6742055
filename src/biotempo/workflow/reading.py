"""Read track files as the settings say."""

from collections.abc import Sequence
from pathlib import Path

from biotempo.data import Tracks
from biotempo.io import read_tracks
from biotempo.workflow.settings import ReadSettings


def read(files: Sequence[Path], settings: ReadSettings) -> Tracks:
    """Read some of a run's files as one batch."""
    return read_tracks(
        files,
        pixel_size=settings.pixel_size,
        frame_interval=settings.frame_interval,
        length_unit=settings.length_unit,
        time_unit=settings.time_unit,
        columns=settings.columns,
        encoding=settings.encoding,
    )
