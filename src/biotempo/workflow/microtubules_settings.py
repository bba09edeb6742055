"""Everything that decides the output of `biotempo microtubules`."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from biotempo.workflow.settings import RunSettings


@dataclass(frozen=True, kw_only=True)
class MicrotubulesSettings(RunSettings):
    """A run of `biotempo microtubules`: the options of its events, and of their agreement.

    The cut-offs are those of `Cutoffs`, written so that a settings file shows their units.
    """

    command: ClassVar[str] = "microtubules"
    example_file: ClassVar[str] = "lengths.csv"

    method: str = "fit"
    direction: str = "auto"
    seeds: str = "auto"
    marked: tuple[Path, ...] = ()
    marked_pixel_size: float | str | None = None
    marked_frame_interval: float | str | None = None
    tolerance: float | str = "6s"

    growth_rate: float | str = "0.5um/min"
    shortening_rate: float | str = "0.5um/min"
    growth_length: float | str = "0.06um"
    shortening_length: float | str = "0.6um"
    attenuation_duration: float | str = "30s"
    step_growth_length: float | str = "0.05um"
    step_shortening_length: float | str = "0.5um"
    step_attenuation_duration: float | str = "4s"
    seed_length: float | str = "0.6um"
    gap_duration: float | str = "5s"
    jump_factor: float = 4.0
    scatter_length: float | str = "0.6um"

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the run reads."""
        return [*super().inputs, *self.marked]
