"""Everything that decides the output of `biotempo map`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.workflow.settings import CommandSettings


@dataclass(frozen=True, kw_only=True)
class MapRunSettings(CommandSettings):
    """A table, how to read it, and the options of `measure_distances` and `sammon`."""

    command: ClassVar[str] = "map"
    example_file: ClassVar[str] = "distances.csv"

    kind: str = "auto"
    names: str | None = None
    encoding: str | None = None
    metric: str = "euclidean"
    scale: str = "sd"
    method: str = "lbfgs"
    dimensions: int = 2
