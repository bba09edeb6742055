"""The settings of `biotempo inspect`, which writes nothing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from biotempo.core.options import Options
from biotempo.io.options import ChannelOptions, CourseFileOptions, TrackFileOptions


@dataclass(frozen=True, kw_only=True)
class InspectCommand(Options):
    """Show what is recognised and assumed in each file or folder, and how to change it.

    Parameters
    ----------
    files
        Files or folders of tracks, kymographs, or time courses.
    kind
        What the files hold, if it was not recognised.
    """

    files: tuple[Path, ...]
    kind: Literal["auto", "tracks", "course"] = "auto"
    as_tracks: TrackFileOptions = TrackFileOptions()
    as_image: ChannelOptions = ChannelOptions()
    as_course: CourseFileOptions = CourseFileOptions()
