"""The settings of `biotempo map`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.comparison.options import DistanceOptions, MapOptions
from biotempo.io.options import PointFileOptions
from biotempo.workflow.commands.base import Command


@dataclass(frozen=True, kw_only=True)
class MapCommand(Command):
    """Draw a Sammon map of any distance matrix or table of measures.

    Parameters
    ----------
    files
        One table: a square matrix, or a row for each point and a column for each measure.
    """

    name: ClassVar[str] = "map"
    example_file: ClassVar[str] = "distances.csv"
    is_parallel: ClassVar[bool] = False

    placing: MapOptions = MapOptions()
    measuring: DistanceOptions = DistanceOptions()
    reading: PointFileOptions = PointFileOptions()
