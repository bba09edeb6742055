"""Everything that decides the output of `biotempo bands`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.workflow.courses import CourseSettings


@dataclass(frozen=True, kw_only=True)
class BandsSettings(CourseSettings):
    """A run of `biotempo bands`: the options of its estimate, its suggestions and its check."""

    command: ClassVar[str] = "bands"

    method: str = "gp"
    axis: str = "auto"
    features: tuple[str, ...] = ()
    components: int | None = None
    times: tuple[float, ...] = ()
    suggest: int = 3
    candidates: tuple[float, ...] = ()
    criterion: str = "change"
    withhold: tuple[float, ...] = ()
    solver: str = "direct"
    cells: int = 128
    paths: int = 10_000
    seed: int = 0
