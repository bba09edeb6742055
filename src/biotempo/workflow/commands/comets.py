"""The settings of `biotempo comets`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.comparison.options import ComparisonOptions
from biotempo.microtubules.options import CometOptions
from biotempo.workflow.commands.base import TrackReadingCommand


@dataclass(frozen=True, kw_only=True)
class CometsCommand(TrackReadingCommand):
    """Measure the speed, length, lifetime and direction of EB comets.

    Parameters
    ----------
    files
        Kymographs, ImageJ's ROIs, or files with a track for each comet; or folders of them laid
        out as condition/replicate/file.
    """

    name: ClassVar[str] = "comets"
    example_file: ClassVar[str] = "comets.csv"

    measuring: CometOptions = CometOptions()
    comparing: ComparisonOptions = ComparisonOptions()
