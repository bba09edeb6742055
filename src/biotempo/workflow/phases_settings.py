"""Everything that decides the output of `biotempo phases`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.workflow.courses import CourseSettings


@dataclass(frozen=True, kw_only=True)
class PhasesSettings(CourseSettings):
    """A run of `biotempo phases`. It adds the options of `find_phases` and `phase_networks`."""

    command: ClassVar[str] = "phases"

    method: str = "subspace"
    n_breaks: int | None = None
    min_length: int | None = None
    rule: str = "auto"
    network_property: str = "degree"
    similarity: str = "pearson"
    edge_level: float = 0.01
    penalty: str = "count"
    min_cv: float | None = None
    max_features: int | None = None
    max_nodes: int = 300
